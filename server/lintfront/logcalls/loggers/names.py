"""What the name of a variable, a class or a file suggests, where its code shows nothing."""

import re
from functools import lru_cache
from pathlib import Path

_LOGGER_WORDS = frozenset({"log", "logs", "logger", "logging"})
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


@lru_cache(maxsize=4096)
def mentions_logging(name: str) -> bool:
    """`log_event` and `AuditLogger` do; `login` and `catalog` don't."""
    return not _LOGGER_WORDS.isdisjoint(_words(name))


def names_a_logger(name: str) -> bool:
    """`audit_log` does; `log_file` and `logs` don't."""
    return any(word in _LOGGER_WORDS - {"logs"} for word in _words(name)[-1:])


def is_test(path: Path) -> bool:
    return path.stem in ("test", "tests") or path.stem.startswith("test_") or path.stem.endswith(("_test", "_tests"))


def is_among_tests(path: Path, root: Path) -> bool:
    """Their helpers and fixtures too."""
    folders = (folder.name for folder in path.parents if root in folder.parents)
    return is_test(path) or path.stem == "conftest" or any(name.endswith("tests") or name == "test" for name in folders)


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]
