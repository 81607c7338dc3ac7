"""What the tests of migrate, audit and resolve share."""

from tests.projects import Project

MESSY = "import os\ndef f( x ):\n  return { 'a':x }\n"
TIDY = 'def f(x):\n    return {"a": x}\n'
RULES = '[lint]\nselect = ["E", "F", "G", "UP"]\n'
MIGRATED, PENDING = ("migrated", "migrated"), ("pending", "pending")


def ruff_toml(*excluded):
    entries = "".join(f'    "{pattern}",\n' for pattern in excluded)
    return f'target-version = "py311"\nexclude = [\n{entries}]\n{RULES}'


def hooks(settings="", top=""):
    """A pre-commit config whose lint and format hooks both have these settings."""
    lines = "".join(f"    {line}\n" for line in settings.splitlines())
    repo = "repos:\n- repo: https://github.com/astral-sh/ruff-pre-commit\n  rev: main\n  hooks:\n"
    return f"{top}{repo}  - id: ruff-check\n{lines}  - id: ruff-format\n{lines}"


def half_migrated(root, files=()):
    legacy = dict.fromkeys(["old/a.py", "old/b.py", "old/deep/c.py"], MESSY)
    return Project(root, {"ruff.toml": ruff_toml("old/**"), "new.py": TIDY, **legacy, **dict(files)})


def snapshot(project):
    return {path: path.read_bytes() for path in project.root.rglob("*") if path.is_file() and ".git" not in path.parts}
