"""Notebooks as Jupyter saves them."""

import json


def markdown(text):
    return {"cell_type": "markdown", "metadata": {}, "source": text.splitlines(keepends=True)}


def notebook(*cells, language="python", **layout):
    """A string is a code cell, which gets an output. `layout` is for `json.dumps`."""
    output = {"output_type": "display_data", "data": {"text/plain": ["é"]}, "metadata": {"scale": 1.5}}
    code = {"cell_type": "code", "execution_count": 1, "metadata": {}, "outputs": [output]}
    listed = [code | {"source": cell.splitlines(keepends=True)} if isinstance(cell, str) else cell for cell in cells]
    document = {"cells": listed, "metadata": {"language_info": {"name": language}}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(document, **(layout or {"indent": 1, "ensure_ascii": False})) + "\n"
