/** The server that comes with the extension as a wheel, and its environment in the extension's storage. */

import { mkdir, readdir, rm } from "node:fs/promises";
import * as path from "node:path";
import { lock } from "proper-lockfile";
import * as vscode from "vscode";
import which from "which";
import { faultOf } from "./executable";
import { run } from "./programs";
import { mayRun } from "./settings";

const PYTHONS = ["python3", "python", "python3.14", "python3.13", "python3.12", "python3.11", "py"];
const IS_RECENT = "import sys; sys.exit(sys.version_info < (3, 11))";
const HALF_AN_HOUR = { retries: 1800, factor: 1, minTimeout: 1000 };

export class BundledServer {
  private readonly storage: string;
  private readonly wheels: string;
  /** Named after the extension's version, so that an update doesn't go on with the old server. */
  private readonly environment: string;
  readonly scripts: string;

  constructor(
    context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const { version } = context.extension.packageJSON as { version: string };
    this.storage = context.globalStorageUri.fsPath;
    this.wheels = context.asAbsolutePath("dist/server");
    this.environment = path.join(this.storage, version);
    this.scripts = path.join(this.environment, process.platform === "win32" ? "Scripts" : "bin");
  }

  /** The project's interpreters are the last resort, and nothing is installed into their environments. */
  async install(interpreters: string[]): Promise<void> {
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: "Installing Lintfront",
      cancellable: true,
    };
    await vscode.window.withProgress(options, async (progress, token) => {
      const stop = new AbortController();
      token.onCancellationRequested(() => {
        stop.abort();
      });
      // All windows share the storage. One that had to wait finds the server there, and perhaps running.
      await mkdir(this.storage, { recursive: true });
      const release = await lock(this.storage, { retries: HALF_AN_HOUR, onCompromised: stop.abort.bind(stop) });
      try {
        if ((await faultOf(path.join(this.scripts, "lintfront"))) === null) {
          return;
        }
        await rm(this.storage, { recursive: true, force: true });
        await mkdir(this.storage);
        progress.report({ message: "making its environment" });
        await this.createEnvironment(interpreters, stop.signal);
        progress.report({ message: "fetching its dependencies", increment: 30 });
        const wheels = (await readdir(this.wheels)).map((name) => path.join(this.wheels, name));
        const pip = ["-m", "pip", "install", "--no-input", "--disable-pip-version-check"];
        await this.run(path.join(this.scripts, "python"), [...pip, ...wheels], stop.signal);
      } catch (error) {
        await rm(this.environment, { recursive: true, force: true, maxRetries: 3 });
        throw token.isCancellationRequested ? new vscode.CancellationError() : error;
      } finally {
        await release();
      }
    });
  }

  private async createEnvironment(interpreters: string[], signal: AbortSignal): Promise<void> {
    const onPath = (name: string) => which.sync(name, { nothrow: true }) ?? [];
    const usable = (programs: string[]) => programs.map((each) => path.resolve(each)).filter(mayRun);
    let failure: unknown = new Error("It needs Python 3.11 or later, on PATH or in the setting lintfront.interpreter.");
    for (const python of usable([...PYTHONS.flatMap(onPath), ...interpreters])) {
      let isRecent = false;
      try {
        await this.run(python, ["-c", IS_RECENT], signal);
        isRecent = true;
        await this.run(python, ["-m", "venv", "--clear", this.environment], signal);
        return;
      } catch (error) {
        signal.throwIfAborted();
        failure = isRecent ? error : failure;
      }
    }
    // Debian's Python can't make an environment without a further package, and uv can fetch a Python.
    const [uv] = usable(["uv"].flatMap(onPath));
    if (uv === undefined) {
      throw failure;
    }
    await this.run(uv, ["venv", "--seed", "--allow-existing", "--python", ">=3.11", this.environment], signal);
  }

  /** Away from the workspace, whose files Python would import. */
  private async run(program: string, args: string[], signal: AbortSignal): Promise<void> {
    this.log.info([program, ...args].join(" "));
    try {
      this.log.info(await run(program, args, { cwd: this.storage, signal }));
    } catch (error) {
      this.log.warn(String((error as Error).cause));
      throw error;
    }
  }
}
