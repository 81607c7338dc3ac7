"""LF101. Every rewrite is run before and after, with the real library."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.marked import LAZY, findings, fixed, logged, program

VARIABLES = """\
import datetime, decimal, enum
name, count, ratio, flag, nothing = "ash", 42, 2.675, True, None
items, pair, table, price = ["a", "b"], (3, 4), {"k": 1}, decimal.Decimal("2.675")
day, ticks = datetime.date(2031, 3, 9), iter(range(9))
class Pin:
    def __format__(self, spec): return "****"
    def __repr__(self): return "1234"
class Colour(str, enum.Enum):
    RED = "red"
pin = Pin()
"""
SAFE, UNSAFE = True, False

REWRITES = {
    "stdlib": [
        ('f"{name} is {count}% full"', '"%s is %s%% full", name, count', SAFE),
        ("f'{name!r} {{x}} {count = }'", "'%r {x} count = %r', name, count", SAFE),
        (
            'f"{ratio:.2f} {count:#06x} {name:8} {count:8} {flag:>8}"',
            '"%.2f %#06x %-8s %8d %8d", ratio, count, name, count, flag',
            SAFE,
        ),
        ('f"{count:,} {day:%d}"', '"%s %s", f"{count:,}", f"{day:%d}"', SAFE),
        ('f"{price:.2f} {pin}"', '"%s %s", f"{price:.2f}", f"{pin}"', SAFE),
        (r'rf"\d{name}" f"\t\x25{count}"', r'r"\d%s" "\t%%%s", name, count', SAFE),
        ('f"100%"', '"100%"', SAFE),
        ('f"{items} {3, 4}"', '"%s %s", items, (3, 4)', UNSAFE),
        ('f"{items} {items.pop()}"', '"%s %s", f"{items}", items.pop()', UNSAFE),
        ('f"%d in {name}", count', '"%d in %s", count, name', UNSAFE),
        ('msg=f"{name}", stacklevel=1', '"%s", name, stacklevel=1', SAFE),
        ('"{1} {0!r} {k.day}".format(name, count, k=day)', '"%s %r %s", count, name, day.day', UNSAFE),
        ('"%s %d%%" % (name, count)', '"%s %d%%", name, count', SAFE),
        ('"%s %s" % pair', '"%s %s", *pair', UNSAFE),
        ('"%(k)d" % table', '"%(k)d", table', UNSAFE),
        ('"at " + name + ":" + str(count) + " 5%"', '"at %s:%s 5%%", name, count', SAFE),
        (
            '\n    f"a {name} "  # one\n    f"b {count}",\n',
            '\n    "a %s "  # one\n    "b %s",\n    name,\n    count,\n',
            SAFE,
        ),
        ('\n    "a " +  # one\n    name\n', '\n    "a "  # one\n    "%s",\n    name\n', SAFE),
        ('"%s %s" % (\n    name,  # one\n    count,\n)', '"%s %s",\n         name,  # one\n         count', SAFE),
        ('"{} {}"\n         .format(name, count)', '"%s %s",\n         name, count', SAFE),
        ('("a {} "\n          "b").format(name)', '"a %s "\n         "b",\n         name', SAFE),
        ('(f"a {name} "\n          "b")', '"a %s "\n         "b",\n         name', SAFE),
        ('"a \\\n{}".format(name)', '"a \\\n%s",\n         name', SAFE),
        ('"{}".format(\n    name)\n', '"%s",\n         name', SAFE),
        ('f"{Colour.RED.name} {price} {day}"', '"%s %s %s", Colour.RED.name, price, day', SAFE),
    ],
    "loguru": [
        ('f"{{{name}}} {price:.2f} 5%"', '"{{{}}} {:.2f} 5%", name, price', SAFE),
        ('"{x} " + name', '"{{x}} {}", name', SAFE),
        ('"%s %.1f" % (name, ratio)', '"{} {}", name, "%.1f" % (ratio,)', SAFE),
    ],
    "structlog": [('f"at {name}", k=1', '"at %s", name, k=1', UNSAFE)],
    "twisted": [('f"at {day.year}"', '"at {year}", year=day.year', UNSAFE)],
}


@pytest.mark.parametrize(
    ("dialect", "before", "after", "is_safe"), [(dialect, *row) for dialect, rows in REWRITES.items() for row in rows]
)
def test_rewrites(tmp_path, dialect, before, after, is_safe):
    eager, lazy = (program(dialect, f"{VARIABLES}log.info({arguments})\n") for arguments in (before, after))
    assert fixed(tmp_path, eager, LAZY) == lazy
    assert fixed(tmp_path, eager, LAZY, unsafe=False) == (lazy if is_safe else eager)
    assert logged(lazy) == logged(eager)


@pytest.mark.parametrize(
    "body",
    [
        'log.info("{1} {0}".format(next(ticks), next(ticks)))',
        'log.info("{0} {0}".format(next(ticks)))',
        'log.info("{0} {0}".format(pin.property))',
        'log.info("{}".format(name, count))',
        'log.info("%d" % name)',
        'log.info("a " + Colour.RED)',
        'for colour in Colour: log.info("a " + colour)',
        'log.info("a " + nothing)',
        'slot = "%d"\nlog.info(f"a {slot}", 1)',
        'def relay(value): log.info("a %s" % value)\nrelay(pair)',
        'log.info(f"a {name}", count)',
        'log.info(stacklevel=1, msg=f"{name}")',
    ],
)
def test_there_is_no_fix_where_it_would_change_something(tmp_path, body):
    [finding] = findings(tmp_path, program("stdlib", VARIABLES + body), LAZY)
    assert finding.fixes == ()


@pytest.mark.parametrize(
    ("message", "oldest_python", "is_safe"),
    [
        ('f"{error}"', None, SAFE),
        ('f"{label!r}"', None, SAFE),
        ('"%s" % label', None, SAFE),
        ('f"{label}"', (3, 10), UNSAFE),
        ('f"{label}"', (3, 11), SAFE),
        ('"a " + label', (3, 11), UNSAFE),
        ('f"{rows}"', (3, 11), UNSAFE),
    ],
)
def test_an_annotation_proves_a_rewrite_safe_unless_an_enum_could_differ(tmp_path, message, oldest_python, is_safe):
    text = program("stdlib", f"def show(label: str, rows: list, error: OSError): log.info({message})")
    assert (fixed(tmp_path, text, LAZY, unsafe=False, oldest_python=oldest_python) != text) == is_safe


def test_a_caller_shows_that_a_parameter_needs_care(tmp_path):
    text = program("stdlib", VARIABLES + 'def show(a, b): log.info(f"{a:.2f} {b:.2f}")\nshow(price, ratio)\n')
    assert 'log.info("%s %.2f", f"{a:.2f}", b)' in fixed(tmp_path, text, LAZY)


def test_an_unresolved_logger_is_rewritten_only_in_a_style_that_its_other_calls_show(tmp_path):
    alone = 'def work(log, n):\n    log.info(f"at {n}")\n'
    assert findings(tmp_path, alone, LAZY) == []
    assert 'log.info("at {}", n)' in fixed(tmp_path, alone + '    log.info("of {}", n)\n', LAZY)


def test_a_cached_method_gets_only_hashable_values(tmp_path):
    text = 'from vllm.logger import logger\ndef f(sizes):\n    n = 1\n    logger.info_once(f"{sizes} {n}")\n'
    assert 'logger.info_once("%s %s", f"{sizes}", n)' in fixed(tmp_path, text, LAZY)
    percent = 'from vllm.logger import logger\nlogger.info_once("%s" % ([],))\n'
    assert fixed(tmp_path, percent, LAZY) == percent


TEXTS = st.sampled_from(["a", " ", "%", "%s", "%%", "{{", "}}", "é😀", r"\t", r"\x25", r"\\", "'", "100% d"])
VALUES = st.sampled_from(
    """name count ratio flag nothing items pair table price day pin Colour.RED
    -count next(ticks) items.pop() str(pin)""".split()
)
SPECS = st.sampled_from(
    ["", "", "", *":8 :>8 :<8 :^8 :08 :.2f :+.1e :8.3 :d :x :#o :, :.2 :s :010.1f :<+6d :c".split()]
)
FIELDS = st.tuples(VALUES, st.sampled_from(["", "", "!r", "!s", "!a"]), SPECS)


@st.composite
def messages(draw):
    parts = draw(st.lists(TEXTS | FIELDS, min_size=1, max_size=5))
    values = [part[0] for part in parts if isinstance(part, tuple)]

    def joined(field, text=lambda text: text):
        return "".join(field(*part) if isinstance(part, tuple) else text(part) for part in parts)

    match draw(st.sampled_from(["f", "f", "format", "%", "+"])):
        case "f":
            echo = draw(st.sampled_from(["", "", "="]))
            return 'f"' + joined(lambda value, conversion, spec: f"{{{value}{echo}{conversion}{spec}}}") + '"'
        case "format":
            return (
                '"' + joined(lambda _, conversion, spec: f"{{{conversion}{spec}}}") + f'".format({", ".join(values)})'
            )
        case "%":
            placeholder = draw(st.sampled_from(["%s", "%r", "%5s", "%d", "%.1f"]))
            text = joined(lambda *_: placeholder, lambda text: text.replace("%", "%%").replace(r"\x25", ""))
            return f'"{text}" % ({"".join(f"{value}, " for value in values)})'
    return " + ".join(f"str({part[0]})" if isinstance(part, tuple) else f'"{part}"' for part in [*parts, ""])


@pytest.mark.parametrize("dialect", ["stdlib", "loguru", "structlog"])
@settings(max_examples=150)
@given(message=messages())
def test_generated_messages_log_the_same_text(tmp_path, dialect, message):
    eager = program(dialect, f"{VARIABLES}log.info({message})\nlog.info(str(next(ticks)))\n")
    try:
        expected = logged(eager)
    except (TypeError, ValueError, IndexError, OverflowError):
        assume(False)
    assert logged(fixed(tmp_path, eager, LAZY)) == expected
