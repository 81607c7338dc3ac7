import pytest
from lsprotocol import types
from pytest_lsp import client_capabilities

from tests.lsp.samples import BOTH, HANG_ON_REQUEST, LOGGER, SURPLUS, ruff_with

pytestmark = pytest.mark.asyncio(loop_scope="session")

EAGER = LOGGER + 'name = "a"\nlogger.info(f"one {name}")\nlogger.info(f"two {name!r}")\n'
AUTOMATIC = types.CodeActionTriggerKind.Automatic


def the(actions, words):
    (action,) = (action for title, action in actions.items() if words in title)
    return action


async def test_a_quick_fix_names_its_finding_and_the_version_that_it_fits(editor, root):
    buffer = editor.open(root / "new.py", BOTH)
    surplus = (await buffer.shows("LF002", "F401"))["LF002"]
    first, *others = (await buffer.actions(surplus, only=["quickfix"])).values()
    assert (first.kind, first.is_preferred, list(first.diagnostics)) == ("quickfix", True, [surplus])
    resolved = await editor.client.code_action_resolve_async(first)
    assert resolved.edit.document_changes[0].text_document.version == 0
    assert others
    assert all(list(other.diagnostics) == [surplus] and not other.is_preferred for other in others)


async def test_a_fix_asked_for_with_an_outdated_diagnostic_fits_the_current_text(editor, root):
    buffer = editor.open(root / "new.py", BOTH)
    outdated = (await buffer.shows("LF002", "F401"))["F401"]
    buffer.replace("import os", "import  os")
    await buffer.fix(outdated)
    assert buffer.text == SURPLUS


async def test_the_cursor_anywhere_on_the_line_finds_the_fix(editor, root):
    buffer = editor.open(root / "new.py", BOTH)
    await buffer.shows("LF002", "F401")
    assert any("F401" in title for title in await buffer.actions("import os"))
    assert not await buffer.actions("logger = ", only=["quickfix"])


async def test_our_quick_fix_does_not_wait_for_a_ruff_that_hangs(start, root, tmp_path_factory):
    ruff = ruff_with(tmp_path_factory.mktemp("bin"), HANG_ON_REQUEST)
    editor = await start(root, settings={"ruff": {"path": ruff}})
    buffer = editor.open(root / "new.py", SURPLUS + "# HANG\n")
    await buffer.fix((await buffer.shows("LF002"))["LF002"])
    assert '"rows: %s", 3' in buffer.text
    assert not editor.messages, "ruff has not been given up on yet"


async def test_ruffs_unsafe_fix_says_so(editor, root):
    buffer = editor.open(root / "new.py", "def f():\n    unused = 1\n")
    assert the(await buffer.actions((await buffer.shows("F841"))["F841"]), "(F841, unsafe)").edit


@pytest.mark.parametrize(
    ("code", "comment"), [("LF002", "3)  # lintfront: ignore[LF002]"), ("F401", "os  # noqa: F401")]
)
async def test_the_last_quick_fix_suppresses_the_finding(editor, root, code, comment):
    buffer = editor.open(root / "new.py", BOTH)
    shown = await buffer.shows("LF002", "F401")
    *_, suppression = (await buffer.actions(shown[code], only=["quickfix"])).values()
    await editor.run(suppression)
    assert f"{comment}\n" in buffer.text
    await buffer.shows(*shown.keys() - {code})


@pytest.mark.parametrize("kind", ["source.fixAll", "source.fixAll.lintfront"])
async def test_fix_all_applies_ours_and_ruffs_together(editor, root, kind):
    buffer = editor.open(root / "new.py", BOTH)
    await buffer.on_save(kind)
    assert buffer.text == SURPLUS.replace("rows:", "rows: %s")


@pytest.mark.parametrize("kind", ["source.fixAll.ruff", "source.fix", "refactor.extract"])
async def test_other_kinds_get_nothing(editor, root, kind):
    assert not await editor.open(root / "new.py", BOTH).actions("os", only=[kind])


async def test_saving_a_pending_file_changes_only_what_our_rules_fix(editor, root):
    untidy = "import sys,os\n" + SURPLUS
    buffer = editor.open(root / "old/a.py", untidy)
    await buffer.on_save("source")
    assert not await buffer.format()
    assert buffer.text == untidy.replace("rows:", "rows: %s")


async def test_organize_imports(editor, root):
    buffer = editor.open(root / "new.py", "import sys\nimport os\n")
    await buffer.on_save("source.organizeImports")
    assert buffer.text == "import os\nimport sys\n"


async def test_an_action_that_is_resolved_late_is_computed_for_the_text_of_that_moment(editor, root):
    buffer = editor.open(root / "new.py", BOTH)
    await buffer.shows("LF002", "F401")
    fix_all = the(await buffer.actions("os"), "Fix all")
    assert not fix_all.edit
    buffer.replace("import logging", "# note\nimport logging")
    await editor.run(fix_all)
    assert buffer.text == "# note\n" + SURPLUS.replace("rows:", "rows: %s")


async def test_the_fix_all_command_is_answered_after_its_edit(editor, root):
    buffer = editor.open(root / "new.py", BOTH)
    await editor.execute("lintfront.applyFixAll", {"uri": buffer.uri})
    assert buffer.text == SURPLUS.replace("rows:", "rows: %s")


async def test_an_eager_call_is_offered_a_rewrite_where_the_rule_is_off(editor, root):
    buffer = editor.open(root / "new.py", EAGER)
    await buffer.shows()
    this_call, _, whole_file = (await buffer.actions("one", only=["refactor"], trigger_kind=AUTOMATIC)).values()
    assert this_call.kind == whole_file.kind == "refactor.rewrite"
    await editor.run(this_call)
    assert buffer.text.endswith('logger.info("one %s", name)\nlogger.info(f"two {name!r}")\n')


