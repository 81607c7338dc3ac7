--- Whether a buffer's file is migrated, and which ruff runs on it.
local M = {}

---@type lsp.Handler
function M.record(_, status)
  local bufnr = vim.uri_to_bufnr(status.uri)
  if status.ruff == vim.NIL then
    status.ruff = nil
  end
  vim.b[bufnr].lintfront_status = status
  vim.cmd.redrawstatus({ bang = true })
end

---@param bufnr integer
function M.show(bufnr)
  local status = vim.b[bufnr].lintfront_status
  if not status then
    return vim.notify('Lintfront has not checked this file yet.')
  end
  local lines = { ('Lintfront: lint %s, format %s'):format(status.lint, status.format), status.reason }
  for _, run in ipairs(status.runs or {}) do
    table.insert(lines, run.description)
  end
  vim.list_extend(lines, status.assumptions or {})
  if status.ruff then
    table.insert(lines, ('ruff %s (%s)'):format(status.ruff.version, status.ruff.path))
  end
  vim.notify(table.concat(lines, '\n'))
end

return M
