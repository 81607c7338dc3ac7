/** Starts, restarts and stops the server. */

import * as vscode from "vscode";
import { ExecuteCommandRequest, type LanguageClient, State } from "vscode-languageclient/node";
import { createClient, STATUS } from "./client";
import { findExecutable, ServerNotFound } from "./executable";
import { SelectedInterpreter } from "./python";
import { readSettings } from "./settings";
import type { ServerState, StatusItem } from "./status";
import { plain } from "./text";

const STATES: Record<State, ServerState> = {
  [State.Starting]: "starting",
  [State.Running]: "running",
  [State.StartFailed]: "stopped",
  [State.Stopped]: "stopped",
};

export class Server {
  private client?: LanguageClient;
  private transitions = Promise.resolve();
  private readonly interpreter = new SelectedInterpreter(() => void this.restart());

  constructor(
    private readonly log: vscode.LogOutputChannel,
    private readonly status: StatusItem,
  ) {}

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

  /** Resolves to whether the server was there to run the command. */
  async execute(command: string, ...args: unknown[]): Promise<boolean> {
    await this.transitions;
    if (!this.client?.isRunning()) {
      void this.reportProblem("The Lintfront server is not running.");
      return false;
    }
    await this.client.sendRequest(ExecuteCommandRequest.type, { command, arguments: args });
    return true;
  }

  /** A client can't be stopped while it starts, and the causes of a restart come in bursts. */
  private inTurn(transition: () => Promise<void>): Promise<void> {
    this.transitions = this.transitions.then(transition).catch((error: unknown) => {
      this.log.error(String(error));
      this.status.setServer("stopped");
      // The client shows its own failures.
      if (error instanceof ServerNotFound) {
        void this.reportProblem(error.message);
      }
    });
    return this.transitions;
  }

  private async start(): Promise<void> {
    const settings = readSettings(await this.interpreter.path().catch(this.logAndGoOn));
    if (!settings.enable) {
      this.status.setServer("disabled");
      return;
    }
    const executable = await findExecutable(settings);
    this.log.info(`Starting ${executable}`);
    this.client = createClient(executable, settings, this.log);
    this.client.onDidChangeState(({ newState }) => {
      this.status.setServer(STATES[newState]);
    });
    this.client.onNotification(STATUS, (file) => {
      this.status.setFile(file);
    });
    await this.client.start();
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

  private async reportProblem(message: string): Promise<void> {
    const choice = await vscode.window.showErrorMessage(plain(message), "Retry", "Open Settings");
    if (choice === "Retry") {
      await this.restart();
    } else if (choice === "Open Settings") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "@ext:lintfront.lintfront");
    }
  }
}
