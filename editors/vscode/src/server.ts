/** Starts, restarts and stops the server. */

import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  type LanguageClient,
  LSPErrorCodes,
  ResponseError,
  State,
} from "vscode-languageclient/node";
import type { BundledServer } from "./bundled";
import { createClient, STATUS } from "./client";
import { findExecutable, interpreters, ServerNotFound, WrongServer } from "./executable";
import { SelectedInterpreter } from "./python";
import { readSettings, type Settings } from "./settings";
import type { ServerState, StatusItem } from "./status";
import { plain } from "./text";

const STATES: Record<State, ServerState> = {
  [State.Starting]: "starting",
  [State.Running]: "running",
  [State.StartFailed]: "stopped",
  [State.Stopped]: "stopped",
};

export class Server {
  /** Then so does each new server, or a restart would leave Problems with the open files alone. */
  hasCheckedWorkspace = false;
  private client?: LanguageClient;
  private settings?: Settings;
  private transitions = Promise.resolve();
  private readonly interpreter = new SelectedInterpreter(() => void this.restart());

  constructor(
    private readonly log: vscode.LogOutputChannel,
    private readonly status: StatusItem,
    private readonly bundled: BundledServer,
  ) {}

  get running(): LanguageClient | undefined {
    return this.client?.isRunning() ? this.client : undefined;
  }

  sendSettings(): Promise<void> {
    return this.inTurn(async () => {
      this.settings = await this.readSettings();
      await this.running?.sendNotification(DidChangeConfigurationNotification.type, { settings: null });
    });
  }

  restart(): Promise<void> {
    return this.inTurn(async () => {
      await this.stop();
      await this.start();
    });
  }

  shutDown(): Promise<void> {
    this.interpreter.dispose();
    return this.inTurn(() => this.stop());
  }

  /** Resolves to whether the command ran to its end. */
  async execute(command: string, ...args: unknown[]): Promise<boolean> {
    await this.transitions;
    if (!this.client?.isRunning()) {
      void this.reportProblem("The Lintfront server is not running.");
      return false;
    }
    try {
      await this.client.sendRequest(ExecuteCommandRequest.type, { command, arguments: args });
    } catch (error) {
      if (error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled) {
        return false;
      }
      throw error;
    }
    return true;
  }

  /** A client can't be stopped while it starts, and the causes of a restart come in bursts. */
  private inTurn(transition: () => Promise<void>): Promise<void> {
    this.transitions = this.transitions.then(transition).catch((error: unknown) => {
      this.log.error(String(error));
      this.status.setServer("stopped");
      // The client shows its own failures.
      if (error instanceof ServerNotFound) {
        void this.reportProblem(error.message, "Install");
      } else if (error instanceof WrongServer) {
        void this.reportProblem(error.message);
      }
    });
    return this.transitions;
  }

  private async start(): Promise<void> {
    const settings = (this.settings = await this.readSettings());
    if (!settings.enable) {
      this.status.setServer("disabled");
      return;
    }
    const executable = await findExecutable(settings, this.bundled.scripts);
    this.log.info(`Starting ${executable}`);
    this.client = createClient(executable, () => this.settings ?? settings, this.log);
    this.client.onDidChangeState(({ newState }) => {
      this.status.setServer(STATES[newState]);
    });
    this.client.onNotification(STATUS, (file) => {
      this.status.setFile(file);
    });
    await this.client.start();
  }

  private async readSettings(): Promise<Settings> {
    const settings = await readSettings((folder) => this.interpreter.path(folder).catch(this.logAndGoOn));
    settings.folders.forEach((folder) => (folder.checkWorkspaceOnStart ||= this.hasCheckedWorkspace));
    return settings;
  }

  private async stop(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    if (client?.isRunning()) {
      await client.dispose().catch(this.logAndGoOn);
    }
  }

  private readonly logAndGoOn = (error: unknown): null => {
    this.log.warn(String(error));
    return null;
  };

  private async install(): Promise<void> {
    try {
      await this.bundled.install(interpreters(await this.readSettings()));
    } catch (error) {
      const reason = error instanceof vscode.CancellationError ? "It was cancelled." : (error as Error).message;
      await this.reportProblem(`The Lintfront server was not installed. ${reason}`, "Install");
      return;
    }
    await this.restart();
  }

  private async reportProblem(message: string, ...cures: "Install"[]): Promise<void> {
    const choice = await vscode.window.showErrorMessage(plain(message), ...cures, "Retry", "Open Settings");
    if (choice === "Install") {
      await this.install();
    } else if (choice === "Retry") {
      await this.restart();
    } else if (choice === "Open Settings") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "@ext:lintfront.lintfront");
    }
  }
}
