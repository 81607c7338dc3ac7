/** The user's settings, with each program's path resolved and held to workspace trust. */

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import which from "which";

export const SECTION = "lintfront";

type Folder = vscode.WorkspaceFolder | undefined;

export interface FolderSettings {
  ruff: { enable: boolean; path: string | null; fallback: boolean; extendSelect: string[] };
  interpreter: string | null;
  pending: string | null;
  unfixable: string[];
  hooksOnSave: string[];
  inlayHints: boolean;
  checkWorkspaceOnStart: boolean;
  logLevel: string;
}

export interface Settings {
  enable: boolean;
  path: string | null;
  trace: boolean;
  /** In the order of the workspace's folders. A window without one has the user's settings here. */
  folders: FolderSettings[];
}

export async function readSettings(selectedInterpreter: (folder: Folder) => Promise<string | null>): Promise<Settings> {
  const config = vscode.workspace.getConfiguration(SECTION);
  const folders = vscode.workspace.workspaceFolders?.length ? vscode.workspace.workspaceFolders : [undefined];
  return {
    enable: config.get("enable", true),
    path: program(config.get("path"), folders[0]),
    trace: config.get<string>("trace.server", "off") !== "off",
    folders: await Promise.all(folders.map(async (folder) => readFolder(folder, await selectedInterpreter(folder)))),
  };
}

/** A file outside the workspace goes by the first folder. */
export function settingsAt({ folders }: Settings, uri?: string): FolderSettings | undefined {
  const folder = uri ? vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(uri)) : undefined;
  return folders[folder?.index ?? 0];
}

function readFolder(folder: Folder, selectedInterpreter: string | null): FolderSettings {
  const config = vscode.workspace.getConfiguration(SECTION, folder);
  return {
    ruff: {
      enable: config.get("ruff.enable", true),
      path: program(config.get("ruff.path"), folder),
      fallback: config.get("ruff.fallback", false),
      extendSelect: config.get("ruff.extendSelect", []),
    },
    interpreter: program(config.get("interpreter"), folder) ?? selectedInterpreter,
    pending: config.get("pending", null),
    unfixable: config.get("unfixable", []),
    hooksOnSave: config.get("hooksOnSave", []),
    inlayHints: config.get("inlayHints", false),
    checkWorkspaceOnStart: config.get("checkWorkspaceOnStart", false),
    logLevel: config.get("logLevel", "warning"),
  };
}

/** One value may serve the whole window, so a program that the folder lacks is looked for in the first folder. */
function program(setting: string | null | undefined, folder: Folder): string | null {
  if (!setting) {
    return null;
  }
  const [own, first] = [
    resolveProgram(setting, folder),
    resolveProgram(setting, vscode.workspace.workspaceFolders?.[0]),
  ];
  const resolved = existsSync(own) || !existsSync(first) ? own : first;
  return mayRun(resolved) ? resolved : null;
}

/** VS Code drops an untrusted workspace's own settings, but a user setting or PATH can point into it too. */
export function mayRun(program: string): boolean {
  return vscode.workspace.isTrusted || !vscode.workspace.getWorkspaceFolder(vscode.Uri.file(program));
}

/** A bare name is looked up on PATH, and a relative path starts at the workspace folder. */
function resolveProgram(setting: string, folder: Folder): string {
  const expanded = expandVariables(setting, folder);
  if (path.basename(expanded) === expanded) {
    return which.sync(expanded, { nothrow: true }) ?? expanded;
  }
  return path.resolve(folder?.uri.fsPath ?? homedir(), expanded);
}

function expandVariables(setting: string, folder: Folder): string {
  return setting
    .replace(/^~(?=[/\\])/, "${userHome}")
    .replace(
      /\$\{(\w+)(?::([^}]+))?\}/g,
      (written, name: string, argument?: string) => variable(folder, name, argument) ?? written,
    );
}

function variable(folder: Folder, name: string, argument?: string): string | undefined {
  switch (name) {
    case "workspaceFolder":
      return (argument ? vscode.workspace.workspaceFolders?.find((each) => each.name === argument) : folder)?.uri
        .fsPath;
    case "userHome":
      return homedir();
    case "env":
      return argument && process.env[argument];
    default:
      return undefined;
  }
}
