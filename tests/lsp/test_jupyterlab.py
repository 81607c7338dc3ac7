"""JupyterLab sends a notebook as one Python text, in a folder of its own."""

import json
import subprocess

import pytest

from tests.lsp.samples import LOGGER
from tests.notebooks import markdown, notebook
from tests.projects import RUFF, Project

pytestmark = pytest.mark.asyncio(loop_scope="session")

CELLS = {
    "import sys\nsys.path\n": None,
    "import os\n\n\nos.sep\nprint(missing)": None,
    "%time x = 1": 'get_ipython().run_line_magic("time", " x = 1")',
    "listing = !ls": 'listing = get_ipython().getoutput("ls")',
    "%%time\nimport re": '# START_CELL_MAGIC("time", "")\nimport re\n# END_CELL_MAGIC',
    "%%bash\necho a\necho b": 'get_ipython().run_cell_magic("bash", "", """echo a\necho b""")',
    "%%prun\nmade = 1\nimport csv": 'get_ipython().run_cell_magic("prun", "", """made = 1\nimport csv""")',
    "print(made, listing)": None,
}
"""Each cell, and how JupyterLab rewrites it."""


def virtual(*cells):
    return "\n\n\n".join(cells) + "\n"


async def test_the_findings_are_those_of_ruff_on_the_notebook_under_its_own_config(editor, root):
    config = 'line-length = 40\nlint.select = ["F", "B018", "E303", "E402", "E501"]\npreview = true\n'
    files = {"study/ruff.toml": config, "study/a.ipynb": notebook(markdown("# Title"), *CELLS)}
    Project(root, {**files, ".gitignore": ".virtual_documents\n"})
    ruffs = subprocess.run([RUFF, "check", "--no-cache", "--output-format=json", root / "study"], capture_output=True)
    text = virtual("", *(rewritten or cell for cell, rewritten in CELLS.items()))
    buffer = editor.open(root / ".virtual_documents/study/a.ipynb", text)
    await buffer.shows(*(found["code"] for found in json.loads(ruffs.stdout)))
    underlined = [buffer[found.range] for found in buffer.publications[-1].diagnostics]
    assert underlined == ["os.sep", "missing", "re", "import csv", "csv"]


async def test_unsaved_cells_are_told_apart_and_a_fix_lands_in_the_right_one(editor, root):
    Project(root, {"ruff.toml": 'lint.select = ["F", "B018", "E402"]\n'})
    cells = [LOGGER, "import os\nos.sep", 'text = """a\n\n\nb"""', 'logger.info("größe 🙂:", 3)']
    buffer = editor.open(root / ".virtual_documents/new.ipynb", virtual(*cells))
    await buffer.fix((await buffer.shows("LF002"))["LF002"])
    assert buffer.text == virtual(*cells).replace(':"', ': %s"')
