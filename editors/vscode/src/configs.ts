/** The project's files that aren't Python: configs, which a migration edits, and Markdown, which ruff formats. */

import * as vscode from "vscode";
import {
  CodeActionRequest,
  DidChangeTextDocumentNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  DocumentFormattingRequest,
  type LanguageClient,
  type Middleware,
  RequestType,
  type StaticFeature,
  TextDocumentEdit,
  TextDocumentSyncKind,
  type WorkspaceEdit,
} from "vscode-languageclient/node";
import { plain } from "./text";

const SHARED = {
  scheme: "file",
  pattern:
    "**/{pyproject.toml,ruff.toml,.ruff.toml,lintfront.toml,prek.toml,.pre-commit-config.yaml,.pre-commit-config.yml}",
};

const MARKDOWN = { scheme: "file", language: "markdown", pattern: "**/*.md" };

/** Each kind gets only what it has a use for. In the client's own selector, a config would get us as a formatter. */
export function otherDocuments(client: LanguageClient): StaticFeature {
  const of = (...documentSelector: (typeof SHARED)[]) => ({
    id: "lintfront.otherDocuments",
    registerOptions: {
      documentSelector,
      syncKind: TextDocumentSyncKind.Incremental as TextDocumentSyncKind,
      resolveProvider: true,
    },
  });
  return {
    initialize() {
      client.getFeature(DidOpenTextDocumentNotification.method).register(of(SHARED, MARKDOWN));
      client.getFeature(DidChangeTextDocumentNotification.method).register(of(SHARED, MARKDOWN));
      client.getFeature(DidCloseTextDocumentNotification.method).register(of(SHARED, MARKDOWN));
      client.getFeature(CodeActionRequest.method).register(of(SHARED));
      client.getFeature(DocumentFormattingRequest.method).register(of(MARKDOWN));
    },
    fillClientCapabilities: () => undefined,
    getState: () => ({ kind: "static" }),
    clear: () => undefined,
  };
}

/** The version of each document after the server's last edit, which the server can therefore undo. */
const editedTo = new WeakMap<vscode.TextDocument, number>();

/** The server plans from the disk for a file whose text we don't share with it. */
export const applyIfSeen: NonNullable<Middleware["workspace"]>["handleApplyEdit"] = async (params, next) => {
  const unseen = editedDocuments(params.edit).find(
    (document) =>
      document.isDirty &&
      editedTo.get(document) !== document.version &&
      !vscode.languages.match([SHARED, MARKDOWN, "python"], document),
  );
  if (unseen) {
    const failureReason = `Save ${vscode.workspace.asRelativePath(unseen.uri)} first: Lintfront has to edit it.`;
    void vscode.window.showErrorMessage(plain(failureReason));
    return { applied: false, failureReason };
  }
  // As a refactoring, VS Code would save the files itself, in no order.
  const result = await next({ ...params, metadata: undefined }, new vscode.CancellationTokenSource().token);
  if ("applied" in result && result.applied) {
    editedDocuments(params.edit).forEach((document) => editedTo.set(document, document.version));
  }
  return result;
};

function editedDocuments({ changes = {}, documentChanges = [] }: WorkspaceEdit): vscode.TextDocument[] {
  const versioned = documentChanges.filter((change) => TextDocumentEdit.is(change));
  const uris = [...Object.keys(changes), ...versioned.map((change) => change.textDocument.uri)];
  const edited = new Set(uris.map((uri) => vscode.Uri.parse(uri).toString()));
  return vscode.workspace.textDocuments.filter((document) => edited.has(document.uri.toString()));
}

export const SAVE = new RequestType<{ uris: string[] }, null, never>("lintfront/save");

/** The server looks at the disk afterwards, and undoes what could not be saved whole. */
export async function save({ uris }: { uris: string[] }): Promise<null> {
  const wanted = new Set(uris.map((uri) => vscode.Uri.parse(uri).toString()));
  const { notebookDocuments, textDocuments } = vscode.workspace;
  const files = [...notebookDocuments, ...textDocuments].filter(({ uri }) => wanted.has(uri.toString()));
  await Promise.allSettled(files.map((file) => file.save()));
  return null;
}
