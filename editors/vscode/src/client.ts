/** The language client, and Lintfront's additions to the protocol. */

import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import * as vscode from "vscode";
import {
  LanguageClient,
  type MessageActionItem,
  MessageType,
  NotificationType,
  RevealOutputChannelOn,
  ShowMessageNotification,
  ShowMessageRequest,
  type ShowMessageRequestParams,
  type StaticFeature,
} from "vscode-languageclient/node";
import { applyIfSeen, otherDocuments, SAVE, save } from "./configs";
import { CELL_SCHEME, NOTEBOOK_MIDDLEWARE, NOTEBOOK_OPTIONS } from "./notebooks";
import { SECTION, type Settings, settingsAt } from "./settings";
import { plain } from "./text";

export const DOCUMENTS = [
  { language: "python", scheme: "file" },
  { language: "python", scheme: "untitled" },
  { language: "python", scheme: CELL_SCHEME },
];

const NOTE_MILLISECONDS = 8000;

type FileState = "migrated" | "pending" | "off" | "ignored" | "error";

/** The path is relative to the status's `root`, and the line counts from 1. */
export interface Place {
  path: string;
  line: number;
}

export interface Run {
  description: string;
  origin: Place | null;
  pin: (Place & { version: string }) | null;
}

export interface FileStatus {
  uri: string;
  lint: FileState;
  format: FileState;
  reason: string;
  ruff: { path: string; version: string } | null;
  /** A server of an earlier version sends none of the rest. */
  root?: string;
  runs?: Run[];
  assumptions?: string[];
}

export const STATUS = new NotificationType<FileStatus>("lintfront/status");

const OWN_CAPABILITIES: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = {
      lintfrontStatus: true,
      lintfrontSavesMigrations: true,
      lintfrontReloads: true,
      lintfrontNotes: true,
    };
  },
  getState: () => ({ kind: "static" }),
  initialize: () => undefined,
  clear: () => undefined,
};

export function createClient(command: string, settings: () => Settings, log: vscode.LogOutputChannel): LanguageClient {
  // The server asks for each folder's settings. What it is given here fills their gaps for as long as it runs.
  const { folders, trace } = settings();
  const initial = folders.length > 1 ? undefined : { ...folders[0], pending: null };
  const client = new LanguageClient(
    SECTION,
    "Lintfront",
    { command, args: ["server"] },
    {
      documentSelector: DOCUMENTS,
      initializationOptions: { settings: initial, trusted: vscode.workspace.isTrusted },
      outputChannel: log,
      traceOutputChannel: trace ? tracingTo(log) : log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      stdioOptions: { stdout: logLines, stderr: logLines },
      notebookDocumentOptions: NOTEBOOK_OPTIONS,
      middleware: {
        ...NOTEBOOK_MIDDLEWARE,
        workspace: {
          // VS Code's own answer would hold the paths as written: unexpanded, and not held to workspace trust.
          configuration: ({ items }) =>
            items.map(({ section, scopeUri }) => (section === SECTION ? settingsAt(settings(), scopeUri) : null)),
          handleApplyEdit: applyIfSeen,
        },
      },
    },
  );
  // The library would let a file's name, or a hook's output, put a link to a command into a message.
  client.onNotification(ShowMessageNotification.type, (message) => void show(message));
  client.onRequest(ShowMessageRequest.type, show);
  client.onNotification("lintfront/note", ({ message }: { message: string }) => {
    vscode.window.setStatusBarMessage(`Lintfront: ${message.replaceAll("$(", "\\$(")}`, NOTE_MILLISECONDS);
  });
  client.onRequest(SAVE, save);
  // VS Code reloads a changed file by itself.
  client.onNotification("lintfront/fileRewritten", () => undefined);
  client.registerFeatures([OWN_CAPABILITIES, otherDocuments(client)]);
  return client;
}

async function show({ type, message, actions = [] }: ShowMessageRequestParams): Promise<MessageActionItem | null> {
  const { showErrorMessage, showWarningMessage, showInformationMessage } = vscode.window;
  const notify =
    type === MessageType.Error
      ? showErrorMessage
      : type === MessageType.Warning
        ? showWarningMessage
        : showInformationMessage;
  return (await notify(plain(message), ...actions)) ?? null;
}

/** The server's log lines carry their own level. The library would mark them all as errors. */
function logLines(input: Readable, log: vscode.LogOutputChannel): void {
  createInterface({ input }).on("line", log.appendLine.bind(log));
}

/** The library obeys `trace.server` only on a channel at the level Trace, which an extension can't set. */
function tracingTo(log: vscode.LogOutputChannel): vscode.LogOutputChannel {
  return { ...log, logLevel: vscode.LogLevel.Trace, trace: log.info.bind(log) };
}
