import ast
import sysconfig
from pathlib import Path

from lintfront.semantics.project.import_graph import imported_names


def test_every_import_that_python_sees_is_picked():
    texts = [path.read_text("utf-8") for path in sorted(Path(sysconfig.get_path("stdlib"), "asyncio").glob("*.py"))]
    texts += ["from . import (a,  # (b)\n c as d)\nfrom..e \\\n import f; import g.h as i, \\\r\n j\nfrom k import*\n"]
    for text in texts:
        expected = set()
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.ImportFrom):
                prefix = "." * node.level + (f"{node.module}." if node.module else "")
                expected.update(prefix + each.name for each in node.names)
            elif isinstance(node, ast.Import):
                expected.update(each.name for each in node.names)
        assert expected <= imported_names(text)
