"""Each fixed call is run with the real library."""

import pytest

from tests.marked import WITH_HINTS, findings, fixed, logged, program

VARIABLES = "crate, dock, pair, share = 'c1', 4, (1, 2), 0.5; extra, error = {'k': 1}, OSError('x')\n"
HABIT = 'def elsewhere(): log.info(f"{crate}")\n'
SAFE, UNSAFE = True, False

FIXES = {
    "stdlib": [
        ('log.info("%s is 100% done", crate)', 'log.info("%s is 100%% done", crate)', "c1 is 100% done", SAFE),
        ('log.info("%s, %s", pair)', 'log.info("%s, %s", *pair)', "1, 2", SAFE),
        ('log.info("%s %s" "x", 1)', 'log.info("%s %s", "x", 1)', "x 1", UNSAFE),
        ('log.info("%s %s", {"a": 1, "b": 2})', 'log.info("%(a)s %(b)s", {"a": 1, "b": 2})', "1 2", UNSAFE),
        ("log.info('blocks:', dock)", "log.info('blocks: %s', dock)", "blocks: 4", SAFE),
        ('log.info("n=", dock, crate)', 'log.info("n=%s %s", dock, crate)', "n=4 c1", SAFE),
        ('log.info("%s, ", "and %s", 1, 2)', 'log.info("%s, " "and %s", 1, 2)', "1, and 2", SAFE),
        ('log.info(f"at {dock}", dock)', 'log.info(f"at {dock}")', "at 4", UNSAFE),
        ('log.info(f"at {crate}:", dock)', 'log.info(f"at {crate}: {dock}")', "at c1: 4", SAFE),
        ('log.info(f"at {crate}:", extra["k"])', 'log.info(f"at {crate}: %s", extra["k"])', "at c1: 1", UNSAFE),
        (HABIT + "log.info('at:', dock, share)", HABIT + "log.info(f'at: {dock} {share}')", "at: 4 0.5", SAFE),
        (HABIT + 'log.info("{} at " "bay", dock)', HABIT + 'log.info(f"{dock} at " "bay")', "4 at bay", SAFE),
        (HABIT + 'log.info("%s at", crate, dock)', HABIT + 'log.info("%s at %s", crate, dock)', "c1 at 4", UNSAFE),
        ('log.info(f"no: {str(error)}", error)', 'log.info(f"no: {str(error)}")', "no: x", UNSAFE),
        (
            'try: raise error\nexcept OSError as e: log.info("no: %s", e.args[0], e)',
            'try: raise error\nexcept OSError as e: log.info("no: %s", e.args[0])',
            "no: x",
            UNSAFE,
        ),
        (
            'log.info("100% rows:", dock, crate)',
            'log.info("100%% rows: %s %s", dock, crate)',
            "100% rows: 4 c1",
            UNSAFE,
        ),
        ('log.info("at %(k)s", **extra)', 'log.info("at %(k)s", extra)', "at 1", UNSAFE),
        ('log.info("&(k)s of %(n)s", dict(k=1, n=2))', 'log.info("%(k)s of %(n)s", dict(k=1, n=2))', "1 of 2", UNSAFE),
        ('log.info("%(k) %(n)s" % dict(k=1, n=2))', 'log.info("%(k)s %(n)s" % dict(k=1, n=2))', "1 2", UNSAFE),
        (
            '_ = str; log.info(_("no way"\n"to %s") % dock)',
            '_ = str; log.info(_("no way "\n"to %s") % dock)',
            "no way to 4",
            UNSAFE,
        ),
        ('log.info("at the dock.", dock)', 'log.info("at the dock %s.", dock)', "at the dock 4.", SAFE),
        ('log.info(404, "missing")', 'log.info("%s %s", 404, "missing")', "404 missing", UNSAFE),
        ('log.warning("old", UserWarning)', 'log.warning("old")', "old", UNSAFE),
        ('log.info("at:" % dock)', 'log.info("at: %s" % dock)', "at: 4", UNSAFE),
        ('log.info("%d%", dock)', 'log.info("%d%%", dock)', "4%", SAFE),
        ('log.info("100%", dock)', 'log.info("100%% %s", dock)', "100% 4", UNSAFE),
        ('log.info("at %", dock)', 'log.info("at %s", dock)', "at 4", UNSAFE),
        ('log.info("%lld", dock)', 'log.info("%d", dock)', "4", UNSAFE),
        ('log.info("at %(k)", extra)', 'log.info("at %(k)s", extra)', "at 1", UNSAFE),
        ('log.info("%d of %s", crate, dock)', 'log.info("%d of %s", dock, crate)', "4 of c1", UNSAFE),
        ('log.info("%d", crate)', 'log.info("%s", crate)', "c1", UNSAFE),
        ('log.info("50% done:", crate)', 'log.info("50%% done: %s", crate)', "50% done: c1", UNSAFE),
        ('log.info("%(boat)s", {"baot": 1})', 'log.info("%(boat)s", {"boat": 1})', "1", UNSAFE),
        ('log.info("%(a)s %(dock)s", dict(a=1))', 'log.info("%(a)s %(dock)s", dict(dock=dock, a=1))', "1 4", UNSAFE),
        ('log.info("%(a)s %(b)d", crate, dock)', 'log.info("%(a)s %(b)d", {"a": crate, "b": dock})', "c1 4", UNSAFE),
        ('log.info("{} is 5% {!r}", 1, crate)', 'log.info("%s is 5%% %r", 1, crate)', "1 is 5% 'c1'", SAFE),
        ('log.info("{1:,} {0}", crate, 1000)', 'log.info("{1:,} {0}".format(crate, 1000))', "1,000 c1", UNSAFE),
        ('log.info("at {d}", d=dock)', 'log.info("at %s", dock)', "at 4", UNSAFE),
        (
            'try: raise error\nexcept OSError as e: log.info(msg="no way: %s")',
            'try: raise error\nexcept OSError as e: log.info("no way: %s", e)',
            "no way: x",
            UNSAFE,
        ),
        ('log.info("%(k)s", extra={"k": 1})', 'log.info("%(k)s", {"k": 1}, extra={"k": 1})', "1", UNSAFE),
        ('log.info("{share:.1f} {crate}")', 'log.info(f"{share:.1f} {crate}")', "0.5 c1", UNSAFE),
        ('log.info("{dock}% {dock=}")', 'log.info(f"{dock}% {dock=}")', "4% dock=4", UNSAFE),
        (
            'log.info("got % rows of %s", 2, crate)',
            'log.info("got %s rows of %s", 2, crate)',
            "got 2 rows of c1",
            UNSAFE,
        ),
        (
            'log.info("got % boxes of %s", 2, dock)',
            'log.info("got %s boxes of %s", 2, dock)',
            "got 2 boxes of 4",
            UNSAFE,
        ),
        ('log.info("the % rate is %s", dock)', 'log.info("the %% rate is %s", dock)', "the % rate is 4", UNSAFE),
        ('log.info("at %d % of it", dock)', 'log.info("at %d %% of it", dock)', "at 4 % of it", SAFE),
        ('log.info("n " + len(pair) + " " + 1)', 'log.info("n " + str(len(pair)) + " " + str(1))', "n 2 1", SAFE),
        ('log.info(("a b.", "c d"))', 'log.info(("a b. " "c d"))', "a b. c d", UNSAFE),
        (
            'if isinstance(error, OSError): log.info("a", exc_info=True)',
            'if isinstance(error, OSError): log.info("a", exc_info=error)',
            "a",
            UNSAFE,
        ),
        (
            'if isinstance(error, OSError): log.exception("a")',
            'if isinstance(error, OSError): log.exception("a", exc_info=error)',
            "a",
            UNSAFE,
        ),
        ('log.Error("a")', 'log.error("a")', "a", SAFE),
        ('log("a")', 'log.info("a")', "a", UNSAFE),
        ('log.info("a", flush=True)', 'log.info("a")', "a", SAFE),
        ('log.info("a", exec_info=error)', 'log.info("a", exc_info=error)', "a", UNSAFE),
        ('log.info("a", traceback=error)', 'log.info("a", exc_info=error)', "a", UNSAFE),
        ("log.info('a', seat=1, name=2)", "log.info('a', extra={'seat': 1, 'extra_name': 2})", "a", UNSAFE),
        ('log.info("a", seat=1, extra=extra)', 'log.info("a", extra={**extra, "seat": 1})', "a", UNSAFE),
        ('log.info("a %s", seat=1)', 'log.info("a %s", 1)', "a 1", UNSAFE),
        ('log.info(message="a")', 'log.info("a")', "a", UNSAFE),
        ('log.info(msg="%s", args=(1,))', 'log.info("%s", 1)', "1", UNSAFE),
        ('log.info("%s to %s" % crate, dock)', 'log.info("%s to %s", crate, dock)', "c1 to 4", UNSAFE),
        ('log.info("%s, %s", (crate, dock))', 'log.info("%s, %s", crate, dock)', "c1, 4", SAFE),
        ('log.info(("at %s", dock))', 'log.info("at %s", dock)', "at 4", UNSAFE),
        ('log.info("%(id)s", {"id", dock})', 'log.info("%(id)s", {"id": dock})', "4", UNSAFE),
        ('log.info("%(dock)s", {dock: dock})', 'log.info("%(dock)s", {"dock": dock})', "4", UNSAFE),
        ('log.info("at %(dock)s", dock)', 'log.info("at %s", dock)', "at 4", UNSAFE),
        ('log.info("at %(dock)s")', 'log.info("at %(dock)s", {"dock": dock})', "at 4", UNSAFE),
        ('log.info("at %(d)s", d=dock)', 'log.info("at %(d)s", {"d": dock})', "at 4", UNSAFE),
        ('log.info("%(dok)s", {"dock": dock})', 'log.info("%(dock)s", {"dock": dock})', "4", UNSAFE),
        ('log.info("%{k}d, (%{k}s)", extra)', 'log.info("%(k)d, (%(k)s)", extra)', "1, (1)", UNSAFE),
        ('log.info("(%(k))", extra)', 'log.info("(%(k)s)", extra)', "(1)", UNSAFE),
        ('log.info("%(k) for %(k) has", extra)', 'log.info("%(k)s for %(k)s has", extra)', "1 for 1 has", UNSAFE),
        ('log.info("%s(n)s", {"n": 1})', 'log.info("%(n)s", {"n": 1})', "1", UNSAFE),
        ('log.info("%(a)s (n)d", {"a": 2, "n": 1})', 'log.info("%(a)s %(n)d", {"a": 2, "n": 1})', "2 1", UNSAFE),
        ('log.info("%(ns of %(n)s", {"n": 1})', 'log.info("%(n)s of %(n)s", {"n": 1})', "1 of 1", UNSAFE),
        ('log.info("dock % is shut", dock)', 'log.info("dock %s is shut", dock)', "dock 4 is shut", UNSAFE),
        ('log.info("%s from $s", crate, dock)', 'log.info("%s from %s", crate, dock)', "c1 from 4", UNSAFE),
        ('log.info("get(id=): %s", dock, crate)', 'log.info("get(id=%s): %s", dock, crate)', "get(id=4): c1", UNSAFE),
        ('log.info("put", crate, "on", dock)', 'log.info("put %s on %s", crate, dock)', "put c1 on 4", UNSAFE),
        ('log.info("pick one:", "blue")', 'log.info("pick one:")', "pick one:", UNSAFE),
        ('log.info("done", logging.INFO)', 'log.info("done %s", logging.INFO)', "done 20", UNSAFE),
        ('log.info("is off", "try again")', 'log.info("is off " "try again")', "is off try again", UNSAFE),
        ('log.info("a ", "%(k)s", extra)', 'log.info("a " "%(k)s", extra)', "a 1", SAFE),
        ('log.info("%(k)s ", "a b", extra)', 'log.info("%(k)s " "a b", extra)', "1 a b", UNSAFE),
        ('log.info("rows: " + pair)', 'log.info("rows: " + str(pair))', "rows: (1, 2)", UNSAFE),
        ('log.info("rows: " + len(pair))', 'log.info("rows: " + str(len(pair)))', "rows: 2", SAFE),
        ('log.info("%d of" % crate)', 'log.info("%s of" % crate)', "c1 of", UNSAFE),
        ('log.info("at %s".format(dock))', 'log.info("at {}".format(dock))', "at 4", UNSAFE),
        ('log.info("{a} {}".format(1, 2))', 'log.info("{} {}".format(1, 2))', "1 2", UNSAFE),
        ('log.info(f"{crate:r}")', 'log.info(f"{crate!r}")', "'c1'", UNSAFE),
        ('log.info("f{dock} up")', 'log.info(f"{dock} up")', "4 up", UNSAFE),
        ('log.log("all done")', 'log.info("all done")', "all done", UNSAFE),
        ('log.log(logging.info, "a")', 'log.log(logging.INFO, "a")', "a", UNSAFE),
        ('log.info("a", extra=crate)', 'log.info("a", extra={"crate": crate})', "a", UNSAFE),
        ('log.info("%s: " + str(error), dock)', 'log.info("%s: %s", dock, error)', "4: x", UNSAFE),
        ('log.exception("a")', 'log.error("a")', "a", UNSAFE),
        ('log.info("could not"\n"moor")', 'log.info("could not "\n"moor")', "could not moor", UNSAFE),
        ('log.info(("a b ", "c d"))', 'log.info(("a b " "c d"))', "a b c d", UNSAFE),
        ('log.info("{b} {b}".format(a=1, b=2))', 'log.info("{a} {b}".format(a=1, b=2))', "1 2", UNSAFE),
        ('log.info("at %s" + crate)', 'log.info("at %s", crate)', "at c1", UNSAFE),
        ('rows = [7]; log.info("%d rows", rows)', 'rows = [7]; log.info("%d rows", len(rows))', "1 rows", UNSAFE),
        (
            'try: int("a")\nexcept ValueError as e: log.exception("no", e)',
            'try: int("a")\nexcept ValueError as e: log.exception("no: %s", e)',
            "no: invalid literal for int() with base 10: 'a'",
            UNSAFE,
        ),
        ('dock_id = 1; log.info("%s", id)', 'dock_id = 1; log.info("%s", dock_id)', "1", UNSAFE),
        (
            'log.info("%(b)s to %(b)s", {"a": 1, "b": 2})',
            'log.info("%(a)s to %(b)s", {"a": 1, "b": 2})',
            "1 to 2",
            UNSAFE,
        ),
    ],
    "loguru": [
        ('log.info("rows:", dock)', 'log.info("rows: {}", dock)', "rows: 4", SAFE),
        ('log.info(f"at {crate}:", dock)', 'log.info(f"at {crate}: {dock}")', "at c1: 4", SAFE),
        (
            HABIT + 'log.opt(record=True).info("at:", dock)',
            HABIT + 'log.opt(record=True).info("at: {}", dock)',
            "at: 4",
            SAFE,
        ),
        (HABIT + 'log.info("at %s", dock)', HABIT + 'log.info(f"at {dock}")', "at 4", SAFE),
        (
            'try: raise error\nexcept OSError: log.error("a", exc_info=True)',
            'try: raise error\nexcept OSError: log.exception("a")',
            "a",
            UNSAFE,
        ),
        ('log.info("a {}}", dock)', 'log.info("a {}", dock)', "a 4", UNSAFE),
        ('log.info("{label}", lable=1)', 'log.info("{label}", label=1)', "1", UNSAFE),
        ('log.info("%s %d%%", crate, dock)', 'log.info("{} {}%", crate, dock)', "c1 4%", SAFE),
        ('log.info("/u/{id} %s", dock)', 'log.info("/u/{{id}} {}", dock)', "/u/{id} 4", SAFE),
        ('log.opt(exc_info=error).info("a")', 'log.opt(exception=error).info("a")', "a", UNSAFE),
        ('log.opt(loud=True).info("a")', 'log.opt().info("a")', "a", UNSAFE),
        (
            'try: int("{")\nexcept ValueError as e: log.info(str(e), k=1)',
            'try: int("{")\nexcept ValueError as e: log.info("{}", str(e), k=1)',
            "invalid literal for int() with base 10: '{'",
            UNSAFE,
        ),
        ('log.warn("a")', 'log.warning("a")', "a", SAFE),
        ('log.info("at {{}}.", dock)', 'log.info("at {}.", dock)', "at 4.", UNSAFE),
        ('log.info("{:i}", dock)', 'log.info("{:d}", dock)', "4", UNSAFE),
        ('log.info("%s %s" % crate, dock)', 'log.info("%s %s" % (crate, dock))', "c1 4", UNSAFE),
        ('log.info(f"got {extra}", k=1)', 'log.info("got {}", extra, k=1)', "got {'k': 1}", UNSAFE),
        ('log.log("info", "a")', 'log.log("INFO", "a")', "a", SAFE),
        ('log.opt(colors=True).info("<gren>a</>")', 'log.opt(colors=True).info("<green>a</>")', "a", UNSAFE),
        ('log.opt(colors=True).info("<red>a")', 'log.opt(colors=True).info("<red>a</>")', "a", UNSAFE),
        ('log.error("a", exc_info=error)', 'log.opt(exception=error).error("a")', "a", UNSAFE),
        ('log.opt(depth=0).error("a", exc_info=error)', 'log.opt(exception=error, depth=0).error("a")', "a", UNSAFE),
    ],
    "structlog": [
        ('log.info("a", event=1)', 'log.info("a", extra_event=1)', "a", UNSAFE),
        ('log.info("rows:", dock, k=1)', 'log.info("rows: %s", dock, k=1)', "rows: 4", SAFE),
    ],
    "twisted": [
        ('log.info("{} %", dock)', 'log.info("{dock} %", dock=dock)', "4 %", UNSAFE),
        ('log.info("{n}", dock)', 'log.info("{n}", n=dock)', "4", UNSAFE),
        ('log.info("{dock}")', 'log.info("{dock}", dock=dock)', "4", UNSAFE),
        ('log.info("{level}", level=dock)', 'log.info("{extra_level}", extra_level=dock)', "4", UNSAFE),
    ],
}


