/** The language client, and Lintfront's additions to the protocol. */

import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import * as vscode from "vscode";
import {
  LanguageClient,
  NotificationType,
  RevealOutputChannelOn,
  type StaticFeature,
} from "vscode-languageclient/node";
import { applyAndSave, configSharing } from "./configs";
import { SECTION, type Settings } from "./settings";

export const DOCUMENTS = [
  { language: "python", scheme: "file" },
  { language: "python", scheme: "untitled" },
];

type FileState = "migrated" | "pending" | "ignored";

export interface FileStatus {
  uri: string;
  lint: FileState;
  format: FileState;
  reason: string;
  ruff: { path: string; version: string } | null;
}

export const STATUS = new NotificationType<FileStatus>("lintfront/status");

const OWN_CAPABILITIES: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { lintfrontStatus: true, lintfrontSavesMigrations: true };
  },
  getState: () => ({ kind: "static" }),
  initialize: () => undefined,
  clear: () => undefined,
};

export function createClient(command: string, settings: Settings, log: vscode.LogOutputChannel): LanguageClient {
  const client = new LanguageClient(
    SECTION,
    "Lintfront",
    { command, args: ["server"] },
    {
      documentSelector: DOCUMENTS,
      initializationOptions: { settings: settings.server, trusted: vscode.workspace.isTrusted },
      outputChannel: log,
      traceOutputChannel: settings.trace ? tracingTo(log) : log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      stdioOptions: { stdout: logLines, stderr: logLines },
      middleware: {
        workspace: {
          // VS Code's own answer would hold the paths as written: unexpanded, and not held to workspace trust.
          configuration: ({ items }) => items.map(({ section }) => (section === SECTION ? settings.server : null)),
          handleApplyEdit: applyAndSave,
        },
      },
    },
  );
  client.registerFeatures([OWN_CAPABILITIES, configSharing(client)]);
  return client;
}

/** The server's log lines carry their own level. The library would mark them all as errors. */
function logLines(input: Readable, log: vscode.LogOutputChannel): void {
  createInterface({ input }).on("line", log.appendLine.bind(log));
}

/** The library obeys `trace.server` only on a channel at the level Trace, which an extension can't set. */
function tracingTo(log: vscode.LogOutputChannel): vscode.LogOutputChannel {
  return { ...log, logLevel: vscode.LogLevel.Trace, trace: log.info.bind(log) };
}
