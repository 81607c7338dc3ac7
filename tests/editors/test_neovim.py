import pytest

from tests.editors import sample
from tests.editors.driving import wait_for, wait_for_saved, wait_for_text
from tests.editors.neovim import run_neovim


@pytest.fixture
def nvim(project, home, environment):
    with run_neovim(project, home, environment) as editor:
        yield editor


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])
def test_a_mismatch_after_non_ascii_text_is_underlined_and_fixed(nvim, project, newline):
    path = project / "app/mismatch.py"
    path.write_bytes(sample.MISMATCH.replace("\n", newline).encode())
    nvim.open(path)
    wait_for(nvim.findings, {"LF002": "count"})

    nvim.act("LF002", "Append")
    wait_for(nvim.findings, {})
    nvim.command("write")
    wait_for_saved(path, sample.MISMATCH_FIXED.replace("\n", newline))


def test_a_bug_typed_into_a_pending_file_gets_our_finding_and_none_of_ruffs(nvim):
    nvim.open("app/pending.py")
    nvim.type('Gologger.info("blocks:", n)<Esc>')
    wait_for(nvim.codes, ["LF002", "LF301"])

    nvim.act("LF002", "Append")
    wait_for(nvim.text, sample.PENDING + '    logger.info("blocks: %s", n)\n')
    wait_for(nvim.codes, ["LF301"])


def test_an_unused_import_in_a_migrated_file_is_found_and_removed(nvim):
    nvim.open("app/unused.py")
    wait_for(nvim.findings, {"F401": "os"})

    nvim.act("F401", "Remove unused import")
    wait_for(nvim.text, sample.UNUSED_IMPORT_FIXED)
    wait_for(nvim.findings, {})


def test_fix_all_on_save_fixes_a_migrated_file_and_leaves_a_pending_one(nvim, project):
    nvim.command("autocmd BufWritePre *.py LspLintfrontFixAll")
    for name, saved in [("app/unused.py", sample.UNUSED_IMPORT_FIXED), ("app/pending.py", sample.PENDING)]:
        nvim.open(name)
        nvim.command("write")
        assert (project / name).read_bytes() == saved.encode()


def test_migrating_a_file_saves_it_and_brings_ruffs_findings(nvim, project):
    nvim.open("app/pending.py")
    wait_for(nvim.codes, ["LF301"])
    assert "lint pending" in nvim.command("LspLintfrontStatus")

    nvim.act("LF301", "Migrate this file")
    wait_for(nvim.findings, {"F841": "spare"})
    wait_for_saved(project / "app/pending.py", sample.PENDING_MIGRATED)
    wait_for_saved(project / "pyproject.toml", sample.CONFIG_AFTER_MIGRATING_FILE)
    wait_for_text(lambda: nvim.command("LspLintfrontStatus"), "lint migrated, format migrated")


def test_migrating_keeps_unsaved_edits_to_the_config(nvim, project):
    nvim.command("edit pyproject.toml")
    nvim.command("call append(0, '# Unsaved.')")
    nvim.open("app/pending.py")

    nvim.command("LspLintfrontMigrateFile")
    wait_for_saved(project / "pyproject.toml", "# Unsaved.\n" + sample.CONFIG_AFTER_MIGRATING_FILE)


def test_migrating_refuses_to_edit_an_unsaved_config_that_the_server_cannot_see(nvim, project):
    base = 'extend-exclude = ["app/pending.py"]\n'
    (project / "base.toml").write_text(base)
    (project / "pyproject.toml").write_text('[tool.ruff]\nextend = "base.toml"\n')
    nvim.command("edit base.toml")
    nvim.command("call append(0, '# Unsaved.')")
    nvim.open("app/pending.py")

    nvim.command("LspLintfrontMigrateFile")
    wait_for_text(lambda: nvim.command("messages"), "Write base.toml first")
    assert nvim.text() == sample.PENDING
    assert (project / "base.toml").read_text() == base


def test_migrating_a_batch_saves_its_closed_files_too(nvim, project):
    nvim.open("app/legacy/first.py")

    nvim.command("LspLintfrontMigrateBatch")
    wait_for_saved(project / "pyproject.toml", sample.CONFIG_AFTER_MIGRATING_BATCH)
    assert (project / "app/legacy/first.py").read_text() == 'size = {"a": 1}\n'
    assert (project / "app/legacy/second.py").read_text() == 'size = {"b": 2}\n'


