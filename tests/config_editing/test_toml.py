from pathlib import Path

import pytest
import tomli

from lintfront.config_editing import toml
from lintfront.text import Source
from lintfront.tools.config_files import look_up
from lintfront.tools.toml_spans import toml_spans

EVERY_FORM = """\
# a = "comment"
top = 1979-05-27 07:32:00  # ] }
"quoted.key" . 'b' = [1.5, [true, "x, ]"], { in = { deep = -inf } }]
text = '''
[not.a.table]
'''
[[runs]]
name = "one"
[runs.env]
a = { b = 1,  # TOML 1.1
}
[[runs]]
name = \"\"\"two"\"\"\"
"""


def source(text):
    return Source(Path("/project/pyproject.toml"), text)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_each_span_holds_its_value(newline):
    file = source(EVERY_FORM.replace("\n", newline))
    values = {key: each.value for key, each in toml_spans(file).items() if key and file[each.name][:3] not in "[[r [ru"}
    assert len(values) == 14
    for key, span in values.items():
        assert tomli.loads(f"a = {file[span]}")["a"] == look_up(tomli.loads(file.text), key)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[t.lint]\nx = 1  # why\n\n# Other\n[u]\n", '[t.lint]\nx = 1  # why\nnew = ["a"]\n\n# Other\n[u]\n'),
        ("[t]\nx = 1\n\n[u]\n", '[t]\nx = 1\n\n[t.lint]\nnew = ["a"]\n\n[u]\n'),
        ("[t]\nlint.x = 1\n", '[t]\nlint.x = 1\nlint.new = ["a"]\n'),
        ("[t]\nlint = { x = 1 }\n", '[t]\nlint = { x = 1, new = ["a"] }\n'),
        ("t = {}\n", 't = { lint.new = ["a"] }\n'),
        ("[t.lint]\nnew = 1  # why\n", '[t.lint]\nnew = ["a"]  # why\n'),
        ("", '[t.lint]\nnew = ["a"]\n'),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_key_is_set_in_the_style_of_its_table(before, after, newline):
    edited = toml.with_value(source(before.replace("\n", newline)), ("t", "lint", "new"), ["a"])
    assert edited.text == after.replace("\n", edited.newline) and (edited.newline == newline or not before)
