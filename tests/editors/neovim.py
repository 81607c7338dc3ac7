"""Headless Neovim, with our folder installed as a package and driven through its socket."""

import json
import subprocess
from contextlib import contextmanager

import pytest

from tests.editors.driving import EDITORS, PATIENCE_SECONDS, require, wait_for

INIT = """\
vim.lsp.enable('lintfront')

-- Stands in for the person who reads the menu of code actions.
vim.ui.select = function(items, _, choose)
  choose(vim.iter(items):find(function(item)
    return item.action.title:find(vim.g.wanted_action, 1, true)
  end))
end
"""


class Neovim:
    def __init__(self, remote):
        self._remote = remote

    def lua(self, expression):
        quoted = expression.replace("'", "''")
        return json.loads(self._remote("--remote-expr", f"json_encode(luaeval('{quoted}'))"))

    def command(self, command):
        return self.lua(f"vim.fn.execute([==[{command}]==])")

    def type(self, keys):
        self._remote("--remote-send", keys)

    def open(self, path):
        self.command(f"edit {path}")
        wait_for(lambda: self.lua("vim.b.lintfront_status ~= nil"), True)

    def text(self):
        return "\n".join([*self.lua("vim.api.nvim_buf_get_lines(0, 0, -1, true)"), ""])

    def findings(self):
        """Each code in the current buffer, with the text that it underlines."""
        lines = self.text().encode().split(b"\n")
        return {
            found["code"]: lines[found["lnum"]][found["col"] : found["end_col"]].decode(errors="replace")
            for found in self.lua("vim.diagnostic.get(0)")
            if found["lnum"] < len(lines)
        }

    def codes(self):
        return sorted(self.findings())

    def act(self, code, title):
        """Go to the finding, open the code actions and choose one."""
        found = next(found for found in self.lua("vim.diagnostic.get(0)") if found["code"] == code)
        self.command(f"call cursor({found['lnum'] + 1}, {found['col'] + 1})")
        self.command(f"let g:wanted_action = '{title}'")
        self.type("gra")


@contextmanager
def run_neovim(project, home, environment):
    nvim = require("nvim")
    if subprocess.run([nvim, "--clean", "-es", "+if !has('nvim-0.11') | cquit | endif", "+quit"]).returncode:
        pytest.skip("Neovim is older than 0.11 (.ci/run installs a newer one)")
    config, socket = home / "config/nvim", home / "nvim.socket"
    (config / "pack/local/start").mkdir(parents=True)
    (config / "pack/local/start/lintfront").symlink_to(EDITORS / "neovim")
    (config / "init.lua").write_text(INIT)

    def remote(*arguments):
        command = [nvim, "--headless", "--server", socket, *arguments]
        return subprocess.check_output(
            command, stdin=subprocess.DEVNULL, env=environment, encoding="utf-8", timeout=PATIENCE_SECONDS
        )

    command = [nvim, "--headless", "--listen", socket]
    with subprocess.Popen(command, cwd=project, env=environment, stdin=subprocess.DEVNULL) as process:
        try:
            wait_for(socket.exists, True)
            editor = Neovim(remote)
            wait_for(lambda: editor.lua("vim.v.vim_did_enter"), 1)
            yield editor
        finally:
            process.terminate()
