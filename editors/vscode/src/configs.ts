/** The project's config files, which a migration edits and ruff reads from disk. */

import * as vscode from "vscode";
import {
  CodeActionRequest,
  DidChangeTextDocumentNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  type LanguageClient,
  type Middleware,
  type StaticFeature,
  TextDocumentEdit,
  TextDocumentSyncKind,
  type WorkspaceEdit,
} from "vscode-languageclient/node";
import { notebookOf } from "./notebooks";
import { plain } from "./text";

const SHARED = {
  scheme: "file",
  pattern:
    "**/{pyproject.toml,ruff.toml,.ruff.toml,lintfront.toml,prek.toml,.pre-commit-config.yaml,.pre-commit-config.yml}",
};

/** Shares their text and offers their fixes. In the client's own selector, they would get us as a formatter too. */
export function configSharing(client: LanguageClient): StaticFeature {
  const registration = {
    id: "lintfront.configs",
    registerOptions: {
      documentSelector: [SHARED],
      syncKind: TextDocumentSyncKind.Incremental as TextDocumentSyncKind,
      resolveProvider: true,
    },
  };
  return {
    initialize() {
      client.getFeature(DidOpenTextDocumentNotification.method).register(registration);
      client.getFeature(DidChangeTextDocumentNotification.method).register(registration);
      client.getFeature(DidCloseTextDocumentNotification.method).register(registration);
      client.getFeature(CodeActionRequest.method).register(registration);
    },
    fillClientCapabilities: () => undefined,
    getState: () => ({ kind: "static" }),
    clear: () => undefined,
  };
}

/** An edit that reaches a config is a migration, and takes effect only once it is saved. */
export const applyAndSave: NonNullable<Middleware["workspace"]>["handleApplyEdit"] = async (params, next) => {
  const unseen = editedDocuments(params.edit).find(
    (document) => document.isDirty && !vscode.languages.match([SHARED, "python"], document),
  );
  if (unseen) {
    const failureReason = `Save ${vscode.workspace.asRelativePath(unseen.uri)} first: Lintfront has to edit it.`;
    void vscode.window.showErrorMessage(plain(failureReason));
    return { applied: false, failureReason };
  }
  // As a refactoring, VS Code would save the files itself, in no order.
  const result = await next({ ...params, metadata: undefined }, new vscode.CancellationTokenSource().token);
  const edited = editedDocuments(params.edit);
  if ("applied" in result && result.applied && edited.some(isConfig)) {
    // The config goes last, so that a file is never under ruff before it has been fixed.
    if (await saveAll(edited.filter((document) => !isConfig(document)))) {
      await saveAll(edited.filter(isConfig));
    }
  }
  return result;
};

function editedDocuments({ changes = {}, documentChanges = [] }: WorkspaceEdit): vscode.TextDocument[] {
  const versioned = documentChanges.filter((change) => TextDocumentEdit.is(change));
  const uris = [...Object.keys(changes), ...versioned.map((change) => change.textDocument.uri)];
  const edited = new Set(uris.map((uri) => vscode.Uri.parse(uri).toString()));
  return vscode.workspace.textDocuments.filter((document) => edited.has(document.uri.toString()));
}

function isConfig({ uri }: vscode.TextDocument): boolean {
  return /\.(toml|ya?ml)$/.test(uri.path);
}

/** The server looks at the disk afterwards, and says what is missing. */
async function saveAll(documents: vscode.TextDocument[]): Promise<boolean> {
  const files = [...new Set(documents.map((document) => notebookOf(document) ?? document))];
  await Promise.allSettled(files.map((file) => file.save()));
  return files.every((file) => !file.isDirty);
}
