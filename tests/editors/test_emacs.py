import json
import subprocess
from pathlib import Path

import pytest

from tests.editors import sample
from tests.editors.driving import EDITORS, PATIENCE_SECONDS, require


@pytest.fixture
def emacs(project, environment):
    command = [require("emacs"), "--batch", "--funcall", "package-initialize"]
    if subprocess.run([*command, "--eval", "(require 'eglot)"], capture_output=True).returncode:
        pytest.skip("Emacs has no Eglot (.ci/run installs it)")
    return lambda *arguments: subprocess.check_output(
        [*command, *arguments], cwd=project, env=environment, stdin=subprocess.DEVNULL, timeout=PATIENCE_SECONDS
    )


def test_a_mismatch_after_non_ascii_text_is_underlined_and_fixed(emacs, project):
    script = Path(__file__).with_name("fix-first-finding.el")

    finding = json.loads(emacs("--load", EDITORS / "emacs/lintfront.el", "app/mismatch.py", "--load", script))

    assert "LF002" in finding["message"]
    assert finding["underlined"] == "count"
    assert (project / "app/mismatch.py").read_bytes() == sample.MISMATCH_FIXED.encode()
