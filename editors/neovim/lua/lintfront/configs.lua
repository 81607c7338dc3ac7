--- The project's config files, which a migration edits and ruff reads from disk.
local M = {}

local SHARED = {
  'pyproject.toml',
  'ruff.toml',
  '.ruff.toml',
  'lintfront.toml',
  'prek.toml',
  '.pre-commit-config.yaml',
  '.pre-commit-config.yml',
}

--- Attach a running client to them. By filetype, every TOML or YAML file would start a server.
---@param client vim.lsp.Client
function M.share(client)
  local function attach(bufnr)
    local path = vim.api.nvim_buf_get_name(bufnr)
    if vim.list_contains(SHARED, vim.fs.basename(path)) and client.root_dir and vim.fs.relpath(client.root_dir, path) then
      vim.lsp.buf_attach_client(bufnr, client.id)
    end
  end

  vim.iter(vim.api.nvim_list_bufs()):filter(vim.api.nvim_buf_is_loaded):each(attach)
  vim.api.nvim_create_autocmd('BufReadPost', {
    pattern = SHARED,
    callback = function(event)
      if client:is_stopped() then
        return true -- Removes this autocommand.
      end
      attach(event.buf)
    end,
  })
end

---@param edit lsp.WorkspaceEdit
---@return integer[] sources, integer[] configs
local function edited_buffers(edit)
  local uris = vim.tbl_keys(edit.changes or {})
  for _, change in ipairs(edit.documentChanges or {}) do
    table.insert(uris, change.textDocument and change.textDocument.uri or change.uri)
  end
  local sources, configs = {}, {}
  for _, uri in ipairs(uris) do
    local is_config = vim.endswith(uri, '.toml') or uri:match('%.ya?ml$')
    table.insert(is_config and configs or sources, vim.uri_to_bufnr(uri))
  end
  return sources, configs
end

--- Without the user's own formatters. The server looks at the disk afterwards, and says what is missing.
---@param bufnr integer
---@return boolean written
local function write(bufnr)
  local ignored = vim.o.eventignore
  vim.opt.eventignore:append('BufWritePre')
  vim.api.nvim_buf_call(bufnr, function()
    vim.cmd('silent! update')
  end)
  vim.o.eventignore = ignored
  return not vim.bo[bufnr].modified
end

--- An edit that reaches a config is a migration, and takes effect only once it is written.
---@type lsp.Handler
function M.apply_and_write(err, params, context)
  local sources, configs = edited_buffers(params.edit)
  -- The config goes last, so that a file is never under ruff before it has been fixed.
  local edited = vim.list_extend(sources, configs)
  for _, bufnr in ipairs(edited) do
    if vim.bo[bufnr].modified and not vim.lsp.buf_is_attached(bufnr, context.client_id) then
      local reason = ('Write %s first: Lintfront has to edit it.'):format(vim.fn.bufname(bufnr))
      vim.notify(reason, vim.log.levels.WARN)
      return { applied = false, failureReason = reason }
    end
  end
  local result = vim.lsp.handlers['workspace/applyEdit'](err, params, context)
  if result.applied and #configs > 0 then
    vim.iter(edited):all(write)
  end
  return result
end

return M
