/** The user's settings, with each program's path resolved and held to workspace trust. */

import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import which from "which";

export const SECTION = "lintfront";

export interface ServerSettings {
  ruff: { enable: boolean; path: string | null };
  interpreter: string | null;
  pending: string | null;
  inlayHints: boolean;
  checkWorkspaceOnStart: boolean;
  logLevel: string;
}

export interface Settings {
  enable: boolean;
  path: string | null;
  trace: boolean;
  server: ServerSettings;
}

export function readSettings(selectedInterpreter: string | null): Settings {
  const config = vscode.workspace.getConfiguration(SECTION);
  const program = (key: string) => {
    const value = config.get<string | null>(key);
    const resolved = value ? resolveProgram(value) : null;
    return resolved !== null && mayRun(resolved) ? resolved : null;
  };
  return {
    enable: config.get("enable", true),
    path: program("path"),
    trace: config.get<string>("trace.server", "off") !== "off",
    server: {
      ruff: { enable: config.get("ruff.enable", true), path: program("ruff.path") },
      interpreter: program("interpreter") ?? selectedInterpreter,
      pending: config.get("pending", null),
      inlayHints: config.get("inlayHints", false),
      checkWorkspaceOnStart: config.get("checkWorkspaceOnStart", false),
      logLevel: config.get("logLevel", "warning"),
    },
  };
}

/** VS Code drops an untrusted workspace's own settings, but a user setting or PATH can point into it too. */
export function mayRun(program: string): boolean {
  return vscode.workspace.isTrusted || !vscode.workspace.getWorkspaceFolder(vscode.Uri.file(program));
}

/** A bare name is looked up on PATH, and a relative path starts at the first workspace folder. */
function resolveProgram(setting: string): string {
  const expanded = expandVariables(setting);
  if (path.basename(expanded) === expanded) {
    return which.sync(expanded, { nothrow: true }) ?? expanded;
  }
  return path.resolve(folderPath() ?? homedir(), expanded);
}

function expandVariables(setting: string): string {
  return setting
    .replace(/^~(?=[/\\])/, "${userHome}")
    .replace(
      /\$\{(\w+)(?::([^}]+))?\}/g,
      (written, name: string, argument?: string) => variable(name, argument) ?? written,
    );
}

function variable(name: string, argument?: string): string | undefined {
  switch (name) {
    case "workspaceFolder":
      return folderPath(argument);
    case "userHome":
      return homedir();
    case "env":
      return argument && process.env[argument];
    default:
      return undefined;
  }
}

function folderPath(name?: string): string | undefined {
  return vscode.workspace.workspaceFolders?.find((folder) => name === undefined || folder.name === name)?.uri.fsPath;
}
