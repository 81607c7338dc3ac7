"""The configs of the CI services."""

import pytest

from tests.ci.reading import WORKFLOW, Reading, lock, workflow

LINT = "{lint: {steps: [run: ruff check api]}}"


@pytest.mark.parametrize(
    ("triggers", "counts"),
    [
        ("push", True),
        ("[pull_request]", True),
        ("{merge_group: }", True),
        ("{schedule: [push]}", False),
        ("{push: {tags: [v*]}}", False),
        ("{push: {tags: [v*], branches: [main]}}", True),
    ],
)
def test_only_a_workflow_that_gates_changes_counts(tmp_path, triggers, counts):
    assert Reading(tmp_path, {WORKFLOW: f"on: {triggers}\njobs: {LINT}"}).commands == ["check api"] * counts


def test_conditions_matrices_folders_and_variables(tmp_path):
    text = """
        on: [push, workflow_dispatch]
        env: {DIRS: src}
        jobs:
          lint:
            defaults: {run: {working-directory: api}}
            strategy:
              matrix:
                python: [3.9, 3.10]
                job: [check, format]
                exclude: [{python: 3.10, job: format}]
                include: [{job: check, more: tests}]
            steps:
              - if: matrix.python == '3.10' && !cancelled()
                run: ruff ${{ matrix.job }} $DIRS ${{ matrix.more || 'docs' }}
              - if: ${{ github.event_name == 'workflow_dispatch' }}
                run: ruff format by-hand
              - if: failure()
                run: ruff check --statistics
              - if: needs.changes.outputs.python == 'true'
                working-directory: .
                run: |
                  echo start
                  ruff format ${{ env.DIRS }}
                  ruff check --select ALL --exit-zero
        """

    reading = Reading(tmp_path, {WORKFLOW: text})

    assert dict(zip(reading.commands, reading.origins, strict=True)) == {
        "format src": f"{WORKFLOW}:23",
        "api: check src tests": f"{WORKFLOW}:14",
    }


def test_reusable_workflows_and_composite_actions(tmp_path):
    files = {
        WORKFLOW: "on: push\njobs: {a: {uses: ./.github/workflows/lint.yml, with: {folder: api}}}",
        ".github/workflows/lint.yml": """
            on: {workflow_call: {inputs: {folder: {}, paths: {default: src}}}}
            jobs:
              a:
                steps:
                  - uses: ./tools/lint
                    with: {words: "${{ inputs.folder }}/${{ inputs.paths }}"}
            """,
        "tools/lint/action.yml": "runs:\n  steps:\n  - run: ruff check ${{ inputs.words }}",
    }

    reading = Reading(tmp_path, files)

    assert (reading.commands, reading.origins) == (["check api/src"], ["tools/lint/action.yml:3"])


@pytest.mark.parametrize(
    ("given", "commands", "pin"),
    [
        ("{}", ["check ."], "==0.9.1 pyproject.toml:2"),
        ("{args: format --check, src: api docs, version: 0.10.0}", ["format api docs"], f"==0.10.0 {WORKFLOW}:2"),
        ("{version: latest}", ["check ."], f"newest {WORKFLOW}:2"),
        ("{version: '>=0.8'}", ["check ."], f">=0.8 {WORKFLOW}:2"),
    ],
)
def test_ruff_action(tmp_path, given, commands, pin):
    text = f"on: push\njobs: {{a: {{steps: [{{uses: astral-sh/ruff-action@v3, with: {given}}}]}}}}"

    reading = Reading(tmp_path, {WORKFLOW: text, "pyproject.toml": '[dependency-groups]\ndev = ["ruff==0.9.1"]'})

    assert (reading.commands, reading.pin) == (commands, pin)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (WORKFLOW, "on: push\njobs: {a: {steps: [uses: chartboost/ruff-action@v1]}}"),
        (".gitlab-ci.yml", "a:\n  image: ghcr.io/astral-sh/ruff:alpine\n  script: ruff check"),
    ],
)
def test_what_brings_the_newest_ruff_outranks_the_pin_of_the_project(tmp_path, name, text):
    reading = Reading(tmp_path, {name: text, "pyproject.toml": '[dependency-groups]\ndev = ["ruff==0.9.1"]'})

    assert reading.pin == f"newest {name}:2"


def test_a_computed_folder_is_taken_to_be_each_subproject(tmp_path):
    files = {
        WORKFLOW: """
            on: push
            jobs:
              lint:
                strategy: {matrix: {folder: "${{ fromJson(needs.plan.outputs.folders) }}"}}
                steps:
                  - {run: make lint, working-directory: "${{ matrix.folder }}"}
            """,
        **{f"{name}/Makefile": f"lint:\n\truff check {name}_src" for name in ("api", "web")},
        **{f"{name}/pyproject.toml": "" for name in ("api", "api/deep", "web")},
    }

    readings = [Reading(tmp_path, files, folder) for folder in ("api/deep", "web")]

    assert [each.commands for each in readings] == [["api: check api_src"], ["web: check web_src"]]
    assert "assumed to run in every subproject" in readings[0].assumed


