import pytest
from lsprotocol import types

from tests.lsp.editor import CAPABLE, eventually
from tests.lsp.samples import BOTH, CONFIG, LOGGER, SURPLUS

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_migrated_file_has_ours_and_ruffs_in_its_first_findings(editor, root):
    buffer = editor.open(root / "new.py", BOTH)
    shown = await buffer.shows("LF002", "F401")
    assert {diagnostic.source for diagnostic in shown.values()} == {"lintfront"}
    assert (buffer[shown["LF002"].range], buffer[shown["F401"].range]) == ("3", "os")
    assert list(shown["F401"].tags) == [types.DiagnosticTag.Unnecessary]
    assert shown["F401"].code_description.href.endswith("/unused-import")


async def test_a_pending_file_has_ours_and_a_hint_that_links_to_the_entry(editor, root):
    shown = await editor.open(root / "old/a.py", BOTH).shows("LF002", "LF301")
    hint = shown["LF301"]
    assert (hint.severity, hint.range.start.line) == (types.DiagnosticSeverity.Hint, 0)
    (entry,) = hint.related_information
    assert entry.location.uri == (root / "pyproject.toml").as_uri()
    assert CONFIG.splitlines()[entry.location.range.start.line] == '    "old",'


async def test_only_python_is_checked_whatever_the_client_sends(editor, root):
    for name, language in [("notes.md", "markdown"), ("Dockerfile", "dockerfile")]:
        editor.open(root / name, BOTH, language)
    await editor.open(root / "script", SURPLUS, "python").shows("LF002", "LF301")
    await editor.open(root / "plain.py", SURPLUS, "plaintext").shows("LF002")
    assert editor.codes(root / "notes.md") == editor.codes(root / "Dockerfile") == []


async def test_an_ignored_file_has_nothing(editor, root):
    await editor.open(root / ".venv/lib/a.py", BOTH).shows()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
async def test_typing_and_fixing_after_wide_characters(start, root, encoding):
    editor = await start(root, capabilities=CAPABLE | {"general": {"positionEncodings": ["ebcdic", encoding]}})
    assert editor.encoding == encoding
    buffer = editor.open(root / "new.py", LOGGER + '\f\nlogger.info("é漢😀\u2028 rows")\n')
    await buffer.shows()
    buffer.replace('rows"', 'rows:", missing')
    shown = await buffer.shows("LF002", "F821")
    assert buffer[shown["LF002"].range] == buffer[shown["F821"].range] == "missing"
    await buffer.fix(shown["LF002"])
    assert buffer.text.endswith('logger.info("é漢😀\u2028 rows: %s", missing)\n')


@pytest.mark.parametrize(
    "as_saved",
    [lambda text: text.replace("\n", "\r\n"), lambda text: text.replace("\n", "\r"), "\ufeff{}".format, str.rstrip],
    ids=["crlf", "cr", "bom", "no-last-newline"],
)
async def test_a_buffer_as_other_systems_save_it(editor, root, as_saved):
    buffer = editor.open(root / "new.py", as_saved("import abc\n" + SURPLUS))
    shown = await buffer.shows("LF002", "F401")
    assert buffer[shown["F401"].range] == "abc"
    await buffer.fix(shown["F401"])
    await buffer.fix((await buffer.shows("LF002"))["LF002"])
    assert buffer.text == as_saved(SURPLUS.replace("rows:", "rows: %s"))


async def test_our_findings_survive_a_half_typed_line(editor, root):
    buffer = editor.open(root / "old/a.py", SURPLUS)
    await buffer.shows("LF002", "LF301")
    buffer.replace("logger.info", "total = [1,\n\n\ndef later():\n    pass\n\n\nlogger.info")
    await eventually(lambda: "invalid-syntax" in editor.codes(root / "old/a.py"))
    assert all("LF002" in [each.code for each in sent.diagnostics] for sent in buffer.publications)


