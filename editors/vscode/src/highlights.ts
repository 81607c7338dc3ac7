/** Highlights for a placeholder such as `{}`. VS Code asks for them by itself only while the cursor is on a word. */

import * as vscode from "vscode";
import { DocumentHighlightRequest, type LanguageClient } from "vscode-languageclient/node";
import { DOCUMENTS } from "./client";

export function placeholderHighlights(running: () => LanguageClient | undefined): vscode.Disposable {
  const style = vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor("editor.wordHighlightTextBackground"),
  });
  let asking = new vscode.CancellationTokenSource();
  const listener = vscode.window.onDidChangeTextEditorSelection(async ({ textEditor: editor }) => {
    asking.cancel();
    const { token } = (asking = new vscode.CancellationTokenSource());
    const { document, selection } = editor;
    const provider = running()?.getFeature(DocumentHighlightRequest.method).getProvider(document);
    const found =
      provider && isWanted(editor) ? await provider.provideDocumentHighlights(document, selection.active, token) : [];
    if (!token.isCancellationRequested) {
      editor.setDecorations(style, found?.map(({ range }) => range) ?? []);
    }
  });
  return vscode.Disposable.from(style, listener);
}

function isWanted({ document, selection }: vscode.TextEditor): boolean {
  return (
    selection.isEmpty &&
    vscode.languages.match(DOCUMENTS, document) > 0 &&
    vscode.workspace.getConfiguration("editor", document).get("occurrencesHighlight") !== "off" &&
    /[{%]/.test(document.lineAt(selection.active).text) &&
    !document.getWordRangeAtPosition(selection.active)
  );
}
