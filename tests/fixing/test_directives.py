"""What a comment protected before an edit, it protects after it."""

import pytest

from tests.fixing.guarded import save, selecting
from tests.projects import RUFFS, ruff_version

NAMES = "abspath, basename, commonpath, dirname, exists, expanduser, isdir, isfile, join"
CALL = f"print({'a' * 40}._one, {'b' * 40}, 3)"


def reformat(project, name="a.py", **preferences):
    source = project.source(name)
    project.write({name: source.edited(project.workspace(**preferences).file(source).format_edits()).encode()})
    return project.read(name)


@pytest.mark.parametrize(
    "comment", ["noqa: F401", "noqa", "pylint: disable=unused-import", "type: ignore", "isort: skip"]
)
@pytest.mark.parametrize("names", [NAMES, f"abspath as {'a' * 80}"], ids=["several", "one"])
def test_the_comment_of_a_wrapped_import_goes_to_its_first_line(tmp_path, comment, names):
    project = selecting(tmp_path, "F401", {"a.py": f"from os.path import {names}  # {comment}\n"})
    text = reformat(project)
    assert text.startswith(f"from os.path import (  # {comment}\n") or (comment == "noqa: F401" and "  # noqa" in text)
    assert (text.count("#"), reformat(project)) == (1, text)
    save(project, "a.py")
    assert ("abspath" in project.read("a.py")) == comment.startswith(("noqa", "pylint"))


@pytest.mark.parametrize(
    ("text", "is_pinned"),
    [
        (f"{CALL}  # pylint: disable=protected-access", True),
        (f"# pylint: disable-next=protected-access\n{CALL}", True),
        (f"{CALL}  # type: ignore[attr-defined]", True),
        (f"{CALL}  # nosec", True),
        (f"{CALL}  # pragma: allowlist secret", True),
        (f"{CALL}  # noqa: SLF001", True),
        (f"{CALL}  # noqa", True),
        ("if len: print()  # pragma: no cover", True),
        ("x = 1; y = 2  # type: ignore", True),
        (f"{CALL}  # pragma: no cover", False),
        (f"{CALL}  # noqa: E501", False),
        (f"print('{'a' * 90}', 1)  # noqa", False),
        (f"{CALL}  # why", False),
        ("print( 1 )  # type: ignore", False),
    ],
)
def test_a_statement_that_the_formatter_would_part_from_its_comment_stays(tmp_path, text, is_pinned):
    project = selecting(tmp_path, "F E501", {"a.py": f"{text}\nz  =  1\n"})
    after = reformat(project)
    assert (text in after, "# fmt: " in after, "z = 1" in after) == (is_pinned, is_pinned, True)
    assert reformat(project) == after


@pytest.mark.parametrize("ruff", RUFFS, ids=ruff_version)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_schedulers_options_keep_their_spelling(tmp_path, ruff, newline):
    options = "#SBATCH --time=1\n#SBATCH -n 2\n"
    project = selecting(tmp_path, "F", {"a.py": f"#!/bin/python\n{options}#why\nx=1\n".replace("\n", newline).encode()})
    reformat(project, ruff_path=ruff)
    expected = f"#!/bin/python\n# fmt: off\n{options}# fmt: on\n# why\nx = 1\n"
    assert (project / "a.py").read_bytes() == expected.replace("\n", newline).encode()


@pytest.mark.parametrize(
    ("rules", "text", "is_held"),
    [
        ("F401", "import os  # pylint: disable=unused-import\n", True),
        ("F401", "# pylint: disable=W0611\nimport os\n", True),
        ("F401", "# noinspection PyUnresolvedReferences\nimport os\n", True),
        ("F401", "import os  # pyright: ignore[reportUnusedImport]\n", True),
        ("F401", "# pylint: disable=W0611\n# pylint: enable=W0611\nimport os\n", False),
        ("F401", "def f():\n    # pylint: disable=W0611\n    pass\nimport os\n", False),
        ("F401", "import os  # type: ignore\n", False),
        ("F401", "import os  # pylint: disable=import-error\n", False),
        ("I", "import re  # pylint: disable=wrong-import-order\nimport os\n", True),
        ("I", "import re\n# pylint: disable=import-error\nimport sys\nimport abc\n", True),
        ("I", "import zed, abe  # type: ignore\n", True),
        ("I", "import re  # type: ignore\nimport os\n", False),
        ("RUF100", "x = 1  # noqa: F401\n", False),
        ("E265", "#SBATCH -n 1\n", True),
        ("Q", "x = 'a'  # type: ignore\n", False),
    ],
)
def test_a_fix_that_would_undo_a_comment_is_held_back(tmp_path, rules, text, is_held):
    project = selecting(tmp_path, rules, {"a.py": text}, "preview = true\n")
    assert bool(save(project, "a.py")) == (project.read("a.py") == text) == is_held


def test_migrate_lists_each_suppression_that_it_adds(tmp_path):
    text = f"import os  # noqa: F401\n\n{CALL}  # nosec\nprint(missing)\n"
    project = selecting(tmp_path, "F", {"old/a.py": text}, 'exclude = ["old"]\n')
    notes = [line for line in project.run("migrate", "old", "--add-noqa").stderr.splitlines() if "Added" in line]
    assert [(note.split("`")[1], note.rpartition(": ")[2]) for note in notes] == [
        ("# fmt: skip", "old/a.py:3."),
        ("# noqa: F821", "old/a.py:3, old/a.py:4."),
    ]
