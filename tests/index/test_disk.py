import os
import time

from lintfront.index.disk import Disk, Footprint


def aged(path, text):
    path.write_text(text)
    os.utime(path, (1e9, 1e9))
    return path


def test_an_unchanged_file_is_read_once_and_a_change_is_told_once(tmp_path):
    disk, path = Disk(), aged(tmp_path / "a.py", "one")
    first = disk.read(path)
    assert disk.read(path) is first
    assert not disk.look()
    aged(path, "other")
    assert disk.read(path).text == "other"
    assert disk.take_changes() == {path}
    assert not disk.look()


def test_a_stamp_is_not_trusted_within_a_tick_of_a_coarse_clock(tmp_path):
    disk, path = Disk(), aged(tmp_path / "a.py", "one")
    os.utime(path, (int(time.time()),) * 2)
    disk.read(path)
    assert disk.look()


def test_a_footprint_minds_only_the_names_that_it_asked_about(tmp_path):
    (tmp_path / "1.0").mkdir()
    footprint = Footprint()
    assert footprint.exists(tmp_path)
    assert footprint.children(tmp_path, "[0-9]*/ruff*") == []
    aged(tmp_path / "notes", "")
    aged(tmp_path / "1.0/notes", "")
    assert not footprint.look()
    program = aged(tmp_path / "1.0/ruff", "")
    assert footprint.look()
    assert Footprint().children(tmp_path, "[0-9]*/ruff*") == [program]
