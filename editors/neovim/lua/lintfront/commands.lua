--- The buffer-local `:LspLintfront…` commands.
local M = {}

local FIX_ALL_TIMEOUT_MS = 10000

---@param failure string
local function report(failure)
  vim.notify('Lintfront: ' .. failure, vim.log.levels.ERROR)
end

--- The server's only question. As a prompt, it would take the keys of somebody who has just opened a file.
---@type lsp.Handler
function M.offer_installation(_, params)
  vim.notify(params.message .. ' Or run :LspLintfrontInstallRuff.', vim.log.levels.WARN)
  return vim.NIL
end

--- After the server, or a hook, has rewritten the file.
---@type lsp.Handler
function M.reload(_, params)
  vim.cmd.checktime(tostring(vim.uri_to_bufnr(params.uri)))
end

---@param client vim.lsp.Client
---@param bufnr integer
function M.create(client, bufnr)
  local function define(name, desc, callback, bang)
    vim.api.nvim_buf_create_user_command(bufnr, 'LspLintfront' .. name, callback, { desc = desc, bar = true, bang = bang })
  end

  local function on_this_file(command, unsafe)
    return { command = command, arguments = { { uri = vim.uri_from_bufnr(bufnr), unsafe = unsafe } } }
  end

  local function define_for_file(name, desc, command)
    define(name, desc, function()
      client:request('workspace/executeCommand', on_this_file(command), nil, bufnr)
    end)
  end

  -- It waits for the edits, so that it can run before a write.
  define('FixAll', 'Apply every safe fix', function()
    local params = on_this_file('lintfront.applyFixAll')
    local response, failure = client:request_sync('workspace/executeCommand', params, FIX_ALL_TIMEOUT_MS, bufnr)
    if not response or response.err then
      report(response and response.err.message or failure or 'the server is not running')
    end
  end)

  define_for_file('MigrateFile', 'Move this file under ruff', 'lintfront.applyMigrateFile')
  define_for_file('MigrateBatch', "Move this file's batch under ruff", 'lintfront.applyMigrateBatch')
  define_for_file('Preview', "Toggle the preview of ruff's findings in a pending file", 'lintfront.togglePreview')
  define_for_file('Hooks', "Run the project's hooks on this file", 'lintfront.runFileHooks')
  define_for_file('InstallRuff', 'Install the ruff that the project pins', 'lintfront.installPinnedRuff')

  define('MakeLazy', 'Pass lazy arguments in the whole file; with ! also where that is unsafe', function(call)
    client:request('workspace/executeCommand', on_this_file('lintfront.applyLazyRewrite', call.bang), nil, bufnr)
  end, true)

  define('Cancel', 'Stop the running hooks, migration, installation or workspace check', function()
    for token in pairs(client.progress.pending) do
      client:notify('window/workDoneProgress/cancel', { token = token })
    end
  end)

  define('CheckWorkspace', 'Check every file, and fill the quickfix list', function()
    client:request('workspace/executeCommand', { command = 'lintfront.runWorkspaceCheck' }, function(err)
      if err then
        return report(err.message)
      end
      vim.diagnostic.setqflist({ namespace = vim.lsp.diagnostic.get_namespace(client.id), title = 'Lintfront' })
    end, bufnr)
  end)

  define('Status', 'Say whether this file is migrated, and what CI runs', function()
    require('lintfront.status').show(bufnr)
  end)
end

return M
