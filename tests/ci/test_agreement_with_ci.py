"""Projects in each style of marking code as pending: our answer against what real pre-commit and ruff touch."""

import os
import re
import subprocess

import pytest

from tests.projects import RUFFS, SCRIPTS, Project, ruff_version

SAMPLE = "import sys\nimport os\nx = ( 1 )\n"
FILES = [
    "setup.py",
    "app/core.py",
    "app/core.pyi",
    "app/old_api.py",
    "app/ops/linear.py",
    "app/ops/deep/norm.py",
    "legacy/a.py",
    "legacy/sub/b.py",
    "tests/test_a.py",
    "with space/naïve.py",
]
RULES = '[lint]\nselect = ["F", "I"]\n'

# Offline, and otherwise as ruff's own hook repository declares them.
HOOK_REPOSITORY = "".join(
    f"- {{id: {name}, name: {name}, entry: ruff {job} --force-exclude, language: system, types_or: [python, pyi]}}\n"
    for name, job in [("ruff", "check"), ("ruff-check", "check"), ("ruff-format", "format")]
)


def published(*hooks, top=""):
    return top + "repos:\n- repo: HOOKS\n  rev: stable\n  hooks:\n" + "".join(f"  - {{{hook}}}\n" for hook in hooks)


def local(*hooks):
    return "repos:\n- repo: local\n  hooks:\n" + "".join(
        f"  - {{id: h{number}, name: h, language: system, {hook}}}\n" for number, hook in enumerate(hooks)
    )


BOTH = published("id: ruff-check", "id: ruff-format")
NESTED = {"ruff.toml": 'exclude = ["legacy"]\n' + RULES, "legacy/sub/.ruff.toml": RULES}
BY_JOB = {"ruff.toml": RULES + 'exclude = ["legacy/**", "tests"]\n[format]\nexclude = ["app/ops/*", "*.pyi"]\n'}
STYLES = {
    "exclude": (
        {
            "pyproject.toml": '[tool.ruff]\nexclude = ["tests/**", "app/ops/*.py", "old_*.py"]\nlint.select = ["F"]\n',
        },
        BOTH,
    ),
    "extend, without hooks": (
        {
            "conf/base.toml": 'extend-exclude = ["../legacy/sub", "old_{api,db}.py"]\n' + RULES,
            ".ruff.toml": 'extend = "conf/base.toml"\nextend-exclude = ["./tests/"]\n',
            "ruff.toml": 'exclude = ["app"]\n',
        },
        None,
    ),
    "include, without hooks": ({"ruff.toml": 'include = ["app/**/*.py"]\n' + RULES}, None),
    "include, which hooks get past": ({"ruff.toml": 'include = ["app/**/*.py"]\n' + RULES}, BOTH),
    "a config inside an excluded folder, without hooks": (NESTED, None),
    "a config inside an excluded folder, with hooks": (NESTED, BOTH),
    "lint.exclude and format.exclude, without hooks": (BY_JOB, None),
    "lint.exclude and format.exclude, with hooks": (BY_JOB, BOTH),
    "a nested config and a hook's files": (
        {"ruff.toml": RULES, "app/pyproject.toml": '[tool.ruff]\nexclude = ["ops/deep"]\nlint.select = ["I"]\n'},
        published("id: ruff", "id: ruff-format, files: '^(app|tests)/'", top="exclude: 'tests/.*'\n"),
    ),
    "per-file-ignores": (
        {
            "ruff.toml": RULES
            + 'per-file-ignores = {"legacy/**" = ["ALL"], "tests/*" = ["F", "I"], "app/ops/*" = ["F401"]}\n'
        },
        BOTH,
    ),
    "a second hook with other rules": (
        {"ruff.toml": 'lint.select = ["F"]\n'},
        published("id: ruff, exclude: ^legacy/", "id: ruff, args: [--select, I], files: '^(app/ops|legacy/sub)/'"),
    ),
    "only a format hook": ({"ruff.toml": RULES}, published("id: ruff-format, types_or: [python]", top="files: ^app\n")),
    "a hook's own config and excludes": (
        {"ruff.toml": 'exclude = ["app"]\n', "ci/ruff.toml": 'exclude = ["legacy/sub"]\n' + RULES},
        published(
            "id: ruff-check, args: [--config, ci/ruff.toml, --extend-exclude=tests, --ignore, F401]", "id: ruff-format"
        ),
    ),
    "local hooks, one without --force-exclude": (
        {"ruff.toml": 'exclude = ["legacy"]\n' + RULES},
        local(
            "entry: ruff check, types: [python], exclude: ^tests/",
            "entry: env ruff format --force-exclude, files: '[.]pyi?$', stages: [manual]",
        ),
    ),
    "local hooks that find their own files": (
        {"ruff.toml": 'exclude = ["app/ops/deep"]\n' + RULES},
        local(
            "entry: ruff check app setup.py, pass_filenames: false",
            """entry: "bash -c 'echo ruff && ruff format'", types: [python]""",
        ),
    ),
    "local hooks that use a glob, or whose files match nothing": (
        {"ruff.toml": RULES},
        local(
            """entry: "bash -c 'ruff check app/ops app/*.py'", pass_filenames: false""",
            "entry: ruff format, pass_filenames: false, files: ^nothing/",
        ),
    ),
    "a local hook that calls a script": (
        {"ruff.toml": RULES, "lint.sh": 'set -e\nARGS="--select I"\nruff format "$@"\nruff check $ARGS legacy\n'},
        local("entry: sh lint.sh, files: ^app/ops/, require_serial: true"),
    ),
    "a template with a broken config in an excluded folder": (
        {"ruff.toml": 'exclude = ["legacy"]\n' + RULES, "legacy/pyproject.toml": "[tool.ruff]\n{% if lint %}\n"},
        None,
    ),
    "a tracked file that .gitignore lists": ({"ruff.toml": RULES, ".gitignore": "old_api.py\n"}, None),
}


