"""What is known about the standard library, and a few libraries like it. Whatever isn't listed has an effect."""

from __future__ import annotations

import builtins
import pkgutil
import re
import sys
from contextlib import suppress

from lintfront.fixing.structure.nodes import ITEM, NEW, RESULT, Dotted, spelled

ACTING_ON_IMPORT = frozenset("antigravity idlelib readline rlcompleter test this turtledemo".split())
# Calling anything in these only computes a value, or changes the object that it is called on.
_COMPUTING_MODULES = (
    "abc argparse array ast base64 binascii cmath collections contextlib contextvars copy dataclasses "
    "datetime decimal enum fnmatch fractions functools glob hashlib html inspect io ipaddress itertools json keyword "
    "math operator pathlib platform queue re shlex statistics string struct sysconfig textwrap types typing "
    "typing_extensions unicodedata uuid weakref zlib zoneinfo os.path posixpath ntpath urllib.parse importlib.metadata "
    "importlib.resources unittest.skip unittest.skipIf unittest.skipUnless unittest.expectedFailure "
    "attr attrs pydantic pytest.fixture pytest.mark pytest.param"
).split()
_COMPUTING_FUNCTIONS = (
    r"logging\.(getLogger|Formatter|NullHandler)|threading\.(R?Lock|Event|Condition|Semaphore|local)"
    r"|os\.(get\w+|cpu_count|fspath|listdir|uname)|sys\.(get\w+|intern)|time\.(time|monotonic|perf_counter)"
    r"|importlib\.util\.find_spec|shutil\.which|tempfile\.gettempdir|codecs\.(lookup|get\w+)"
)
_ACTING_BUILTINS = {"__import__", "breakpoint", "eval", "exec", "exit", "input", "open", "print", "quit"}
_COMPUTING = re.compile(
    r"(?:{}|{}|builtins\.(?:{}))(?:\.|$)".format(
        "|".join(map(re.escape, _COMPUTING_MODULES)),
        _COMPUTING_FUNCTIONS,
        "|".join(set(dir(builtins)) - _ACTING_BUILTINS),
    )
)
# Within those, the exceptions: they register, write, or run code that they were given.
_ACTING = re.compile(
    r"\.(register|set\w*context|parse_\w*args|write_\w+|mkdir|touch|unlink|rmdir|rename|chmod|\w+link_to|finalize|(set|del)item)$"
    r"|^logging\.getLogger\.\(\)\.(?!debug|info|warning|error|critical|log|get|is|has)|^functools\.partial\.\(\)"
    r"|^contextlib\.chdir|\.open\.\(\)\..*write"
)
# Any other call whose result is thrown away is there for an effect. A method of a made value is judged by that value.
_HARMLESS_STATEMENT = re.compile(r".*\(\)\.|builtins\.(\w+$|object\.|dict\.)|functools\.update_wrapper")
_SHARED_RESULTS = re.compile(r"(getLogger|getcontext|getmodule|currentframe|cast)\.\(\)|__new__\.\(\)\.")
_NO_CONCERN_OF_IMPORTS = re.compile(r"logging\.getLogger\.|atexit\.|builtins\.print|warnings\.warn$")
_TYPE_MAKERS = re.compile(r"typing\w*\.\w+|enum\.\w+|builtins\.type|\w+\.(namedtuple|make_dataclass|new_class)")
_UNCHANGING = re.compile(
    r"(re|pathlib|datetime|decimal|fractions|ipaddress|struct|uuid|os|logging\.getLogger|pytest)\."
)
_READING_METHODS = {*dir(str), *dir(bytes), *dir(frozenset), "get", "items", "keys", "values", "read", "readlines"}


def is_standard(dotted: Dotted) -> bool:
    return dotted[0] in sys.stdlib_module_names or dotted[0] == "typing_extensions"


def only_computes(function: Dotted, *, is_statement: bool) -> bool:
    name = spelled(function)
    return bool(
        _COMPUTING.match(name) and not _ACTING.search(name) and (not is_statement or _HARMLESS_STATEMENT.match(name))
    )


def only_reads(method: str) -> bool:
    return method in _READING_METHODS and not method.startswith("__")


def may_change_its_object(method: Dotted) -> bool:
    """Of those that only compute."""
    is_of_a_value = (
        method[0] == NEW or RESULT in method[:-1] or method[:2] in (("builtins", "object"), ("builtins", "dict"))
    )
    return (
        is_of_a_value and method[-1] != RESULT and not only_reads(method[-1]) and not _UNCHANGING.match(spelled(method))
    )


def is_unshared(value: Dotted) -> bool:
    """Was it made for the caller, so that changing it concerns nobody else?"""
    is_made = RESULT in value or value[:2] == ("builtins", "object")
    return is_made and bool(_COMPUTING.match(spelled(value))) and not _SHARED_RESULTS.search(spelled(value))


def concerns_imports(acted_on: Dotted) -> bool:
    return not _NO_CONCERN_OF_IMPORTS.match(spelled(acted_on))


def is_standard_type(dotted: Dotted) -> bool:
    """This Python is asked, so the module is imported. Nothing private is, since a `__main__` would run."""
    name = tuple(part for part in dotted if part != ITEM)
    if name[-1] == RESULT:
        return bool(_TYPE_MAKERS.fullmatch(spelled(name[:-1])))
    if name[0] in ("typing", "typing_extensions"):
        return len(name) == 2 and name[1][0].isupper()
    if name[0] in sys.stdlib_module_names - ACTING_ON_IMPORT and not any(part.startswith("__") for part in name):
        with suppress(Exception):
            return isinstance(pkgutil.resolve_name(spelled(name)), type)
    return False
