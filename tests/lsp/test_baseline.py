import pytest
from lsprotocol import types

from tests.lsp.editor import eventually
from tests.lsp.samples import BOTH, CONFIG
from tests.projects import Project

pytestmark = pytest.mark.asyncio(loop_scope="session")

NEW = 'logger.info("cols:", 4)\nprint(missing)\n'


@pytest.fixture
def project(tmp_path):
    files = {"pyproject.toml": CONFIG, "lintfront.toml": 'baseline = "main"\nignore = ["LF301"]\n'}
    return Project(tmp_path, files | dict.fromkeys(["a.py", "old/a.py"], BOTH))


def standing_out(buffer):
    shown = buffer.publications[-1].diagnostics if buffer.publications else []
    faded = [each for each in shown if each.severity == types.DiagnosticSeverity.Hint]
    assert all(types.DiagnosticTag.Unnecessary in each.tags for each in faded)
    return [buffer[each.range] for each in shown if each not in faded]


@pytest.mark.parametrize("name", ["a.py", "old/a.py"])
async def test_old_findings_fade_and_new_ones_stand_out(editor, project, name):
    buffer = editor.open(project / name)
    await buffer.shows("F401", "LF002")
    assert standing_out(buffer) == []

    buffer.replace("logger.info", f"{NEW}logger.info")
    await buffer.shows("F401", "F821", "LF002", "LF002")
    assert standing_out(buffer) == ["4", "missing"]


async def test_fixing_on_save_leaves_our_old_findings(editor, project):
    buffer = editor.open(project / "old/a.py", BOTH + NEW)
    await buffer.on_save("source.fixAll")

    assert buffer.text == BOTH + NEW.replace("cols:", "cols: %s")


async def test_a_finding_turns_old_when_the_baseline_takes_it_in(editor, project):
    project.write({"a.py": BOTH + NEW})
    buffer = editor.open(project / "a.py")
    await eventually(lambda: standing_out(buffer) == ["4", "missing"])

    project.commit()
    await eventually(lambda: standing_out(buffer) == [])


async def test_a_baseline_that_git_lacks_is_named_and_hides_nothing(editor, project):
    project.write({"lintfront.toml": 'baseline = "origin/absent"\n'})
    buffer = editor.open(project / "a.py")
    await buffer.shows("F401", "LF002")

    assert standing_out(buffer) == ["os", "3"]
    await eventually(lambda: any("origin/absent" in str(message) for message in editor.messages))
