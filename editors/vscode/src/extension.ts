/** The entry point: the commands, and the events that restart the server. */

import * as vscode from "vscode";
import { BundledServer } from "./bundled";
import { showCi } from "./ci";
import { DOCUMENTS } from "./client";
import { placeholderHighlights } from "./highlights";
import { APPLY_TO_CELLS, followMovedNotebooks, leadingCell } from "./notebooks";
import { Server } from "./server";
import { SECTION } from "./settings";
import { StatusItem } from "./status";

/** Ours to the server's. The names differ because the client registers the server's as commands too. */
const FILE_COMMANDS = {
  "lintfront.migrateFile": "lintfront.applyMigrateFile",
  "lintfront.migrateBatch": "lintfront.applyMigrateBatch",
  "lintfront.previewFindings": "lintfront.togglePreview",
  "lintfront.makeLazy": "lintfront.applyLazyRewrite",
  "lintfront.installRuff": "lintfront.installPinnedRuff",
};

/** The settings that choose a program or set the client up. A running server takes the others. */
const READ_AT_START = ["enable", "path", "interpreter", "ruff.path", "trace"];

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("Lintfront", { log: true });
  const status = new StatusItem();
  const server = (running = new Server(log, status, new BundledServer(context, log)));
  const { registerCommand } = vscode.commands;

  context.subscriptions.push(
    log,
    status,
    placeholderHighlights(() => server.running),
    followMovedNotebooks(() => server.running),
    ...Object.entries(FILE_COMMANDS).map(([ours, theirs]) => registerCommand(ours, () => onActiveFile(server, theirs))),
    registerCommand("lintfront.fixAll", () => onActiveFile(server, "lintfront.applyFixAll", { byHand: true })),
    registerCommand("lintfront.makeLazyUnsafe", () =>
      onActiveFile(server, "lintfront.applyLazyRewrite", { unsafe: true }),
    ),
    registerCommand("lintfront.runHooks", () => runHooks(server)),
    registerCommand("lintfront.showCi", () => showCi(status.file)),
    registerCommand("lintfront.checkWorkspace", () => checkWorkspace(server)),
    registerCommand(APPLY_TO_CELLS, (edit: vscode.WorkspaceEdit) => vscode.workspace.applyEdit(edit)),
    registerCommand("lintfront.restart", () => server.restart()),
    registerCommand("lintfront.showLogs", () => {
      log.show();
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (READ_AT_START.some((key) => change.affectsConfiguration(`${SECTION}.${key}`))) {
        await server.restart();
      } else if (change.affectsConfiguration(SECTION)) {
        await server.sendSettings();
      }
    }),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.shutDown();
}

async function onActiveFile(server: Server, command: string, options: object = {}): Promise<void> {
  const notebook = vscode.window.activeNotebookEditor?.notebook;
  const document = notebook ? leadingCell(notebook) : vscode.window.activeTextEditor?.document;
  if (document && vscode.languages.match(DOCUMENTS, document)) {
    await server.execute(command, { uri: document.uri.toString(), ...options });
  } else {
    void vscode.window.showInformationMessage("This Lintfront command needs an open Python file.");
  }
}

async function runHooks(server: Server): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  if (document?.isDirty) {
    await document.save();
  }
  await onActiveFile(server, "lintfront.runFileHooks");
}

async function checkWorkspace(server: Server): Promise<void> {
  if (await server.execute("lintfront.runWorkspaceCheck")) {
    server.hasCheckedWorkspace = true;
    await vscode.commands.executeCommand("workbench.panel.markers.view.focus");
  }
}