async def test_findings_that_still_hold_are_in_every_publication_at_their_new_place(editor, root):
    buffer = editor.open(root / "new.py", BOTH)
    await buffer.shows("LF002", "F401")
    for _ in range(5):
        buffer.replace("import logging", "# note\nimport logging")
        await buffer.actions("rows")
        assert buffer.publications
        for sent in buffer.publications:
            assert sorted(buffer[diagnostic.range] for diagnostic in sent.diagnostics) == ["3", "os"]


async def test_versions_are_published_in_order_and_a_burst_ends_on_the_last(editor, root):
    buffer = editor.open(root / "new.py", SURPLUS)
    for _ in range(50):
        buffer.replace("rows", "rrows")
    buffer.replace(", 3", "")
    await buffer.shows()
    versions = [sent.version for sent in editor.published if sent.uri == buffer.uri]
    assert versions == sorted(versions)


async def test_closing_clears_the_findings(editor, root):
    buffer = editor.open(root / "new.py", BOTH)
    await buffer.shows("LF002", "F401")
    buffer.close()
    await eventually(lambda: editor.codes(root / "new.py") == [])


async def test_a_file_follows_the_unsaved_text_of_a_module_that_it_imports(editor, root):
    (root / "shared.py").write_text("import logging\n\nout = logging.getLogger()\n")
    user = editor.open(root / "new.py", 'from shared import out\n\nout.info("%s rows", 3)\n')
    await user.shows()
    shared = editor.open(root / "shared.py")
    shared.replace(shared.text, "from loguru import logger\n\nout = logger\n")
    await user.shows("LF006")
    shared.close()
    await user.shows()


async def test_an_untitled_buffer_is_a_new_file_in_the_first_folder(start, root):
    editor = await start(root)
    buffer = editor.open("untitled:Untitled-1", BOTH)
    await buffer.fix((await buffer.shows("LF002", "F401"))["F401"])
    assert buffer.text == SURPLUS


async def test_a_windows_uri_is_answered_as_spelled_and_known_by_any_spelling(editor):
    buffer = editor.open("file:///C%3A/My%20Code/a.py", SURPLUS)
    await buffer.shows("LF002")
    params = types.HoverParams(types.TextDocumentIdentifier("file:///c:/My Code/a.py"), buffer.range("info").start)
    assert await editor.client.text_document_hover_async(params)


async def test_a_symlinked_root_keeps_its_spelling(start, root, tmp_path_factory):
    link = tmp_path_factory.mktemp("links") / "link"
    link.symlink_to(root)
    (root / "closed.py").write_text(BOTH)
    editor = await start(link)
    shown = await editor.open(link / "old/a.py", BOTH).shows("LF002", "LF301")
    assert shown["LF301"].related_information[0].location.uri == (link / "pyproject.toml").as_uri()
    await editor.execute("lintfront.runWorkspaceCheck")
    assert editor.codes(link / "closed.py") == ["F401", "LF002"]


async def test_a_file_past_the_limits_is_refused_once_and_the_others_carry_on(editor, root):
    buffer = editor.open(root / "old/deep.py", "x = " + "[" * 5000 + "]" * 5000 + "\n")
    await eventually(lambda: editor.messages)
    buffer.replace("x", "y")
    await buffer.actions("y")
    await editor.open(root / "new.py", BOTH).shows("LF002", "F401")
    assert len(editor.messages) == len(set(editor.messages))
    assert "deep.py" in editor.messages[0]


async def test_the_status_names_the_state_and_the_ruff(editor, root):
    buffer = editor.open(root / "old/a.py", BOTH)
    status = await eventually(lambda: editor.statuses.get(buffer.uri))
    assert (status.lint, status.format) == ("pending", "pending")
    assert "old" in status.reason
    assert status.ruff.path.endswith("ruff")


async def test_a_header_is_reported_once_an_edit_leaves_it_nothing_to_hide(editor, root):
    buffer = editor.open(root / "new.py", "# ruff: noqa: F401\nimport os\n")
    await buffer.shows()
    buffer.replace("import os", "size = 1")
    await buffer.shows("LF304")
    buffer.replace("size = 1", "import sys")
    await buffer.shows()
