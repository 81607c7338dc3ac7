/** Finds the server: the setting, then the Python environments, then PATH, then the one that we installed. */

import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import which from "which";
import { run } from "./programs";
import { mayRun, type Settings } from "./settings";

const PROBE_MILLISECONDS = 30_000;

/** Installing one would help. The message says what else the user can do. */
export class ServerNotFound extends Error {}

/** The setting names something else. */
export class WrongServer extends Error {}

export async function findExecutable(settings: Settings, installed: string): Promise<string> {
  if (settings.path !== null) {
    const named = await which(settings.path, { nothrow: true });
    const fault = named === null ? "is not an executable file" : await faultOf(named);
    if (named === null || fault !== null) {
      throw new WrongServer(`The setting lintfront.path names ${settings.path}, which ${String(fault)}.`);
    }
    return named;
  }
  const folders = [...interpreters(settings).flatMap(scriptFolders), process.env.PATH, installed];
  const found = await which("lintfront", { path: folders.join(path.delimiter), all: true, nothrow: true });
  for (const executable of found?.map((each) => path.resolve(each)).filter(mayRun) ?? []) {
    // A version manager's shim, or a script whose Python is gone, is there without working.
    if ((await faultOf(executable)) === null) {
      return executable;
    }
  }
  const advice =
    "The Lintfront server was not found. Install the one that comes with this extension, or set lintfront.path.";
  throw new ServerNotFound(
    vscode.workspace.isTrusted ? advice : `${advice} To use a copy inside this workspace, trust the workspace.`,
  );
}

export function interpreters({ folders }: Settings): string[] {
  return [...new Set(folders.flatMap(({ interpreter }) => interpreter ?? []))];
}

/** Started as a server, another program would fail in the protocol's terms, and several times over. */
export async function faultOf(executable: string): Promise<string | null> {
  try {
    const version = await run(executable, ["--version"], { cwd: homedir(), timeout: PROBE_MILLISECONDS });
    return /^lintfront \d/m.test(version) ? null : "is not the Lintfront server";
  } catch (error) {
    return `is not a working Lintfront server (${(error as Error).message})`;
  }
}

/** On Windows, an installation that isn't a virtual environment keeps its scripts one level below its Python. */
function scriptFolders(interpreter: string): string[] {
  const folder = path.dirname(interpreter);
  return [folder, path.join(folder, "Scripts")];
}