async def test_the_whole_file_rewrite_is_offered_anywhere_but_lights_no_bulb(editor, root):
    buffer = editor.open(root / "new.py", EAGER)
    assert not await buffer.actions("name = ", only=["refactor"], trigger_kind=AUTOMATIC)
    await editor.run(the(await buffer.actions("name = "), "whole file"))
    assert buffer.text.endswith('logger.info("one %s", name)\nlogger.info("two %r", name)\n')


async def test_the_hint_previews_ruffs_findings_and_hides_them_again(editor, root):
    buffer = editor.open(root / "old/a.py", BOTH)
    hint = (await buffer.shows("LF002", "LF301"))["LF301"]
    await editor.run(the(await buffer.actions(hint), "Preview"))
    shown = await buffer.shows("LF002", "LF301", "F401")
    assert shown["F401"].severity == types.DiagnosticSeverity.Hint
    await editor.run(the(await buffer.actions(hint), "Hide"))
    await buffer.shows("LF002", "LF301")


@pytest.mark.parametrize("profile", ["emacs", "neovim", "visual-studio-code"])
async def test_each_editors_capabilities_get_fixes_that_it_can_apply(start, root, profile):
    editor = await start(root, capabilities=client_capabilities(profile))
    buffer = editor.open(root / "new.py", BOTH)
    await buffer.fix((await buffer.shows("LF002", "F401"))["LF002"])
    await editor.run(the(await buffer.actions("os"), "Fix all"))
    assert buffer.text == SURPLUS.replace("rows:", "rows: %s")
    assert not editor.messages


async def test_a_client_that_declares_nothing_gets_plain_findings_and_inline_edits(start, root):
    editor = await start(root, capabilities={})
    buffer = editor.open(root / "new.py", BOTH)
    unused = (await buffer.shows("LF002", "F401"))["F401"]
    assert (unused.tags, unused.code_description) == (None, None)
    assert all(action.edit.changes for action in (await buffer.actions(unused)).values())
    assert (await buffer.hover("info")).contents.kind == "plaintext"
    await editor.execute("lintfront.runWorkspaceCheck")
    assert not (editor.statuses or editor.client.progress_reports)


async def test_a_client_without_literals_gets_commands_that_refuse_a_changed_text(start, root):
    editor = await start(root, capabilities={"workspace": {"applyEdit": True}})
    buffer = editor.open(root / "new.py", BOTH)
    await buffer.shows("LF002", "F401")
    first, *_ = (await buffer.actions("os")).values()
    assert isinstance(first, types.Command)
    await editor.run(first)
    assert buffer.text == SURPLUS
    await editor.run(first)
    assert buffer.text == SURPLUS
    assert "has changed" in editor.messages[0]


async def test_a_held_back_fix_says_why_and_can_still_be_chosen(editor, root):
    editor.open(root / "user.py", "from new import os\n\nos.sep\n")
    buffer = editor.open(root / "new.py", "import os\n")
    await buffer.on_save("source.fixAll")
    fix = the(await buffer.actions((await buffer.shows("F401"))["F401"]), "held back: user.py imports `os`")
    assert not fix.is_preferred
    await editor.run(fix)
    assert buffer.text == ""


async def test_only_the_chosen_fix_is_laid_out(editor, root):
    buffer = editor.open(root / "new.py", BOTH)
    surplus = (await buffer.shows("LF002", "F401"))["LF002"]
    first, *_ = (await buffer.actions(surplus, only=["quickfix"])).values()
    assert first.edit is None
    await editor.run(first)
    assert '"rows: %s", 3' in buffer.text
    await editor.run(first)
    assert "has changed" in editor.messages[0]


async def test_two_fixes_on_one_line_have_different_titles(editor, root):
    buffer = editor.open(root / "new.py", 'x = f"a", f"b"\n')
    await buffer.shows("F541", "F541")
    titles = list(await buffer.actions("x =", only=["quickfix"]))
    assert [title.partition("(F541)")[2] for title in titles] == [" at 1:5", " at 1:11", ""]


async def test_the_safe_whole_file_rewrite_leaves_what_could_change_the_text(editor, root):
    buffer = editor.open(root / "new.py", EAGER + 'def f(x):\n    logger.info(f"three {x:>8}")\n')
    await editor.run(the(await buffer.actions("name = "), "wherever that is safe"))
    assert '"one %s", name' in buffer.text
    assert 'f"three {x:>8}"' in buffer.text


async def test_a_header_offers_to_lift_its_rules(editor, root):
    (root / "hidden.py").write_text("# ruff: noqa: F401\nimport os\n\nx = 1\n")
    buffer = editor.open(root / "hidden.py")
    await editor.run(the(await buffer.actions("F401"), "Stop ignoring F401"))
    assert buffer.text.strip() == "x = 1"


async def test_the_lazy_command_says_where_it_skipped_a_call_and_why(editor, root):
    calls = ['logger.info(f"{1 + 1}")', 'logger.info(f"{rows}")', 'logger.info("{0} {0}".format(next(rows)))']
    buffer = editor.open(root / "a.py", LOGGER + "rows = []\n" + "\n".join(calls) + "\n")
    assert await editor.execute("lintfront.applyLazyRewrite", {"uri": buffer.uri}) == {"applied": True}
    assert "Skipped a.py:6: the text could differ" in editor.messages[-1]
    assert "Skipped a.py:7: no lazy form" in editor.messages[-1]
    await editor.execute("lintfront.applyLazyRewrite", {"uri": buffer.uri, "unsafe": True})
    assert "a.py:6" not in editor.messages[-1]
