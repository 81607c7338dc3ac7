"""What a reader doesn't know is said, with its line, and the run behind it is no certainty."""

import json

import pytest

from tests.ci.reading import WORKFLOW, Reading, workflow

GITLAB = ".gitlab-ci.yml"
HOOKS = "repos:\n- repo: local\n  hooks:\n  - id: a\n    entry: ruff check\n"


def job(*steps, on="push", **keys):
    steps = [{"run": each} if isinstance(each, str) else each for each in steps]
    return {WORKFLOW: json.dumps({"on": on, "jobs": {"a": {**keys, "steps": steps}}})}


def check(**keys):
    return {"run": "ruff check api", **keys}


def pipeline(**keys):
    return {GITLAB: json.dumps({"a": {"script": "ruff check api", **keys}})}


def checkout(**inputs):
    return {"uses": "actions/checkout@v4", "with": inputs}


@pytest.mark.parametrize(
    ("files", "said"),
    [
        (workflow("ruff check --new-flag"), "ci.yml:6 has `--new-flag`"),
        (workflow("ruff check @list.txt"), "ci.yml:6 computes some of ruff's arguments"),
        (workflow("ruff check api/**/*.py"), "ci.yml:6 has `**`"),
        (workflow("ruff format --check --range 1-2 api/a.py"), "ci.yml:6 formats only ranges"),
        (workflow("ruff check || true"), "ci.yml:6 runs ruff without failing"),
        (workflow("ruff check || report"), "ci.yml:6 looks at the command's failure"),
        (workflow("echo\nif probe; then\n  ruff check\nfi"), "ci.yml:7 has a condition"),
        (workflow("probe || exit 0\nruff check"), "ci.yml:6 has a condition"),
        (workflow("git diff --name-only --diff-filter=A main | xargs ruff check"), "ci.yml:6 computes some"),
        (workflow("git ls-files --modified | xargs ruff check"), "ci.yml:6 computes some"),
        (workflow("git ls-files | grep -iv old | xargs ruff check"), "ci.yml:6 computes some"),
        (workflow("shopt -s extglob\nruff check"), "ci.yml:6 has `shopt`"),
        (workflow("retry 3 ruff check"), "ci.yml:6 goes through `retry`"),
        (workflow("uv run --new value ruff check"), "ci.yml:6 has `--new`"),
        (workflow("UV_PROJECT=api uv run ruff check"), "ci.yml:6 has `UV_PROJECT`"),
        (workflow("bash -n -c 'ruff check'"), "ci.yml:6 starts a shell with `-n -c`"),
        (workflow("docker run -w /a ghcr.io/astral-sh/ruff check"), "ci.yml:6 runs ruff in a container"),
        (workflow("cp ci/strict.toml ruff.toml", "ruff check"), "ci.yml:6 changes the checkout"),
        (workflow("echo a >> pyproject.toml", "ruff check"), "ci.yml:6 changes the checkout"),
        (workflow("rm -r api", "ruff check"), "ci.yml:6 changes the checkout"),
        (workflow("git rm -r api", "ruff check"), "ci.yml:6 changes the checkout"),
        (workflow("echo api >> .ignore", "ruff check"), "ci.yml:6 changes the checkout"),
        ({**workflow("make -n a"), "Makefile": "a:\n\truff check"}, "ci.yml:6 has `-n`"),
        ({**workflow("make api"), "Makefile": "api:\n\truff check"}, "Makefile:2 makes `api`, which exists"),
        ({**workflow("make"), "Makefile": "a:\n\truff check\n$(eval $(MORE))"}, "Makefile:3 has `$(eval`"),
        ({**workflow("make"), "Makefile": ".SECONDEXPANSION:\na:\n\truff check"}, "Makefile:1 has `.SECONDEXP"),
        (
            {**workflow("make"), "Makefile": "ifeq ($(shell id),x)\nA = a\nendif\nB := $(A)\na:\n\truff check $(B)"},
            "Makefile:1 has a condition",
        ),
        (
            {**workflow("make"), "Makefile": "a:\n\truff format\nifeq ($(shell id),x)\n\truff check\nendif"},
            "Makefile:3 has a condition",
        ),
        ({**workflow("just a"), "justfile": "[no-cd]\na:\n  ruff check"}, "justfile:2 has `no-cd`"),
        ({**workflow("just a"), "justfile": "set lazy\na:\n  ruff check"}, "justfile:1 has `lazy`"),
        ({**workflow("tox"), "tox.ini": "[testenv]\nplatform = win32\ncommands = ruff check"}, "tox.ini:2 has `plat"),
        ({**workflow("tox --skip-env a"), "tox.ini": "[testenv]\ncommands = ruff check"}, "ci.yml:6 has `--skip-env`"),
        (
            {**workflow("tox"), "tox.ini": "[tox]\nenvlist=lint\n[gh]\npython=3: x\n[testenv]\ncommands=ruff check"},
            "ci.yml:6 leaves the choice to a plugin",
        ),
        (
            {**workflow("nox"), "noxfile.py": "@nox.session\ndef a(s):\n    s.chdir('api')\n    s.run('ruff')"},
            "noxfile.py:3 has `chdir`",
        ),
        (
            {**workflow("nox"), "noxfile.py": "@nox.session\ndef a(s):\n    if fix:\n        s.run('ruff')"},
            "noxfile.py:4 runs ruff from Python",
        ),
        (
            {**workflow("nox"), "noxfile.py": "A = []\nA.append(x)\n@nox.session\ndef a(s):\n    s.run('ruff', *A)"},
            "noxfile.py:5 computes some",
        ),
        ({**workflow("poe a"), "poe_tasks.toml": '[tasks.a]\ncmd = "ruff"\nenvfile = "x"'}, "toml:3 has `envfile`"),
        ({**workflow("task a"), "Taskfile.yml": "tasks:\n a:\n  status: [x]\n  cmd: ruff"}, "yml:3 has `status`"),
        ({**workflow("lefthook run a"), "lefthook.yml": "a:\n only: x\n jobs: [run: ruff]"}, "yml:2 has `only`"),
        ({**workflow("pre-commit run"), ".pre-commit-config.yaml": HOOKS}, "ci.yml:6 runs the hooks on the staged"),
        ({**workflow("SKIP=$X prek -a"), ".pre-commit-config.yaml": HOOKS}, "ci.yml:6 picks among the hooks"),
        ({".pre-commit-config.yaml": HOOKS + "    shell: sh"}, "yaml:6 has `shell`"),
        (job(check(background=True)), "has `background`"),
        (job(check(), environment="gated"), "has `environment`"),
        (job(check(shell="python")), "is a script for python"),
        (job("if ($a) { ruff check }\nruff format", **{"runs-on": "windows-latest"}), "is a script for pwsh"),
        (job(check(**{"if": "vars.LINT == 'on'"})), "has an `if`"),
        (job(check(**{"if": "contains(github.event.pull_request.labels.*.name, 'a')"})), "has an `if`"),
        (job(check(**{"id": "a", "continue-on-error": True}), "x ${{ steps.a.outcome }}"), "may continue on error"),
        (job(check(), on={"pull_request": {"types": ["labeled"]}}), "starts on only some `pull_request` events"),
        (job(check(), on={"push": {"branches": ["release/*"]}}), "starts on only some `push` events"),
        (job(checkout(**{"sparse-checkout": "api"}), check()), "has `sparse-checkout`"),
        (job(checkout(repository="a/b"), check()), "is assumed to check out the change"),
        (job(checkout(ref="stable"), check()), "is assumed to check out the change"),
        (job(check(**{"if": "github.ref == 'refs/heads/release'"})), "has an `if`"),
        (job(check(**{"if": "env.FULL"})), "has an `if`"),
        (job(check(), strategy={"new": 1}), "has `new`"),
        (job(check(), on={"push": {"branches-ignore": ["**"]}}), "starts on only some `push` events"),
        (workflow("trap 'exit 0' ERR\nruff check"), "ci.yml:6 has `trap`"),
        (workflow("curl -o ruff.toml x", "ruff check"), "ci.yml:6 changes the checkout"),
        ({**workflow("make"), "Makefile": "MAKEFLAGS += -n\na:\n\truff check"}, "has `-n`"),
        ({GITLAB: "a: {script: x, when: manual}\nb: {script: ruff, needs: [a]}"}, "yml:2 waits for a manual job"),
        (job({"uses": "astral-sh/ruff-action@v3", "with": {"changed-files": True}}), "has `changed-files`"),
        (job({"uses": "a/retry@v3", "with": {"command": "ruff check"}}), "is assumed to run its `command`"),
        (pipeline(rules=[{"if": "$FULL"}]), "has rules that are assumed to start"),
        (pipeline(rules=[{"exists": ["x"]}]), "has `exists`"),
        (pipeline(only=["/^a/"]), "has `only`"),
        (pipeline(extends=".remote"), "extends `.remote` from elsewhere"),
        ({".travis.yml": "script: ruff check"}, ".travis.yml:1 is read without its conditions"),
        (workflow("pytest"), "CI isn't seen to run ruff"),
    ],
)
def test_what_is_not_understood_is_said(tmp_path, files, said):
    reading = Reading(tmp_path, files)

    assert said in reading.assumed
    assert reading.pipeline.runs and not any(run.is_certain for run in reading.pipeline.runs)


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({**workflow("make $GOAL"), "Makefile": "a:\n\truff check"}, "ci.yml:6 computes an argument of `make`"),
        ({**workflow("pwsh lint.ps1"), "lint.ps1": "ruff check"}, "ci.yml:6 uses lint.ps1"),
        ({**workflow("prek -a --group x"), ".pre-commit-config.yaml": HOOKS}, "ci.yml:6 has `--group`"),
        ({**workflow("npm run a"), "package.json": '"ruff check"'}, "ci.yml:6 uses package.json"),
        ({**workflow("prek -a"), "prek.toml": "repos = [{hooks = [{id = 'my-ruff'}]}]"}, "hook of another repository"),
        ({**job({"uses": "./a"}), "a/action.yml": "runs: {image: ruff}"}, "action.yml:1 is an action without steps"),
        ({**workflow("inv a"), "tasks.py": "@task\ndef a(c):\n    go(c, 'ruff check')"}, "tasks.py:2 names ruff"),
        (workflow("python -c 'import ruff'"), "ci.yml:6 may run ruff"),
        ({GITLAB: "include: {project: a/b, file: lint.yml}"}, "yml:1 includes a file from elsewhere"),
    ],
)
def test_a_run_that_may_be_hidden_is_said(tmp_path, files, said):
    assert said in Reading(tmp_path, files).assumed