def test_the_preview_toggles_ruffs_findings_in_a_pending_file(nvim):
    nvim.open("app/pending.py")

    nvim.command("LspLintfrontPreview")
    wait_for(nvim.codes, ["F401", "F841", "LF301"])
    nvim.command("LspLintfrontPreview")
    wait_for(nvim.codes, ["LF301"])


def test_the_workspace_check_lists_closed_files_in_the_quickfix_list(nvim):
    def listed():
        return sorted(nvim.lua("vim.tbl_map(function(item) return vim.fn.bufname(item.bufnr) end, vim.fn.getqflist())"))

    nvim.open("app/log.py")
    nvim.command("LspLintfrontCheckWorkspace")
    wait_for(lambda: [name.rpartition("/")[2] for name in listed()], ["mismatch.py", "unused.py"])


def test_settings_reach_the_server(nvim):
    nvim.lua("vim.lsp.config('lintfront', { settings = { lintfront = { pending = 'all' } } })")
    nvim.open("app/pending.py")
    wait_for(nvim.codes, ["F401", "F841", "LF301"])


def test_writing_changes_neither_a_migration_nor_its_undoing(nvim, project):
    path = project / "app/pending.py"
    path.write_text(sample.SAFELY_FIXABLE)
    nvim.command("autocmd BufWritePre *.py LspLintfrontFixAll | lua vim.lsp.buf.format()")
    nvim.open(path)
    nvim.command("LspLintfrontMigrateFile")
    wait_for_text(lambda: nvim.command("messages"), "1 finding left")
    assert path.read_text() == sample.SAFELY_FIXABLE.replace("import sys\n", "").replace("'", '"')

    nvim.type("u:write<CR>")
    wait_for_saved(path, sample.SAFELY_FIXABLE)


def test_the_lazy_rewrite_is_safe_unless_forced(nvim, project):
    (project / "app/pending.py").write_text(sample.EAGER)
    nvim.open("app/pending.py")
    nvim.command("LspLintfrontMakeLazy")
    wait_for(lambda: nvim.text().count('(f"'), 1)
    nvim.command("LspLintfrontMakeLazy!")
    wait_for(lambda: nvim.text().count('(f"'), 0)


def test_hooks_reformat_the_buffer_give_findings_and_can_be_cancelled(nvim, project):
    (project / ".pre-commit-config.yaml").write_text(sample.HOOKS)
    nvim.lua("vim.lsp.config('lintfront', { init_options = { trusted = true } })")
    nvim.open("app/pending.py")
    nvim.command("LspLintfrontHooks")
    wait_for(lambda: nvim.findings().get("spare"), "spare = n")
    assert nvim.text() == (project / "app/pending.py").read_text() == sample.PENDING.replace("loading", "Loading")

    nvim.open("app/unused.py")
    nvim.command("LspLintfrontHooks")
    wait_for((project / ".git/hanging").exists, True)
    nvim.command("LspLintfrontCancel")
    wait_for(lambda: nvim.lua("vim.tbl_count(vim.lsp.get_clients()[1].progress.pending)"), 0)


def test_the_status_lists_what_ci_runs(nvim, project):
    (project / ".pre-commit-config.yaml").write_text(
        "repos:\n- repo: ruff-pre-commit\n  rev: main\n  hooks: [id: ruff]\n"
    )
    nvim.open("app/unused.py")
    status = nvim.command("LspLintfrontStatus")
    assert "lint migrated, format off" in status
    assert "(.pre-commit-config.yaml:4)" in status


def test_markdown_and_pyproject_start_the_server_and_the_settings_add_rules(nvim, project):
    (project / "pyproject.toml").write_text('[project]\nname = 3\n[tool.ruff.lint]\nselect = ["RUF200"]\n')
    (project / "README.md").write_text("```python\nx=1\n```\n")
    nvim.command(
        "lua vim.lsp.config('lintfront', { settings = { lintfront = { ruff = { extendSelect = { 'F' } } } } })"
    )
    nvim.command("edit README.md")
    wait_for(lambda: nvim.lua("#vim.lsp.get_clients({ bufnr = 0 })"), 1)
    nvim.command("lua vim.lsp.buf.format({ timeout_ms = 60000 }); vim.cmd.write()")
    wait_for_saved(project / "README.md", "```python\nx = 1\n```\n")
    nvim.command("edit pyproject.toml")
    wait_for(nvim.findings, {"RUF200": "3"})
    nvim.open("app/unused.py")
    wait_for(nvim.findings, {"F401": "os"})
    assert nvim.lua("#vim.lsp.get_clients()") == 1