@pytest.fixture(scope="module")
def hook_repository(tmp_path_factory):
    hooks = Project(tmp_path_factory.mktemp("hooks"), {".pre-commit-hooks.yaml": HOOK_REPOSITORY})
    hooks.git("tag", "stable")
    return hooks.root


def run_ci(project, ruff, hook_repository, has_hooks):
    """The findings that CI prints, and the files that it reformats."""
    environment = os.environ | {
        "PATH": f"{ruff.parent}{os.pathsep}{os.environ['PATH']}",
        "PRE_COMMIT_HOME": str(hook_repository.parent / "pre-commit-home"),
        "RUFF_OUTPUT_FORMAT": "concise",
        "RUFF_NO_CACHE": "true",
    }
    commands = [[ruff, "check", "."], [ruff, "format", "."]]
    if has_hooks:
        commands = [[SCRIPTS / "pre-commit", "run", "--all-files", "--hook-stage=manual"]]
    output = "".join(
        subprocess.run(command, cwd=project.root, env=environment, capture_output=True, text=True, check=False).stdout
        for command in commands
    )
    findings = re.findall(r"(?m)^(.+?):(\d+):\d+: (?:[\w-]+: )?(F401|I001|unused-import|unsorted-imports)", output)
    codes = {"unused-import": "F401", "unsorted-imports": "I001"}
    formatted = {name for name in FILES if project.read(name) != SAMPLE}
    return {(name, int(row), codes.get(code, code)) for name, row, code in findings}, formatted


@pytest.mark.parametrize("ruff", RUFFS, ids=ruff_version)
@pytest.mark.parametrize("style", STYLES)
def test_states_and_findings_are_those_of_ci(style, ruff, tmp_path, hook_repository):
    configs, hooks = STYLES[style]
    project = Project(tmp_path, dict.fromkeys(FILES, SAMPLE))
    project.write(configs)
    if hooks:
        project.write({".pre-commit-config.yaml": hooks.replace("HOOKS", str(hook_repository))})
    project.commit()

    states = project.states("--ruff", ruff)
    findings = project.findings("--ruff", ruff)
    workspace = project.workspace(ruff_path=ruff)
    in_editor = {
        (name, source.position(finding.span.start).row + 1, finding.code)
        for name, source in zip(FILES, map(project.source, FILES), strict=True)
        for finding in workspace.file(source).ruff_findings().findings
    }
    reasons = [workspace.status(project / name).reason for name in FILES]
    ci_findings, ci_formatted = run_ci(project, ruff, hook_repository, bool(hooks))

    assert ci_findings or ci_formatted
    assert set(states) == set(FILES)
    assert {name for name in FILES if states[name][0] == "migrated"} == {name for name, _, _ in ci_findings}
    assert {name for name in FILES if states[name][1] == "migrated"} == ci_formatted
    assert sorted(findings) == sorted(ci_findings)
    assert in_editor == ci_findings
    assert ".gitignore" in configs or not any("passes over" in reason for reason in reasons)
