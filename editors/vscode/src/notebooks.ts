/** Notebooks, which the server takes as one module while VS Code asks about each cell. */

import * as vscode from "vscode";
import {
  type LanguageClient,
  type LanguageClientOptions,
  type Middleware,
  NotebookDocumentSyncRegistrationType,
} from "vscode-languageclient/node";

export const CELL_SCHEME = "vscode-notebook-cell";
export const APPLY_TO_CELLS = "lintfront.applyToCells";

/** Not the Interactive window, nor the old side of a diff. */
export const NOTEBOOK_OPTIONS: LanguageClientOptions["notebookDocumentOptions"] = {
  filterCells: ({ notebookType, uri }, cells) =>
    notebookType === "jupyter-notebook" && ["file", "untitled"].includes(uri.scheme) ? cells : [],
};

export const NOTEBOOK_MIDDLEWARE: Middleware = {
  // A cell by itself would be checked without the names of those above it.
  didOpen: (document, next) => (document.uri.scheme === CELL_SCHEME ? Promise.resolve() : next(document)),

  // On save, VS Code asks every cell at once, and drops an action whose edit reaches another cell. A fix may need to,
  // so one cell answers for the notebook, with a command.
  async provideCodeActions(document, range, context, token, next) {
    const notebook = context.only && vscode.CodeActionKind.Source.contains(context.only) && notebookOf(document);
    if (!notebook) {
      return next(document, range, context, token);
    }
    const actions = document === leadingCell(notebook) ? await next(document, range, context, token) : [];
    return actions?.map(withEditAsCommand);
  },

  resolveCodeAction: (action, token, next) =>
    action.command?.command === APPLY_TO_CELLS ? action : next(action, token),
};

/** VS Code keeps a notebook open under its old name for as long as anything refers to it, such as a recent edit. */
export function followMovedNotebooks(running: () => LanguageClient | undefined): vscode.Disposable {
  async function share(place: vscode.Uri, exists: boolean): Promise<void> {
    const feature = running()?.getFeature(NotebookDocumentSyncRegistrationType.method);
    for (const notebook of vscode.workspace.notebookDocuments) {
      const isThere = `${notebook.uri.toString()}/`.startsWith(`${place.toString()}/`);
      const provider = isThere
        ? notebook
            .getCells()
            .map((cell) => feature?.getProvider(cell))
            .find(Boolean)
        : undefined;
      if (provider && exists !== Boolean(provider.getSynchronizedCells(notebook))) {
        await (exists
          ? provider.sendDidOpenNotebookDocument(notebook)
          : provider.sendDidCloseNotebookDocument(notebook));
      }
    }
  }
  return vscode.Disposable.from(
    vscode.workspace.onDidDeleteFiles(({ files }) => Promise.all(files.map((uri) => share(uri, false)))),
    vscode.workspace.onDidRenameFiles(({ files }) =>
      Promise.all(files.flatMap(({ oldUri, newUri }) => [share(oldUri, false), share(newUri, true)])),
    ),
  );
}

function withEditAsCommand(action: vscode.CodeAction | vscode.Command): vscode.CodeAction | vscode.Command {
  if (!(action instanceof vscode.CodeAction && action.edit)) {
    return action;
  }
  const command = { title: action.title, command: APPLY_TO_CELLS, arguments: [action.edit] };
  return Object.assign(new vscode.CodeAction(action.title, action.kind), { command });
}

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