@pytest.mark.parametrize(
    ("dialect", "before", "after", "line", "is_safe"),
    [(dialect, *row) for dialect, rows in FIXES.items() for row in rows],
)
def test_the_fixed_call_logs_what_was_meant(tmp_path, dialect, before, after, line, is_safe):
    broken, repaired = (program(dialect, VARIABLES + call) for call in (before, after))
    assert fixed(tmp_path, broken, WITH_HINTS) == repaired
    assert fixed(tmp_path, broken, WITH_HINTS, unsafe=False) == (repaired if is_safe else broken)
    assert logged(repaired) == [line]
    assert findings(tmp_path, repaired, WITH_HINTS) == []


@pytest.mark.parametrize(
    "body",
    [
        'log.info("%s to %s", 1)',
        'log.info("the balance is %d")',
        'log.info("exit value %1: %s", 1, 2)',
        'ledger = 1\nlog.info("cannot open ledger: %s")',
        'crate = 1\nlog.info("crate %s at dock %d", 4)',
        'try: ...\nexcept OSError as e: log.info("cannot open %s")',
        'try: ...\nexcept OSError as e: log.info("%s failed for %s: %s", 1, 2)',
        'if flag:\n    result = 1\nlog.info("result %(result)s")',
        'for _ in flag:\n    log.info("last %(last)s")\n    last = 1',
        'tmp = 1\ndel tmp\nlog.info("tmp %(tmp)s")',
        'try: ...\nexcept OSError as e: ...\nlog.info("failed: {e}")',
        'src = dst = 1\nlog.info("%(dst)s %(src)s", src, dst)',
        'log.info("%s" if flag else "%s, dock %s", 1)\ndock = 1',
    ],
)
def test_no_value_is_invented_or_misplaced(tmp_path, body):
    text = program("stdlib", body)
    [finding] = findings(tmp_path, text)
    assert finding.fixes == ()


