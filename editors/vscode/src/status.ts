/** The language status item: whether the active file is migrated, and which ruff runs on it. */

import * as vscode from "vscode";
import { DOCUMENTS, type FileStatus } from "./client";
import { notebookOf } from "./notebooks";
import { plain } from "./text";

const SHOW_LOGS = { title: "Show Logs", command: "lintfront.showLogs" };
const MIGRATE = { title: "Migrate This File", command: "lintfront.migrateFile" };
const SHOW_CI = { title: "Show What CI Runs", command: "lintfront.showCi" };

export type ServerState = "starting" | "running" | "stopped" | "disabled";

export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.languages.createLanguageStatusItem("lintfront.status", DOCUMENTS);
  private readonly files = new Map<string, FileStatus>();
  private server: ServerState = "starting";
  private active = vscode.window.activeTextEditor?.document;
  private readonly subscriptions = [
    this.item,
    vscode.window.onDidChangeActiveTextEditor((editor) => {
      // The Output view counts as an editor too, while the item still stands for the file.
      if (editor && editor.document.uri.scheme !== "output") {
        this.active = editor.document;
        this.render();
      }
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.files.delete(uri.toString())),
    vscode.workspace.onDidCloseNotebookDocument(({ uri }) => this.files.delete(uri.toString())),
  ];

  constructor() {
    this.item.name = "Lintfront";
    this.render();
  }

  get file(): FileStatus | undefined {
    return this.active && this.files.get((notebookOf(this.active) ?? this.active).uri.toString());
  }

  setServer(state: ServerState): void {
    this.server = state;
    this.files.clear();
    this.render();
  }

  setFile(status: FileStatus): void {
    this.files.set(vscode.Uri.parse(status.uri).toString(), status);
    this.render();
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  private render(): void {
    const { file } = this;
    const { Error, Information } = vscode.LanguageStatusSeverity;
    this.item.text = `Lintfront: ${file ? summary(file) : this.server}`;
    this.item.detail = file?.ruff
      ? plain(`ruff ${file.ruff.version}${file.assumptions?.length ? ", assuming" : ""}`)
      : undefined;
    // The item is one short line that doesn't wrap: anything longer would push the command out of sight.
    this.item.command = file ? { ...nextStep(file), tooltip: explanation(file) } : SHOW_LOGS;
    this.item.busy = this.server === "starting";
    this.item.severity = this.server === "stopped" || file?.lint === "error" ? Error : Information;
  }
}

function summary({ lint, format }: FileStatus): string {
  return lint === format ? lint : `lint ${lint}, format ${format}`;
}

function nextStep(file: FileStatus): vscode.Command {
  if ([file.lint, file.format].includes("pending")) {
    return MIGRATE;
  }
  return file.runs?.length ? SHOW_CI : SHOW_LOGS;
}

function explanation({ reason, ruff, runs = [], assumptions = [] }: FileStatus): string {
  return [reason, ...runs.map((run) => run.description), ...assumptions, ruff?.path].filter(Boolean).join("\n");
}
