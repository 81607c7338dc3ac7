/** Running a program to its end. */

import { execFile, type ExecFileOptions } from "node:child_process";

/** Resolves to its output. The message of a failure is the last thing that the program said. */
export function run(program: string, args: string[], options: ExecFileOptions): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { ...options, encoding: "utf8" }, (error, stdout, stderr) => {
      if (error) {
        const lastLines = (stderr.trim() || stdout.trim()).split(/\s*\n\s*/).slice(-3);
        reject(new Error(lastLines.join(" ") || error.message, { cause: stdout + stderr }));
      } else {
        resolve(stdout);
      }
    });
    child.stdin?.end();
  });
}