@pytest.mark.parametrize(
    "files",
    [
        workflow("sudo rm -rf build; sed s/a/b/ pyproject.toml", "[ -d api ] && ruff check -qn api"),
        workflow("if command -v ruff; then ruff check api; fi"),
        workflow("ruff check api", "ruff check api --new-flag || true", "if probe; then ruff check api; fi"),
        job(check(**{"if": "!github.event.pull_request.draft && needs.a.outputs.python"})),
        job(check(**{"if": "github.event_name == 'push'"}), on=["push", "pull_request"]),
        job(check(**{"if": "!contains(github.event.head_commit.message, 'skip')", "continue-on-error": False})),
        job(checkout(path="a/b"), checkout(path="c", repository="x/y"), "ruff check a/b/api"),
        job(checkout(path="code"), "cd $GITHUB_WORKSPACE/code/api && cd ../../code && ruff check api"),
        job(check(**{"if": "github.ref == 'refs/heads/main'"}), strategy={"fail-fast": False}),
        job({"run": "cd .. && ruff check api", "working-directory": ".\\api"}),
        job("ruff check `\n  api", **{"runs-on": "windows-latest"}),
        pipeline(rules=[{"if": "$CI_COMMIT_TAG", "when": "never"}, {"if": "$CI_COMMIT_BRANCH =~ /^MAIN$/i"}]),
        pipeline(rules=[{"if": '$CI_PIPELINE_SOURCE == "merge_request_event"', "changes": ["*.py"]}]),
        pipeline(rules=[{"if": "$NIGHTLY"}, {"if": "$CI_PIPELINE_SOURCE == 'push'"}]),
        pipeline(only=["merge_requests"], allow_failure={"exit_codes": [137]}),
        {GITLAB: "include: ci/**.yml", "ci/a/b/c.yml": pipeline()[GITLAB], "c.yml": "b: {script: ruff}"},
        {GITLAB: "include: ci/**.yml", "ci/a.yml": pipeline()[GITLAB]},
        {GITLAB: "include: ci/*.yml", "ci/a.yml": pipeline()[GITLAB], "ci/b/c.yml": "b: {script: ruff}"},
        {GITLAB: "child: {trigger: {include: ci.yml}}", "ci.yml": pipeline()[GITLAB]},
    ],
)
def test_what_is_common_needs_no_assumption(tmp_path, files):
    reading = Reading(tmp_path, files)

    assert (reading.commands, reading.assumed) == (["check api"], "")