def test_no_f_string_is_written_for_a_python_without_them(tmp_path):
    text = program("stdlib", VARIABLES + HABIT + 'log.info("at:", dock)')
    assert fixed(tmp_path, text, oldest_python=(3, 5)).endswith('log.info("at: %s", dock)')


LAYOUTS = [
    (
        'log.info(\n\t"crate %s dock %s",  # why\n\tcrate,  # which\n\tat=dock,\n)\n',
        'log.info(\n\t"crate %s dock %s",  # why\n\tcrate,  # which\n\tdock,\n)\n',
    ),
    (
        'log.info("crate %s dock %s",\n         crate, at=dock)  # end\n',
        'log.info("crate %s dock %s",\n         crate, dock)  # end\n',
    ),
    ('log.info(\n    "é😀",  # one\n    flush=True,  # two\n)\n', 'log.info(\n    "é😀",  # one\n    # two\n)\n'),
    ('log.info(\n    "a",\n    end="",\n    stacklevel=1)', 'log.info(\n    "a",\n    stacklevel=1)'),
    ('log.info("""a\nb""",\n         flush=True)\n', 'log.info("""a\nb""")\n'),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("before", "after"), LAYOUTS)
def test_layout_comments_and_line_ends_survive(tmp_path, before, after, newline):
    broken, repaired = (program("stdlib", VARIABLES + "\f\n" + call).replace("\n", newline) for call in (before, after))
    assert fixed(tmp_path, broken) == repaired
