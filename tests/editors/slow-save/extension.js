// Makes every save take four seconds after formatting. VS Code allows each listener one and a half.
const vscode = require("vscode");

exports.activate = () => {
  for (let second = 0; second < 4; second++) {
    vscode.workspace.onWillSaveTextDocument((save) => save.waitUntil(new Promise((done) => setTimeout(done, 1000))));
  }
};
