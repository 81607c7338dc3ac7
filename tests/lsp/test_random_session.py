"""Seeded sessions of everything at once."""

import random
from collections import Counter

import pytest

from tests.lsp.buffers import AWKWARD, offsets, position_of
from tests.lsp.samples import BOTH, CONFIG, ruff_with
from tests.lsp.wire import Wire, wait_for

PIECES = [*AWKWARD, 'logger.info("%s 😀 %d", 1)\n', "import sys\n", "(", '"', "%s", ", 2", "# ", "def f():\n    "]
REQUESTS = ["hover", "documentHighlight", "inlayHint", "codeAction", "formatting", "rangeFormatting"]
CANCELLED, CONTENT_MODIFIED = -32800, -32801


class Session:
    def __init__(self, wire, root, encoding):
        self.wire, self.root, self.encoding = wire, root, encoding
        self.rng = random.Random(encoding)
        self.uris = [(root / name).as_uri() for name in ("a.py", "b.py", "old/c.py")]
        self.texts, self.versions, self.requests = {}, Counter(), []

    def step(self):
        uri = self.rng.choice(self.uris)
        self.versions[uri] += 1
        if uri not in self.texts:
            self.texts[uri] = BOTH
            self.wire.open(uri, BOTH, self.versions[uri])
            return
        steps = {self.edit: 12, self.ask: 5, self.cancel: 2, self.wait: 1, self.close: 0.3, self.reconfigure: 0.3}
        self.rng.choices(list(steps), list(steps.values()))[0](uri)

    def edit(self, uri):
        changes = []
        for _ in range(self.rng.randint(1, 3)):
            text, new = self.texts[uri], "".join(self.rng.choices(PIECES, k=self.rng.randint(0, 2)))
            start, end, range_ = self._somewhere(text)
            self.texts[uri] = text[:start] + new + text[end:]
            changes.append({"range": range_, "text": new} if self.rng.random() < 0.97 else {"text": self.texts[uri]})
        self.wire.change(uri, self.versions[uri], *changes)

    def ask(self, uri):
        *_, range_ = self._somewhere(self.texts[uri])
        params = {
            "textDocument": {"uri": uri},
            "range": range_,
            "position": range_["start"],
            "context": {"diagnostics": []},
            "options": {"tabSize": 4, "insertSpaces": True},
        }
        self.requests.append(self.wire.request(f"textDocument/{self.rng.choice(REQUESTS)}", params))

    def cancel(self, _):
        self.wire.notify("$/cancelRequest", {"id": self.requests[-1] if self.requests else 0})

    def wait(self, _):
        for request in self.requests[-1:]:
            self.wire.response(request)

    def close(self, uri):
        del self.texts[uri]
        self.wire.close(uri)

    def reconfigure(self, _):
        settings = {"pending": self.rng.choice(["off", "all"]), "inlayHints": True}
        self.wire.notify("workspace/didChangeConfiguration", {"settings": {"lintfront": settings}})
        draft = self.root / "draft"
        draft.write_text(CONFIG.replace('"I"', self.rng.choice(['"I"', '"G"'])))
        draft.replace(self.root / "pyproject.toml")

    def _somewhere(self, text):
        places = offsets(text)
        first = self.rng.randrange(len(places))
        start, end = places[first], places[min(first + self.rng.choice([0, 0, 1, 4]), len(places) - 1)]
        ends = (position_of(text, offset, self.encoding) for offset in (start, end))
        return (
            start,
            end,
            {
                key: {"line": row, "character": column}
                for key, (row, column) in zip(("start", "end"), ends, strict=True)
            },
        )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_the_server_keeps_the_editors_text_and_answers_every_request_once(root, tmp_path_factory, encoding):
    programs = tmp_path_factory.mktemp("bin")
    ruff = ruff_with(programs, ":")
    with Wire() as wire:
        options = {"settings": {"ruff": {"path": ruff}}}
        wire.initialize(root, {"general": {"positionEncodings": [encoding]}}, initializationOptions=options)
        session = Session(wire, root, encoding)
        for _ in range(400):
            session.step()

        for request in session.requests:
            assert wire.response(request).get("error", {}).get("code") in (None, CANCELLED, CONTENT_MODIFIED)
        wire.notify("workspace/didChangeConfiguration", {"settings": {"lintfront": {"pending": "all"}}})
        texts = {text.encode() for text in session.texts.values()}
        assert texts
        wait_for(lambda: texts <= {given_to_ruff.read_bytes() for given_to_ruff in programs.glob("input.*")})
        wire.call("shutdown")

    answered = Counter(message["id"] for message in wire.history if "method" not in message)
    assert set(answered.values()) == {1}
    shown = [message["params"] for message in wire.history if message.get("method") == "window/showMessage"]
    assert [each for each in shown if "c.py was not formatted" not in each["message"]] == []
    published = [message["params"] for message in wire.history if "diagnostics" in message.get("params", {})]
    for uri in session.uris:
        versions = [sent["version"] for sent in published if sent["uri"] == uri and "version" in sent]
        assert versions == sorted(versions)
