--- The project's config files, which a migration edits and ruff reads from disk.
local M = {}

local RUFF_CONFIGS = { 'pyproject.toml', 'ruff.toml', '.ruff.toml' }
local SHARED = {
  'pyproject.toml',
  'ruff.toml',
  '.ruff.toml',
  'lintfront.toml',
  'prek.toml',
  '.pre-commit-config.yaml',
  '.pre-commit-config.yml',
}

--- Any Python file starts a server. Markdown and configs do so only in a Python project.
---@param bufnr integer
---@param on_dir fun(root_dir?: string)
function M.root_dir(bufnr, on_dir)
  local name = vim.fs.basename(vim.api.nvim_buf_get_name(bufnr))
  local is_ruffs = vim.endswith(name, '.md') or vim.list_contains(SHARED, name)
  if vim.bo[bufnr].filetype == 'python' or (is_ruffs and vim.fs.root(bufnr, RUFF_CONFIGS)) then
    on_dir(vim.fs.root(bufnr, vim.lsp.config.lintfront.root_markers))
  end
end

--- Attach a running client to the configs, whatever their filetype.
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
---@return integer[]
local function edited_buffers(edit)
  local uris = vim.tbl_keys(edit.changes or {})
  for _, change in ipairs(edit.documentChanges or {}) do
    table.insert(uris, change.textDocument and change.textDocument.uri or change.uri)
  end
  return vim.tbl_map(vim.uri_to_bufnr, uris)
end

--- Whether the buffer's last change was the server's, as when it undoes a migration.
---@param bufnr integer
local function is_ours(bufnr)
  return vim.b[bufnr].lintfront_edited_at == vim.b[bufnr].changedtick
end

--- The server plans from the disk for a file whose buffer it isn't attached to.
---@type lsp.Handler
function M.apply_if_seen(err, params, context)
  for _, bufnr in ipairs(edited_buffers(params.edit)) do
    if vim.bo[bufnr].modified and not vim.lsp.buf_is_attached(bufnr, context.client_id) and not is_ours(bufnr) then
      local reason = ('Write %s first: Lintfront has to edit it.'):format(vim.fn.bufname(bufnr))
      vim.notify(reason, vim.log.levels.WARN)
      return { applied = false, failureReason = reason }
    end
  end
  local result = vim.lsp.handlers['workspace/applyEdit'](err, params, context)
  for _, bufnr in ipairs(edited_buffers(params.edit)) do
    vim.b[bufnr].lintfront_edited_at = vim.b[bufnr].changedtick
  end
  return result
end

--- Without the user's own formatters. The server looks at the disk afterwards, and undoes what isn't there whole.
---@type lsp.Handler
function M.write(_, params)
  local ignored = vim.o.eventignore
  vim.opt.eventignore:append('BufWritePre')
  for _, uri in ipairs(params.uris) do
    vim.api.nvim_buf_call(vim.uri_to_bufnr(uri), function()
      vim.cmd('silent! update')
    end)
  end
  vim.o.eventignore = ignored
  return vim.NIL
end

return M
