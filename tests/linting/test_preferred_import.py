import pytest

from tests.marked import findings, fixed

OPTIONS = {"preferred_imports": {"re": "regex", "xml.etree": "defusedxml"}}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("import re", "import regex as re"),
        ("import os, re as r  # why", "import os, regex as r  # why"),
        ("def f():\n    from re import (compile, sub as s)", "def f():\n    from regex import (compile, sub as s)"),
        ("from re import *", "from regex import *"),
        ("import xml.etree.ElementTree as ET", "import defusedxml.ElementTree as ET"),
        ("from xml import etree", "import defusedxml as etree"),
    ],
)
def test_the_fix_keeps_the_bound_name(tmp_path, before, after):
    assert fixed(tmp_path, before, {"LF201"}, unsafe=False, **OPTIONS) == after


def test_an_import_that_binds_the_package_has_no_fix(tmp_path):
    [finding] = findings(tmp_path, "import xml.etree", {"LF201"}, **OPTIONS)
    assert finding.fixes == ()


def test_lookalikes_are_left_alone(tmp_path):
    text = "import regex as re, requests, a.re\nfrom . import re\nfrom .re import x\nfrom a import re\n'import re'\n"
    assert findings(tmp_path, text, {"LF201"}, **OPTIONS) == []
