import shutil
import subprocess

import pytest

from tests.editors import sample
from tests.editors.driving import EDITORS, require, wait_for, wait_for_saved, wait_for_text


@pytest.fixture
def tmux(project, home, environment):
    """Runs a command in a tmux whose one pane has Helix open on the mismatch."""
    program, helix = require("tmux"), require("hx", "helix")
    (home / "config/helix").mkdir(parents=True)
    shutil.copy(EDITORS / "helix/languages.toml", home / "config/helix")

    def run(*arguments):
        command = [program, "-u", "-f", "/dev/null", "-S", home / "tmux.socket", *arguments]
        return subprocess.check_output(command, cwd=project, env=environment, encoding="utf-8")

    run("new-session", "-d", "-x", "160", "-y", "40", helix, "app/mismatch.py")
    yield run
    run("kill-server")


def test_a_mismatch_after_non_ascii_text_is_shown_and_fixed(tmux, project):
    def screen():
        return tmux("capture-pane", "-p")

    wait_for_text(screen, "●")
    tmux("send-keys", "]", "d")
    wait_for_text(screen, "LF002")

    tmux("send-keys", "Space", "a")
    wait_for_text(screen, "Append")
    tmux("send-keys", "Enter")
    wait_for(lambda: "●" in screen(), False)
    tmux("send-keys", ":write", "Enter")
    wait_for_saved(project / "app/mismatch.py", sample.MISMATCH_FIXED)
