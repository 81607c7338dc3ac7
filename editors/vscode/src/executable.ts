/** Finds the server: the setting, then the Python environment, then PATH. */

import * as path from "node:path";
import * as vscode from "vscode";
import which from "which";
import { mayRun, type Settings } from "./settings";

/** The message says what the user can do about it. */
export class ServerNotFound extends Error {}

export async function findExecutable(settings: Settings): Promise<string> {
  if (settings.path !== null) {
    const named = await which(settings.path, { nothrow: true });
    if (named === null) {
      throw new ServerNotFound(`The setting lintfront.path names ${settings.path}, which is not an executable file.`);
    }
    return named;
  }
  const { interpreter } = settings.server;
  const folders = [...(interpreter === null ? [] : scriptFolders(interpreter)), process.env.PATH];
  const found = await which("lintfront", { path: folders.join(path.delimiter), all: true, nothrow: true });
  const executable = found?.map((each) => path.resolve(each)).find(mayRun);
  if (executable === undefined) {
    throw new ServerNotFound(installAdvice(interpreter));
  }
  return executable;
}

/** On Windows, an installation that isn't a virtual environment keeps its scripts one level below its Python. */
function scriptFolders(interpreter: string): string[] {
  const folder = path.dirname(interpreter);
  return [folder, path.join(folder, "Scripts")];
}

function installAdvice(interpreter: string | null): string {
  const install = `${interpreter ?? "python"} -m pip install /path/to/lintfront`;
  const advice = `The Lintfront server was not found. Install it from its checkout with "${install}", or set lintfront.path.`;
  return vscode.workspace.isTrusted ? advice : `${advice} To use a copy inside this workspace, trust the workspace.`;
}
