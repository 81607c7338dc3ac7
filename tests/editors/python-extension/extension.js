// Each folder's interpreter is in its `env`, until a command selects `other` for the last folder.

const vscode = require("vscode");

exports.activate = () => {
  const changes = new vscode.EventEmitter();
  const selected = new Map();
  const active = (folder) => {
    const path = vscode.Uri.joinPath(folder.uri, selected.get(folder.name) ?? "env").fsPath;
    return { id: path, path };
  };
  vscode.commands.registerCommand("test.selectOther", () => {
    const resource = vscode.workspace.workspaceFolders.at(-1);
    selected.set(resource.name, "other");
    changes.fire({ ...active(resource), resource });
  });
  return {
    environments: {
      getActiveEnvironmentPath: active,
      onDidChangeActiveEnvironmentPath: changes.event,
      resolveEnvironment: async ({ path }) => ({ executable: { uri: vscode.Uri.file(`${path}/bin/python`) } }),
    },
  };
};
