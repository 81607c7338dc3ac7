/** The interpreter selected in the Python extension, which need not be installed. */

import { PVSC_EXTENSION_ID, PythonExtension } from "@vscode/python-extension";
import * as vscode from "vscode";

export class SelectedInterpreter implements vscode.Disposable {
  private subscription?: vscode.Disposable;

  constructor(private readonly onChange: () => void) {}

  async path(folder?: vscode.WorkspaceFolder): Promise<string | null> {
    // The Python extension runs an interpreter to resolve it, and may have picked one inside the workspace.
    if (!vscode.workspace.isTrusted || !vscode.extensions.getExtension(PVSC_EXTENSION_ID)) {
      return null;
    }
    const { environments } = await PythonExtension.api();
    this.subscription ??= environments.onDidChangeActiveEnvironmentPath(this.onChange);
    const active = environments.getActiveEnvironmentPath(folder);
    const environment = await environments.resolveEnvironment(active);
    return environment?.executable.uri?.fsPath ?? null;
  }

  dispose(): void {
    this.subscription?.dispose();
  }
}