@pytest.mark.parametrize(
    "files",
    [
        job(check(**{"continue-on-error": True})),
        job(check(), **{"continue-on-error": "${{ matrix.new }}", "strategy": {"matrix": {"new": [True]}}}),
        job(check(), on="workflow_dispatch"),
        job(check(), on={"pull_request": {"types": ["closed"]}}),
        job(check(**{"if": "startsWith(github.ref, 'refs/tags/')"})),
        job("ruff check api\nruff --version", **{"runs-on": "windows-latest"}),
        job(check(shell="bash -l {0}", run="ruff check api\necho")),
        job("ruff check -qe api"),
        job("ruff check --fix --exit-zero api"),
        {WORKFLOW: "on: push\njobs: {a: {if: false, steps: []}, b: {needs: a, steps: [run: ruff check api]}}"},
        pipeline(allow_failure=True),
        pipeline(rules=[{"if": "$CI_COMMIT_BRANCH", "allow_failure": True}]),
        pipeline(rules=[{"if": "$CI_COMMIT_TAG"}, {"if": "$CI_PIPELINE_SOURCE == 'schedule'"}, {"when": "manual"}]),
        pipeline(only=["tags"]),
        pipeline(script="x", after_script="ruff check api"),
        {GITLAB: "workflow: {rules: [when: never]}\na: {script: ruff check api}"},
        {**workflow("poe a"), "poe_tasks.toml": "[tasks.a]\nsequence = [{cmd = 'ruff check api'}]\nignore_fail = true"},
        {**workflow("task a"), "Taskfile.yml": "tasks: {a: [{cmd: ruff check api, ignore_error: true}]}"},
        {**workflow("hatch run a"), "pyproject.toml": "[tool.hatch.envs.default.scripts]\na = ['- ruff check api']"},
    ],
)
def test_a_run_that_fails_no_change_enforces_nothing(tmp_path, files):
    other = {".github/workflows/other.yml": workflow("ruff check src")[WORKFLOW]}

    reading = Reading(tmp_path, {**files, **other})

    assert (reading.commands, reading.assumed) == (["check src"], "")