@pytest.mark.parametrize(
    "jobs",
    [
        """
          lint:
            steps:
              - id: changed
                uses: tj-actions/changed-files@v46
                with: {files: "**.py", files_ignore: old}
              - run: ruff check ${{ steps.changed.outputs.all_changed_files }}
        """,
        """
          list:
            outputs: {files: "${{ steps.git.outputs.names }}"}
            steps:
              - id: git
                run: echo "names=$(git diff --name-only main -- '*.py' ':!old' | xargs)" >> "$GITHUB_OUTPUT"
          lint:
            steps:
              - run: ruff check ${{ needs.list.outputs.files }}
        """,
        """
          lint:
            steps:
              - run: echo "NAMES=$(git ls-files | grep '.py$' | grep -v ^old)" >> $GITHUB_ENV
              - run: ruff check $NAMES
        """,
    ],
    ids=["action", "output", "environment"],
)
def test_files_that_an_earlier_step_lists(tmp_path, jobs):
    reading = Reading(tmp_path, {WORKFLOW: f"on: push\njobs:{jobs}"})

    assert reading.given("a.py", "api/b.py", "old/c.py", "d.pyi") == ["a.py", "api/b.py"]
    assert reading.assumed == ""


def test_a_lint_workflow_of_another_repository_is_named(tmp_path):
    text = "on: push\njobs: {a: {uses: org/shared/.github/workflows/lint.yml@v1}, b: {steps: [run: ruff format]}}"

    assert (
        "uses org/shared/.github/workflows/lint.yml, which can't be read" in Reading(tmp_path, {WORKFLOW: text}).assumed
    )


def test_a_file_outside_the_subprojects_that_ci_picks_among_has_no_run(tmp_path):
    files = {**workflow("cd $FOLDER; uv run ruff check"), "api/pyproject.toml": "", "api/uv.lock": lock("0.9.1")}

    reading = Reading(tmp_path, files, git=True)

    assert (reading.commands, reading.pin) == (["api: check ."], "==0.9.1 api/uv.lock:5")
    assert not reading.pipeline.runs[0].surrounds(reading.root / "a.py")
    assert "assumed to run in every subproject" in reading.assumed


def test_gitlab(tmp_path):
    main = """
        include: [{local: /ci/base.yml}]
        variables: {DIRS: src}
        lint:
          extends: .python
          variables: {MORE: $DIRS/more}
          script:
            - !reference [.setup, script]
            - ruff check $DIRS $MORE
        by hand: {when: manual, script: ruff format}
        """
    base = """
        .python:
          image: {name: "ghcr.io/astral-sh/ruff:0.9.1-alpine"}
          script: [ruff check overridden]
        .setup: {script: [cd api]}
        """

    reading = Reading(tmp_path, {".gitlab-ci.yml": main, "ci/base.yml": base})

    assert (reading.commands, reading.origins) == (["api: check src src/more"], [".gitlab-ci.yml:8"])
    assert reading.pin == "==0.9.1 ci/base.yml:2"


def test_another_service(tmp_path):
    text = "jobs:\n  lint:\n    steps:\n    - run: pip install ruff==0.9.1\n    - run: {command: ruff check api}"

    reading = Reading(tmp_path, {".circleci/config.yml": text})

    assert (reading.commands, reading.pin) == (["check api"], "==0.9.1 .circleci/config.yml:4")


ODD_VALUES = ["", "3", "[]", "[[1], {a: [b]}]", "{a: {b: c}, 1: 2}", "'${{ ( }}'", "&a [*a]", "null"]
ODD_PLACES = [
    (".github/workflows/odd.yml", "on: push\njobs: {}"),
    (".github/workflows/odd.yml", "# push\non: {}"),
    (".github/workflows/odd.yml", "on: push\njobs:\n  a: {}"),
    (".github/workflows/odd.yml", "on: push\njobs:\n a:\n  steps: {}"),
    (".github/workflows/odd.yml", "on: push\njobs:\n a:\n  steps:\n  - if: {0}\n  - run: {0}\n  - uses: {0}"),
    (".github/workflows/odd.yml", "on: push\njobs:\n a:\n  steps: [run: x]\n  strategy:\n   matrix: {}"),
    (".github/workflows/odd.yml", "on: push\njobs:\n a:\n  strategy:\n   matrix:\n    a: [1]\n    include: {}"),
    (".gitlab-ci.yml", "include: {}"),
    (".gitlab-ci.yml", "a:\n script: {}"),
    (".gitlab-ci.yml", "a:\n script: x\n extends: {}"),
    (".gitlab-ci.yml", "a:\n script: x\n variables: {}"),
    (".gitlab-ci.yml", "a:\n script: x\n parallel:\n  matrix: {}"),
    (".travis.yml", "script: {}"),
]


@pytest.mark.parametrize(("name", "template"), ODD_PLACES)
def test_no_config_stops_the_reader(tmp_path, name, template):
    for value in [*ODD_VALUES, "[" * 50_000]:
        reading = Reading(tmp_path, {name: template.format(value), WORKFLOW: f"on: push\njobs: {LINT}"})

        assert reading.commands == ["check api"]
