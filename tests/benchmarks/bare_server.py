"""The least that a pygls server can do to publish diagnostics: the peer for start-up time."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

server = LanguageServer("bare", "0")


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def did_open(params):
    opened = params.text_document
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(opened.uri, [], opened.version))


server.start_io()