@pytest.mark.parametrize(
    ("version", "pin"),
    [
        ("0.9.x", "==0.9.*"),
        ("0.9", "==0.9.*"),
        ("v0.9.1", "==0.9.1"),
        ("^0.9.1", ">=0.9.1,<0.10"),
        (">=0.8 <1", ">=0.8,<1"),
    ],
)
def test_the_versions_of_ruffs_action(tmp_path, version, pin):
    reading = Reading(tmp_path, job({"uses": "astral-sh/ruff-action@v4", "with": {"version": version}}))

    assert (reading.pin, reading.assumed) == (f"{pin} {WORKFLOW}:1", "")


def test_two_stars_in_ruffs_action_reach_every_depth(tmp_path):
    reading = Reading(
        tmp_path, job({"uses": "astral-sh/ruff-action@v4", "with": {"src": "${{ github.workspace }}/api/**/*.py"}})
    )

    assert reading.given("a.py", "api/a.py", "api/b/c/d.py", "api/e.pyi") == ["api/a.py", "api/b/c/d.py"]


def test_uv_formats_the_whole_project_with_its_own_ruff(tmp_path):
    script = "cd api; uv format --check --version 0.9.1 -- --line-length 90"

    reading = Reading(tmp_path, {**workflow(script), "pyproject.toml": ""})

    assert (reading.commands, reading.pin) == (["format --line-length=90 ."], f"==0.9.1 {WORKFLOW}:6")
