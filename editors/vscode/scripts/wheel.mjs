// Builds the server's wheel, which the .vsix carries.

import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { platform } from "node:process";

const python = platform === "win32" ? "python" : "python3";
rmSync("dist/server", { recursive: true, force: true });
execFileSync(python, ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir=dist/server", "../.."], {
  stdio: "inherit",
});
