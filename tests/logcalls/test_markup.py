import loguru
from hypothesis import given
from hypothesis import strategies as st

from lintfront.logcalls import markup

NAMES = st.sampled_from(
    [*sorted(markup.TAGS), "", "gren", "Red", "fg red", "bg RED", "fg 255", "fg 256", "bg #fa0", "fg #fa", "fg 1,2,3"]
)
PARTS = NAMES.map("<{}>".format) | NAMES.map("</{}>".format) | st.sampled_from(["</>", "</>", "a", " ", "\\", "<", ">"])


@given(st.lists(PARTS, max_size=5).map("".join))
def test_tags_are_refused_exactly_where_loguru_refuses_them(text):
    loguru.logger.configure(handlers=[{"sink": lambda line: None}])
    try:
        loguru.logger.opt(colors=True).info(text)
    except ValueError:
        assert markup.first_error(text)
    else:
        assert markup.first_error(text) is None
