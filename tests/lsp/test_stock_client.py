"""pytest-lsp as it comes. It fails on requests that it has no handler for, and misreads actions that have a command."""

import pytest_lsp
from lsprotocol import types

from tests.lsp.editor import eventually
from tests.lsp.samples import SURPLUS
from tests.lsp.wire import SERVER


@pytest_lsp.fixture(config=pytest_lsp.ClientServerConfig(SERVER), params=["visual-studio-code", "neovim", "emacs"])
async def client(request, lsp_client: pytest_lsp.LanguageClient, root):
    capabilities = pytest_lsp.client_capabilities(request.param)
    await lsp_client.initialize_session(types.InitializeParams(capabilities=capabilities, root_uri=root.as_uri()))
    yield
    await lsp_client.shutdown_session()


async def test_the_actions_on_a_logging_call_in_a_pending_file_are_plain_edits(client, root):
    uri = (root / "old/a.py").as_uri()
    text = SURPLUS + 'logger.info(f"in {__name__}")\n'
    client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "python", 1, text)))
    await eventually(lambda: len(client.diagnostics.get(uri, ())) > 1)
    hint, surplus = client.diagnostics[uri]
    assert (hint.code, surplus.code) == ("LF301", "LF002")

    eager = types.Range(types.Position(4, 0), types.Position(4, 0))
    for range_, named, kind in [
        (surplus.range, [surplus], "quickfix"),
        (surplus.range, [], "quickfix"),
        (eager, [], "refactor.rewrite"),
    ]:
        params = types.CodeActionParams(types.TextDocumentIdentifier(uri), range_, types.CodeActionContext(named))
        actions = await client.text_document_code_action_async(params)
        assert {type(action) for action in actions} == {types.CodeAction}
        assert actions[0].kind == kind
        assert actions[0].edit
