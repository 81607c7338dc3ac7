"""What an editor gets from ruff beyond CI's findings in Python files."""

import pytest
from lsprotocol import types

from tests.lsp.editor import eventually
from tests.lsp.samples import CONFIG, SURPLUS
from tests.projects import RUFFS, Project, ruff_version

pytestmark = pytest.mark.asyncio(loop_scope="session")

FALLBACK = {"ruff": {"fallback": True}}
FIX_ALL = "source.fixAll"
README = "# Shop\n\n```python\nprices = {'tea':2}\n```\n"
LINT_ONLY = '[tool.lintfront]\nci = ["ruff check"]\n'


async def formatted(buffer):
    buffer.apply(await buffer.format())
    return buffer.text


@pytest.mark.parametrize(
    ("files", "name", "others"),
    [
        ({}, "old/a.py", ["LF301"]),
        ({"pyproject.toml": CONFIG + '[tool.lintfront]\npending = "all"\n'}, "old/a.py", ["LF301"]),
        ({"pyproject.toml": ""}, "a.py", []),
        ({"pyproject.toml": CONFIG + '[tool.lintfront]\nci = ["ruff format --check"]\n'}, "a.py", ["LF301"]),
        ({".gitignore": "scratch.py\n"}, "scratch.py", []),
    ],
    ids=["pending", "hints", "no-ruff", "lint-off", "git-ignored"],
)
async def test_a_syntax_error_is_an_error_in_every_python_file(editor, root, files, name, others):
    Project(root, files, git=False)
    shown = await editor.open(root / name, "x = = 1\n").shows("invalid-syntax", *others)
    assert shown["invalid-syntax"].severity == types.DiagnosticSeverity.Error


async def test_the_newest_syntax_is_no_error_where_no_config_names_a_version(editor, root):
    (root / "pyproject.toml").unlink()
    await editor.open(root / "a.py", SURPLUS + "type Rows[T] = list[T]\n").shows("LF002")


async def test_the_fallback_uses_the_personal_config_only_where_ci_has_no_say(
    start, root, tmp_path_factory, monkeypatch
):
    home = Project(tmp_path_factory.mktemp("home"), {"ruff/ruff.toml": 'lint.select = ["T20", "F401"]\n'}, git=False)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home.root))
    bare = Project(tmp_path_factory.mktemp("bare"), {"a.py": ""})
    Project(root, {"pyproject.toml": CONFIG + LINT_ONLY, ".gitignore": "scratch.py\n"}, git=False)
    editor, untidy = await start(settings=FALLBACK), "import os\n\nprint( 1 )\n"

    without_ruff = editor.open(bare / "a.py", untidy)
    await without_ruff.shows("F401", "T201")
    await without_ruff.on_save(FIX_ALL)
    assert await formatted(without_ruff) == "print(1)\n"

    for name in ("format_is_off.py", "scratch.py"):
        buffer = editor.open(root / name, untidy)
        await buffer.shows("F401")
        await buffer.on_save(FIX_ALL)
        assert await formatted(buffer) == "print(1)\n"

    for name, codes in [("old/pending.py", ["LF301"]), ("old/scratch.py", []), (".venv/installed.py", [])]:
        buffer = editor.open(root / name, untidy)
        await buffer.shows(*codes)
        await buffer.on_save(FIX_ALL)
        assert await formatted(buffer) == untidy

    editor.configure({})
    await without_ruff.shows()
    assert not await editor.open(bare / "b.py", untidy).format()


async def test_extra_rules_are_hints_that_a_save_leaves_alone(start, root):
    editor = await start(settings={"ruff": {"extendSelect": ["UP", "F"]}})
    buffer = editor.open(root / "a.py", "import os\n\n\nclass A(object): ...\n")
    shown = await buffer.shows("F401", "UP004")
    assert shown["UP004"].severity == types.DiagnosticSeverity.Hint != shown["F401"].severity
    await buffer.on_save(FIX_ALL)
    await buffer.fix((await buffer.shows("UP004"))["UP004"])
    await buffer.shows()
    await editor.open(root / "old/a.py", "class A(object): ...\n").shows("LF301")

    editor.configure({"ruff": {"extendSelect": ["NOPE"]}})
    await editor.open(root / "b.py", "import os\n").shows("F401")
    assert "NOPE" in (await eventually(lambda: editor.messages))[0]


async def test_markdown_is_formatted_only_where_ci_formats_it(editor, root):
    buffer = editor.open(root / "README.md", README, language="markdown")
    assert not await buffer.format("prices")
    assert await formatted(buffer) == README.replace("{'tea':2}", '{"tea": 2}')
    assert not await editor.open(root / "old/README.md", README, language="markdown").format()
    (root / "pyproject.toml").write_text(CONFIG + LINT_ONLY)
    assert not await editor.open(root / "notes.md", README, language="python").format()
    assert not editor.messages


@pytest.mark.parametrize("ruff", RUFFS, ids=ruff_version)
async def test_no_ruff_takes_the_prose_of_markdown_for_python(start, root, ruff):
    editor = await start(settings={"ruff": {"fallback": True, "path": str(ruff)}})
    assert not await editor.open(root / "notes.md", "#Title\n\nwell-known\n", language="markdown").format()
    assert not editor.messages


async def test_pyproject_is_linted_as_it_is_typed_where_ci_lints_it(editor, root):
    config = '[project]\nname = "shop"\nversion = "1"\n[tool.ruff.lint]\nselect = ["RUF200"]\n'
    Project(root, {"pyproject.toml": config}, git=False)
    buffer = editor.open(root / "pyproject.toml", language="toml")
    buffer.replace('"shop"', "3")
    assert buffer[(await buffer.shows("RUF200"))["RUF200"].range] == "3"
    (root / "lintfront.toml").write_text('ci = ["ruff check src"]\n')
    await buffer.shows()
