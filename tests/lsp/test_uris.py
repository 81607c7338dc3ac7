from pathlib import Path

import pytest

from lintfront.lsp.files import file_path, untitled_path


@pytest.mark.parametrize(
    "spelling",
    [
        "file:///C:/My Code/a.py",
        "file:///c%3A/My%20Code/a.py",
        "file:///C%3a/My%20Code/a.py",
        "untitled:/c:/My Code/a.py",
    ],
)
def test_every_spelling_of_a_windows_file_is_one_absolute_path(spelling):
    path = file_path(spelling)
    assert path.is_absolute()
    assert path.as_posix().lstrip("/") == "c:/My Code/a.py"


@pytest.mark.parametrize("name", ["a b.py", "100%.py", "a%20b.py", "a#b?.py", "a+b;c.py", "漢字😀.py"])
def test_a_path_survives_its_uri(tmp_path, name):
    uri = (tmp_path / name).as_uri()
    assert file_path(uri) == file_path(uri.replace("file://", "file://localhost")) == tmp_path / name


@pytest.mark.parametrize("uri", ["untitled:Untitled-1", "file://", "git:/a.py?ref=HEAD", "buffer:../../logging"])
def test_a_buffer_without_a_file_stands_in_the_folder_under_a_name_that_cannot_be_imported(uri):
    path = untitled_path(uri, Path("/project"))
    assert file_path(uri) is None
    assert (path.parent, path.suffix, path.stem.isidentifier()) == (Path("/project"), ".py", False)
