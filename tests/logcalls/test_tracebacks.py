"""LF013, which needs a function's callers."""

from tests.marked import assert_as_marked, program

ONE_FILE = """
    import sys
    def compare(got):
        if got:
            log.exception("wrong size")  # LF013
    def report():
        log.exception("only called from a handler")
    def report_indirectly():
        log.error("two calls below a handler", exc_info=True)
    def relay():
        report_indirectly()
    def tidy():
        log.exception("called from a finally")
    def on_failure():
        log.exception("handed to a framework")
    def show(error):
        log.exception("given the exception")
    def inspect():
        log.exception("looks at it: %s", sys.exc_info()[0])
    def verify(size):
        if size > 9:
            log.exception("found by a test of its own")  # LF013
    def unused():
        log.exception("may be called from outside the project")
    def post():
        try:
            int("rye")
        except ValueError:
            report(); relay()
            log.exception("handled")
        else:
            log.exception("nothing was raised")  # LF013
        finally:
            tidy()
        log.error("gave up", exc_info=True)  # LF013
        log.exception("kept", exc_info=OSError())
    class Guard:
        def __exit__(self, *details):
            log.exception("called by `with`")
    compare(1); show(1); inspect(); print(on_failure)
    log.exception("at the top")  # LF013
"""


def test_a_traceback_needs_a_handler_in_the_function_or_above_it(tmp_path):
    assert_as_marked(tmp_path, program("stdlib", ONE_FILE))


FAR_CALLERS = """
    import sys
    def fourth():
        log.exception("far below a handler")
    def third(): fourth()
    def second(): third()
    def first(): second()
    try: ...
    except OSError: first()
    def note():
        log.exception("below `__exit__`")
    class Guard:
        def __exit__(self, *details): self.shut()
        def shut(self): note()
        def __call__(self):
            if self.is_loud: log.exception("its callers don't name it")
    def mail():
        log.exception("below a framework's handler")
    @task_failure.connect
    def notify(sender):
        if sender: log.exception("in a framework's handler")
        mail()
    def record():
        try:
            log.exception("the `try` only guards the logging")
        except Exception: ...
    register(record)
    def peek():
        if sys.exception(): log.exception("asked first")
    def lone():
        log.exception("no handler anywhere above")  # LF013
    def above(): lone(); above()
    def start(): above()
    start()
"""


def test_a_function_that_only_handlers_lead_to_is_left_alone(tmp_path):
    assert_as_marked(tmp_path, program("stdlib", FAR_CALLERS))


def test_callers_in_other_files_count(tmp_path):
    helpers = """
        def handled():
            log.exception("a")
        def renamed():
            log.exception("b")
        def plain():
            log.exception("c")  # LF013
    """
    main = """
        import helpers
        from helpers import plain, renamed as other
        plain(); helpers.handled(); helpers.renamed()
        try: ...
        except OSError:
            helpers.handled(); other()
    """
    assert_as_marked(tmp_path, {"helpers.py": program("stdlib", helpers), "main.py": main})


def test_a_handler_that_calls_a_namesake_is_no_caller(tmp_path):
    body = """
        class Washer:
            def process(self, load):
                log.exception("the drum is empty")  # LF013
            def drain(self):
                log.exception("the pump is stuck")  # LF013
            def rinse(self, load):
                log.exception("a handler may call this")
        class Sink:
            def drain(self): ...
        def retry(dryer):
            try: ...
            except ValueError:
                dryer.process(); Sink().drain(); dryer.rinse([])
        Washer().process([]); Washer().drain()
    """
    assert_as_marked(tmp_path, program("stdlib", body))
