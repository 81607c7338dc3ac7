import pytest

from tests.marked import assert_as_marked, findings, program

STDLIB = """
    LIMIT = "%s of %s"
    def work(depot, name: str, count: int, rest, flag):
        log.info("%s %s", 1)  # LF001
        log.info("%*d", 1)  # LF001
        log.info("%s is 100% done", depot)  # LF001
        log.info("%s %s" "%s", *(1, 2))  # LF001
        log.info(LIMIT, 1)  # LF001
        log.log(10, "%s %s", 1)  # LF001
        log.info("%s" if flag else "%s %s", 1)  # LF001
        log.info("%s %s" % (1,))  # LF001
        log.exception()  # LF001
        log.info("%s %s", 1, *rest)
        log.info("a", 1)  # LF002
        log.info("%s", 1, 2, *rest)  # LF002
        log.info("a", {"k": 1})  # LF002
        log.info(f"a {depot}", 1)  # LF002
        log.info("a:" % depot)  # LF002
        log.info(_("a"), 1)  # LF002
        log.info(("%s",), 1)
        log.info(f"{rest.message}", 1)
        log.info(depot + " more", 1)
        log.info("%d%", 1)  # LF003
        log.info("%lld", 1)  # LF003
        log.info("%(a", {"a": 1})  # LF003
        log.info("%ld %5.2f %c %%", 1, 2, "x")
        log.info("%d", name)  # LF004
        log.info("%x", 1.5)  # LF004
        log.info("%(a)d", {"a": "x"})  # LF004
        log.log("a %s", 1)  # LF004
        log.info("%d %d", 1.5, depot)
        log.info("%(a)s", {"b": 1})  # LF005
        log.info("%(a)s", count)  # LF005
        log.info("%(a)s %s", {"a": 1})  # LF005
        log.info("%s %(a)s", {"a": 1})
        log.info("%(a)s", depot)
        log.info("{}", 1)  # LF006
        log.info("{depot}", depot=1)  # LF006
        log.info("got {} from %s", 1)
        log.info("cannot open %s")  # LF007
        log.info(msg="took %dms")  # LF007
        log.info("at {depot}")  # LF008
        log.info("at {depot.name!r} %s", 1)  # LF008
        log.Error("a")  # LF009
        log("a")  # LF009
        logging.INFO("a")  # LF009
        log.info("a", flush=True)  # LF010
        log.info("a", extra={"module": 1})  # LF010
        log.info("a", exc_info=True, stacklevel=2, **rest)
"""
SLIPS = """
    def work(node, rest, count: int):
        log.info("pier %(pier) for boats", rest)  # LF003
        log.info("crew of %s(boat)s", rest)  # LF003
        log.info("%(depth) d metres, %(took) dms, %(name) -8s", rest)
        log.info("%s(s) docked, see %s(name)", 1, 2)
        log.info("%s for (name)", {"name": 1})
        log.info("%(uuid)s", node.uuid)  # LF005
        log.info("%(rest)s", rest)
        log.info("%f", datetime.timedelta(1))  # LF004
        log.info("%d", Plain())  # LF004
        log.info("%d", Counted())
        log.info("DELETE failed for %s")  # LF007
        log.info("error formatting %s")  # LF007
        log.info("cannot parse the JSON in {}")  # LF007
        log.info("starting with options={}"); log.info("the reply should have one '%s' in it")
        query = "update " + depot + " set weight = %s"
        log.info(f"refused {query}"); log.info("refused %s" % query); log.info("refused " + query)
        log.info("nothing at %s" % query % count); log.info("nothing at %s" % depot % count)
        log.info("nothing at {}".format(depot).format(count)); log.info("at %s" % depot % (1, 2))
        log.info(f"nothing at {depot}:" % count)  # LF002
        line = ("at %s", count)
        log.info(line)  # LF007
        log.info((node, count))
        return rest["rest"]
    def fall_back():
        log.info("no settings, so {} will do")
        return {}
    import datetime
    class Plain: ...
    class Counted:
        def __int__(self): ...
"""
BUILT = """
    def work(depot, name: str, count: int, pair, fmt):
        try: ...
        except OSError as error:
            log.info("failed: " + error)  # LF004
            log.info("%s gave %d" % (depot, error))  # LF004
            log.info(f"{error:s}")  # LF004
            log.info("failed: " + str(error))
        log.info("rows: " + count)  # LF004
        log.info("at " + depot + name)
        log.info(f"{name:.2f}")  # LF004
        log.info(f"{depot:.2f} {count:>{name}} {name!r:>8}")
        log.info("a %s" + " and %s" % (1, 2))  # LF002
        log.info("%s %s" % pair)
        log.info("%s %s" % name)  # LF001
        if depot.exists():
            log.info("%s %s" % depot)  # LF001
        log.info("%(a)s" % {"b": 1})  # LF005
        log.info("%d% done" % count)  # LF001
        log.info("{} {}".format(1))  # LF001
        log.info("rows:".format(count))  # LF002
        log.info("{a} {b}".format(a=1))  # LF005
        log.info("{a} {b}".format(a=1, **pair))
        log.info("{a} }".format(a=1))  # LF003
        log.info("moving " + depot + "/" + name, count)  # LF002
        log.info("moving " + fmt, count)
    def relay(text):
        log.info("moving " + text + ".", 1)
    relay("%s")
"""
MAPPINGS = """
    class Till:
        @property
        def context(self):
            return {"module": 1}
        def work(self, body: bytes, rest, key):
            details = {"a": 1}
            log.info("%(a)s", details)
            log.info("%(a)s %(b)s", details)  # LF005
            grown = {"a": 1}
            grown["b"] = 2
            log.info("%(a)s %(b)s", grown)
            log.info("%(a)s %(c)s", grown)  # LF005
            lent, merged, keyed = {"a": 1}, {"a": 1}, {"a": 1}
            rest.fill(lent); merged.update(rest); keyed[key] = 1
            log.info("%(b)s", lent); log.info("%(b)s", merged); log.info("%(b)s", keyed)
            log.info("%(b)s", {**rest, "a": 1})
            log.info("%(b)s", self.context)  # LF005
            log.info("a", extra=self.context)  # LF010
            log.info("a", extra={**rest, "name": 1})  # LF010
            named = dict(rest)
            named["args"] = 1
            log.info("a", extra=named)  # LF010
            updated = {"a": 1}
            updated.update({"b": 1}, module=1)
            log.info("%(b)s", updated)
            log.info("a", extra=updated)  # LF010
            log.info("a", extra=rest | {"name": 1})  # LF010
            log.info("%(b)s", rest | {"a": 1})
            cleaned = {"name": 1}
            cleaned["label"] = cleaned.pop("name")
            log.info("a", extra=cleaned)
            log.info("a", extra=body)  # LF010
            log.info("a", extra={"till", "four"})  # LF010
            log.info("a", extra=None); log.info("a", extra=[]); log.info("a", extra={"taskName": 1})
    def basics():
        return {"a": 1}
    def more():
        fields = basics()
        fields["b"] = 2
        return fields
    class Base:
        def __init__(self):
            self.kept = basics()
        @property
        def context(self):
            return {"a": 1}
        def work(self):
            log.info("%(b)s", basics())  # LF005
            log.info("%(b)s", more()); log.info("%(b)s", self.kept); log.info("%(b)s", self.context)
            first = second = {"a": 1}
            second["b"] = 2
            log.info("%(b)s", first)
    class Heir(Base):
        @property
        def context(self):
            return {"b": 1}
"""
TWICE = """
    def work(host, text, prefix, count: int, *rest):
        log.info("<%s> " + text, host)  # LF011
        log.info("<%s> " + text.strip(), host)  # LF011
        log.info("<%s> " + text, host, *rest)
        escaped, margin = text.replace("%", "%%"), " " * count
        log.info("<%s> " + escaped, host); log.info("<%s>" + margin, host)
        log.info(prefix + " at %s", host)
        log.info(f"{count} at %s", host)
        try: ...
        except OSError as error:
            log.info(f"{error} at %s", host)  # LF011
            log.info(f"{error} at {host}", stacklevel=1)
            log.info(str(error), host)  # LF002
            log.info(str(error), stacklevel=1); log.info(str(prefix), host)
"""
SPACES = """
    def work(n, clause):
        log.info("could not"  # LF401
                 "connect")
        log.info("gave up after %s"  # LF401
                 "tries", n)
        log.info("it is gone." +  # LF401
                 "Try again")
        log.info("the pier is closed for today,"  # LF401
                 "please come back later")
        log.info(f"no host, {n},"
                 f"{n} left")
        log.info("could not connect,"
                 "will try again")
        log.info("could not connect"
                 "(the pier is shut)")
        log.info("could not" "connect")
        log.info("could not "
                 "connect")
        log.info("see https://example.org/a"
                 "b for more")
        log.info("set the option app.long"
                 "_name")
        log.info("set the option app.main."
                 "retries to 1")
        log.info("the image is %("
                 "id)s", n)
        log.info("set the option app."
                 f"{n}.retries")
        log.info("it is retry"
                 "ing now")
        log.info("the digest is 0123456789abcdef0123"
                 "456789abcdef01234567")
        log.info("the clause is the next cla"
                 "use here")
        log.info("a row of %-9s"
                 "%-9s", n, n)
        log.info(f"a row of {n:<9}"
                 f"{n} and more{os.linesep}"
                 f"below {' ' * n}"
                 "indented \\033[0m"
                 "and plain")
        log.info("it calls %s"
                 "(%s)", n, n)
        log.info("it took %d"
                 "ms", n)
        log.info("with a=%s,b=%s,"
                 "c=%s", n, n, n)
        log.info("the name '"
                 "%s' is taken", n)
        log.info("无法 连接"
                 "服务器")
        remark = " again" if n else ""
        log.info("it failed"
                 f"{remark}")
"""
VALUES = """
    import traceback
    def work(type, n):
        log.info(f"order {id}")  # LF402
        log.info("%s is no %s", type, int)
        log.info("%(a)s, then %(a)s", {"a": 1})
        log.info("%(a)s to %(a)s", dict(a=1, b=2))  # LF402
        log.info("%(a)s to %(a)s" % {"a": 1, "b": 2})  # LF402
        log.info("{a} to {a}".format(a=1, b=2))  # LF402
        log.info("{a} to {a}".format(a=1, b=2, **n))
        log.info("order %(id)s" % {"id": id})  # LF402
        try: ...
        except Exception:
            log.info("failed: %s", Exception)  # LF402
            log.info("failed: %s", traceback.format_exc)  # LF402
            log.info("failed: %s", traceback.print_exc())  # LF402
            log.info(traceback.print_exc())  # LF402
"""
PROSE = r"""
    def work(id, HOME, n):
        log.info("100% done")
        log.info("dates are %Y-%m-%d or %d/%m")
        log.info("GET /a%20b%2Fc")
        log.info("LIKE '%storm%'")
        log.info("SELECT * FROM t WHERE id = %s")
        log.info("the format must contain %s")
        log.info("route /items/{id}")
        log.info("expands ${HOME}")
        log.info("matches \\d{n}")
        log.info('got {"ok": true}')
        log.info("returning {}")
        log.info("{unknown} is left for the mailer")
        log.info("use {id} as the placeholder")
        log.info(f"literal {{id}}")
        log.info("at {id}", extra={"id": id})
"""
CHANGING = """
    TEXT = "%s"
    def widen():
        global TEXT
        TEXT = "%s %s"
    def work(limit: str, other: str, flag):
        log.info(TEXT, 1, 2)
        line = "%s"
        line += " %s"
        log.info(line, 1, 2)
        limit = int(limit)
        log.info("%d", limit)
        if isinstance(other, int):
            log.info("%d", other)
        last = None
        for item in range(3):
            if item:
                log.info("%d", last)
            last = item
        fields = {}
        fields["a"] = 1
        log.info("%(a)s", fields)
    class Base:
        LINE = "%s"
        def run(self):
            log.info(self.LINE, 1, 2)
    class Child(Base):
        LINE = "%s %s"
    if hasattr(log, "trace"):
        log.trace("a")
    with pytest.raises(TypeError):
        log.info("a", flush=True)
    def test_a_bad_call_is_reported(self, capsys):
        log.info("a", 1)
        self.assertLogged("not all arguments converted")
        log.info("%s %s", 1)
        assert "--- Logging error ---" in capsys.readouterr().err
        log.info("b", 1)  # LF002
        assert "Logging error" not in capsys.readouterr().err
        self.assertLogged("b")
"""
LOGURU = """
    def work(depot, error):
        log.info("{} {}", 1)  # LF001
        log.info("{}", 1, 2)  # LF002
        log.info("{} }", 1)  # LF003
        log.info("{0} {}", 1, 2)  # LF003
        log.info('{"a": 1} {}', 1)  # LF003
        log.info("{:d}", "x")  # LF004
        log.bind(a=1).info("{a}", b=1)  # LF005
        log.opt(depth=1).info("%s", 1)  # LF006
        log.info("at {}")  # LF007
        log.info("at port={}")  # LF007
        log.info("pass options={} to turn it off")
        log.info("at {depot}")  # LF008
        log.warn("a")  # LF009
        log.addHandler(Handler())  # LF009
        log.speak("a")  # LF009
        log.speak(Speech("a"))
        log.error(f"a {error}", exc_info=True)  # LF010
        log.info("{0} {0.real} {a:>{0}} 100%", 1, a=2, spare=3)
        log.info("{} rows" if depot else "none", 1)
        log.opt(lazy=True).info("{:d}", lambda: 1)
        log.opt(record=True).info("{record[level]}")
        log.opt(colors=True).info("usage: bake <loaf>")  # LF003
        log.opt(colors=True).info("<fg #fa0>{}</> <{}>", 1, 2)
        log.info("usage: bake <loaf>")
    def refuse(faults: list[dict], names: list[str], error: OSError, crate):
        log.info(f"refused: {faults}", crate=crate)  # LF011
        log.info(f"refused: {error!r}", crate=crate)  # LF011
        log.info(f"refused: {crate.json()}", crate=crate)  # LF011
    def index(path, shelf):
        log.info(f"indexing {path}", attempt=1)  # LF011
        log.info(f"indexing {shelf}", attempt=1)
    index("notes/{draft}.md", "top")
        log.info(f"refused: {names} {crate}", crate=crate)
        log.bind(crate=crate).info(f"refused: {faults}")
"""
STRUCTLOG = """
    log.info("a", 1)  # LF002
    log.bind(a=1).info("%s %s", 1)  # LF001
    log.info("a", event="b")  # LF010
    log.info("a %s", 1, anything=2)
    log.msg("a")
"""
TWISTED = """
    log.info("{a}", b=1)  # LF005
    log.error("{log_failure}")  # LF005
    log.info("{}", 1)  # LF006
    log.info("a", 1)  # LF002
    log.warning("a")  # LF009
    log.failure("{log_failure.value} {a.b()} {log_namespace}", None, a=1)
"""


