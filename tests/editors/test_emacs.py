import json
import subprocess
from pathlib import Path

import pytest

from tests.editors import sample
from tests.editors.driving import EDITORS, PATIENCE_SECONDS, require


@pytest.fixture
def act_on_finding(project, environment):
    emacs = [require("emacs"), "--batch", "--funcall", "package-initialize"]
    if subprocess.run([*emacs, "--eval", "(require 'eglot)"], capture_output=True).returncode:
        pytest.skip("Emacs has no Eglot (.ci/run installs it)")
    emacs += ["--load", EDITORS / "emacs/lintfront.el", "--load", Path(__file__).with_name("act-on-finding.el")]

    def act(path, title):
        command = [*emacs, path, "--eval", f'(act-on-finding "{title}")']
        options = {"cwd": project, "env": environment, "stdin": subprocess.DEVNULL, "timeout": PATIENCE_SECONDS}
        return json.loads(subprocess.check_output(command, **options))

    return act


def test_a_mismatch_after_non_ascii_text_is_underlined_and_fixed(act_on_finding, project):
    finding = act_on_finding("app/mismatch.py", "Append")

    assert "LF002" in finding["message"]
    assert finding["underlined"] == "count"
    assert (project / "app/mismatch.py").read_bytes() == sample.MISMATCH_FIXED.encode()


def test_migrating_a_file_edits_it_and_the_config(act_on_finding, project):
    act_on_finding("app/pending.py", "Migrate this file")

    assert (project / "app/pending.py").read_text() == sample.PENDING_MIGRATED
    assert (project / "pyproject.toml").read_text() == sample.CONFIG_AFTER_MIGRATING_FILE
