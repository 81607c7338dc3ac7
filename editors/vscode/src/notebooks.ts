/** Notebooks, which the server takes as one module while VS Code asks about each cell. */

import * as vscode from "vscode";
import type { LanguageClientOptions, Middleware } from "vscode-languageclient/node";

export const CELL_SCHEME = "vscode-notebook-cell";

/** Not the Interactive window, nor the old side of a diff. */
export const NOTEBOOK_OPTIONS: LanguageClientOptions["notebookDocumentOptions"] = {
  filterCells: ({ notebookType, uri }, cells) =>
    notebookType === "jupyter-notebook" && ["file", "untitled"].includes(uri.scheme) ? cells : [],
};

export const NOTEBOOK_MIDDLEWARE: Middleware = {
  // A cell by itself would be checked without the names of those above it.
  didOpen: (document, next) => (document.uri.scheme === CELL_SCHEME ? Promise.resolve() : next(document)),

  // On save, VS Code asks every cell at once and applies every answer. Each would hold the whole notebook's edits.
  provideCodeActions(document, range, context, token, next) {
    const notebook = context.only && vscode.CodeActionKind.Source.contains(context.only) && notebookOf(document);
    return notebook && document !== leadingCell(notebook) ? [] : next(document, range, context, token);
  },
};

export function notebookOf(cell: vscode.TextDocument): vscode.NotebookDocument | undefined {
  return cell.uri.scheme === CELL_SCHEME
    ? vscode.workspace.notebookDocuments.find((notebook) =>
        notebook.getCells().some(({ document }) => document === cell),
      )
    : undefined;
}

/** The cell that stands for its notebook: the one being edited, or else the first with Python. */
export function leadingCell(notebook: vscode.NotebookDocument): vscode.TextDocument | undefined {
  const cells = notebook.getCells().flatMap(({ document }) => (document.languageId === "python" ? [document] : []));
  return cells.find((cell) => cell === vscode.window.activeTextEditor?.document) ?? cells[0];
}