@pytest.mark.parametrize(
    ("dialect", "body"),
    [
        pytest.param("stdlib", STDLIB, id="stdlib"),
        pytest.param("stdlib", PROSE, id="prose"),
        pytest.param("stdlib", CHANGING, id="values that change"),
        pytest.param("stdlib", SLIPS, id="slips"),
        pytest.param("stdlib", BUILT, id="messages that are built first"),
        pytest.param("stdlib", MAPPINGS, id="mappings"),
        pytest.param("stdlib", TWICE, id="formatted twice"),
        pytest.param("stdlib", SPACES, id="spaces"),
        pytest.param("stdlib", VALUES, id="wrong values"),
        pytest.param("loguru", LOGURU, id="loguru"),
        pytest.param("structlog", STRUCTLOG, id="structlog"),
        pytest.param("twisted", TWISTED, id="twisted"),
    ],
)
def test_rules(tmp_path, dialect, body):
    assert_as_marked(tmp_path, program(dialect, body))


def test_an_imported_constant_counts_unless_it_is_rebound(tmp_path):
    files = {
        "texts.py": 'FIXED = "%s"\nPATCHED = "%s"',
        "plugin.py": 'import texts\ntexts.PATCHED = "%s %s"',
        "main.py": program(
            "stdlib", "import texts\nlog.info(texts.FIXED, 1, 2)  # LF002\nlog.info(texts.PATCHED, 1, 2)"
        ),
    }
    assert_as_marked(tmp_path, files)


