"""Every command of a project, with the exact text that it is written as."""

import warnings
from textwrap import dedent

import pytest

from lintfront.ci.readers.commands import Enforcement
from lintfront.ci.sites import Syntax
from tests.ci.reading import WORKFLOW, Reading, workflow


def invocations(tmp_path, files, program="flake8"):
    return [each for each in Reading(tmp_path, files).invocations() if each.program == program]


def written(site):
    return site.span and site.source[site.span].replace("\r", "")


def step(text):
    return {WORKFLOW: f"on: push\njobs:\n  lint:\n    steps:\n    - {text}\n"}


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize(
    ("files", "text", "syntax"),
    [
        (step('run: "flake8 src"  # é'), "flake8 src", Syntax.SHELL),
        (step("run: >-\n        flake8\n        src"), "flake8\n        src", Syntax.SHELL),
        (
            workflow("echo é ${{ env.A }}\n\ncd . && uv run flake8 \\\n  src || true\nmypy"),
            "uv run flake8 \\\n          src",
            Syntax.SHELL,
        ),
        (workflow("bash -c 'mypy; flake8 src'"), "flake8 src", Syntax.SHELL),
        ({"lint.sh": "lint() {\n  flake8 src # all\n}\nlint\n"}, "flake8 src", Syntax.SHELL),
        ({"Makefile": "F = flake8\nS = src\na:\n\t-@$(F) $(S) $(MORE)\n"}, "$(F) $(S) $(MORE)", Syntax.MAKE),
        ({"Makefile": "F = flake8\na:\n\t$(PY) x && $(F) src; mypy\n"}, "$(F) src", Syntax.MAKE),
        (
            {"Makefile": "S = $(shell echo src)\na:\n\tx $(S) && \\\n\tflake8 $(S) && y $(S)"},
            "flake8 $(S)",
            Syntax.MAKE,
        ),
        ({"Makefile": "BOTH = mypy && flake8 src\na:\n\t$(BOTH)\n"}, None, Syntax.MAKE),
        ({"justfile": "s := 'src'\na:\n  mypy\n  @flake8 {{ s }}\n"}, "flake8 {{ s }}", Syntax.JUST),
        (
            {"tox.ini": "[testenv:a]\ndeps = flake8\ncommands =\n  mypy\n  a: - flake8 {posargs:src}\n"},
            "flake8 {posargs:src}",
            Syntax.TOX,
        ),
        ({"tox.toml": '[env.a]\ncommands = [["flake8", "src"]]'}, '["flake8", "src"]', Syntax.WORDS),
        ({"pyproject.toml": '[tool.poe.tasks]\na.shell = """\nmypy\nflake8 src\n"""'}, "flake8 src", Syntax.SHELL),
        ({"pyproject.toml": '[tool.hatch.envs.a.scripts]\nb = ["- flake8 src"]'}, "flake8 src", Syntax.SHELL),
        (
            {"noxfile.py": '@nox.session\ndef a(s):\n    "é"; s.run("flake8",\n  "src")\n'},
            's.run("flake8",\n  "src")',
            Syntax.PYTHON,
        ),
        ({".gitlab-ci.yml": "a:\n  script: [mypy, 'flake8 src']"}, "flake8 src", Syntax.SHELL),
    ],
)
def test_a_command_knows_its_text(tmp_path, files, text, syntax, newline):
    saved = {name: dedent(each).replace("\n", newline).encode() for name, each in files.items()}

    (found,) = invocations(tmp_path, saved)

    assert (found.words, written(found.site), found.site.syntax) == (("flake8", "src"), text, syntax)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("taskfile.dist.yaml", "tasks: {a: flake8 src}"),
        ("JUSTFILE", "a:\n  flake8 src"),
        ("hatch.toml", "envs.default.scripts.a = 'flake8 src'"),
        *((name, "tasks.a = 'flake8 src'") for name in ("pixi.toml", "mise.toml", "poe_tasks.toml")),
    ],
)
def test_a_task_that_ci_does_not_run_is_found_in_each_file_of_its_runner(tmp_path, name, text):
    (found,) = invocations(tmp_path, {name: text, "pyproject.toml": ""})

    assert (found.site.path.name, found.enforcement) == (name, Enforcement.NOT_RUN)


def test_what_python_warns_of_in_a_task_is_not_passed_on(tmp_path):
    noxfile = 'A = "\\d"\n@nox.session\ndef a(s):\n    s.run("flake8")\n'

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        warnings.filterwarnings("ignore", module="<lintfront>")  # Our own filter, which pytest has dropped.
        assert invocations(tmp_path, {"noxfile.py": noxfile})

    assert not caught


def test_the_way_to_a_command_and_what_is_installed_by_then(tmp_path):
    files = {
        **workflow("pip install -r dev.txt tox==4.1", "make -C api lint"),
        "dev.txt": "# lint\nFlake8_Bugbear >= 23 ; python_version > '3'\n",
        "api/Makefile": "lint:\n\ttox -e a\nformat:\n\tflake8 by-hand\n",
        "api/tox.ini": "[testenv:a]\ndeps = flake8<7\ncommands = python -m flake8",
    }

    reached, unreached = invocations(tmp_path, files)

    assert (reached.enforcement, unreached.enforcement) == (Enforcement.ENFORCED, Enforcement.NOT_RUN)
    assert [each.program for each in reached.callers] == ["make", "tox", "python"]
    assert (reached.cwd.name, reached.site) == ("api", reached.callers[-1].site)
    assert [(each.name, each.specifier, written(each.site)) for each in reached.requirements] == [
        ("flake8", "<7", "flake8<7"),
        ("flake8-bugbear", ">=23", "Flake8_Bugbear >= 23"),
        ("tox", "==4.1", "tox==4.1"),
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pyproject.toml", '[project.optional-dependencies]\na = ["flake8>=6"]'),
        ("setup.py", 'setup(name="flake8", extras_require={"a": ["flake8>=6"]})'),
        ("setup.cfg", "[metadata]\nname = flake8\n[options.extras_require]\na =\n  flake8>=6\n"),
    ],
)
def test_the_requirements_of_a_project(tmp_path, name, text):
    (found,) = invocations(tmp_path, {name: text, **workflow("pip install .[a]; flake8")})

    assert [written(each.site) for each in found.requirements] == ["flake8>=6"]


def test_an_action_has_its_inputs(tmp_path):
    (found,) = invocations(tmp_path, step("{uses: psf/black@stable, with: {src: api}}"), "black@stable")

    assert (found.words, found.inputs) == (("psf/black@stable",), {"src": "api"})
    assert (found.site.syntax, found.site.key) == (Syntax.ACTION, ("jobs", "lint", "steps", 0))


def test_a_hook_of_another_repository_starts_with_its_id(tmp_path):
    config = "repos:\n- repo: mirror\n  hooks:\n  - {id: flake8, args: [-v], exclude: ^old/}"

    (found,) = invocations(tmp_path, {".pre-commit-config.yaml": config})

    assert (found.words[:2], written(found.site)) == (("flake8", "-v"), "{id: flake8, args: [-v], exclude: ^old/}")
    assert found.filters[0].rejects(tmp_path / "old/a.py")
