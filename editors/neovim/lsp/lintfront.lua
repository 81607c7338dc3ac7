---@brief
---
--- Lintfront finds broken Python logging calls, and runs ruff on exactly the paths that a project has migrated to it.
---
--- With `lintfront` on `$PATH`, and this folder's parent on the 'runtimepath':
---
--- ```lua
--- vim.lsp.enable('lintfront')
--- ```
---
--- Each attached buffer gets commands that start with `:LspLintfront`, and `b:lintfront_status` for a status line.
--- `docs/editors.md` lists the commands and the settings.

local commands = require('lintfront.commands')
local configs = require('lintfront.configs')
local status = require('lintfront.status')

---@type vim.lsp.Config
return {
  cmd = { 'lintfront', 'server' },
  filetypes = { 'python', 'markdown', 'toml' },
  root_dir = configs.root_dir,
  -- Outermost kinds first: a nested ruff config belongs to the project around it.
  root_markers = { '.pre-commit-config.yaml', 'pyproject.toml', '.git', 'ruff.toml', '.ruff.toml' },
  settings = { lintfront = vim.empty_dict() },
  capabilities = { experimental = { lintfrontStatus = true, lintfrontSavesMigrations = true, lintfrontReloads = true } },
  handlers = {
    ['lintfront/status'] = status.record,
    ['lintfront/fileRewritten'] = commands.reload,
    ['window/showMessageRequest'] = commands.offer_installation,
    ['lintfront/save'] = configs.write,
    ['workspace/applyEdit'] = configs.apply_if_seen,
  },
  on_init = configs.share,
  on_attach = commands.create,
}