@pytest.mark.parametrize(
    ("call", "at_fault"),
    [
        (r'log.info("é😀\t%s \x25d", 1)', r"\x25d"),
        ('log.info("a", first, second)', "first, second"),
        ('log.info("%s" "%v", 1, 2)', "%v"),
        ('log.info("%s %d", 1, "x")', '"x"'),
        ('log.info("a", end="")', "end"),
        ('log.Info("a")', "Info"),
    ],
)
def test_the_range_is_the_part_at_fault(tmp_path, call, at_fault):
    text = program("stdlib", call)
    [finding] = findings(tmp_path, text)
    assert text[slice(*finding.span)] == at_fault


def test_a_call_can_have_several_findings(tmp_path):
    text = program("stdlib", 'log.info("a", 1, end="")')
    assert [finding.code for finding in findings(tmp_path, text)] == ["LF002", "LF010"]
    assert [finding.code for finding in findings(tmp_path, text, {"LF002"})] == ["LF002"]


def test_an_annotation_counts_unless_a_caller_contradicts_it(tmp_path):
    emitters = """
        def emit(level: str): log.log(level, "a")
        def relay(level: str): log.log(level, "a")
        def shout(level: str): log.log(level, "a")  # LF004
        shout("ERROR")
        def count(rows: str): log.info("%d", rows)
        def weigh(crate: str = None): log.info("%d", crate)  # LF004
    """
    callers = "import functools, main\nfunctools.partial(main.emit, 40)\nmain.count(rows=1)\nmain.weigh('c1')"
    assert_as_marked(tmp_path, {"main.py": program("stdlib", emitters), "callers.py": callers})
