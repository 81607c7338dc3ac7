/** A list of what CI runs around the active file, where each row leads to the line that says so. */

import * as vscode from "vscode";
import type { FileStatus, Place } from "./client";
import { plain } from "./text";

interface Row extends vscode.QuickPickItem {
  place?: Place | null;
}

export async function showCi(file?: FileStatus): Promise<void> {
  const rows = file ? rowsOf(file) : [];
  if (!file?.root || rows.length === 0) {
    void vscode.window.showInformationMessage(plain(file?.reason ?? "Lintfront has not checked this file yet."));
    return;
  }
  const chosen = await vscode.window.showQuickPick(rows, { title: "What CI runs", placeHolder: file.reason });
  if (chosen?.place) {
    const start = new vscode.Position(chosen.place.line - 1, 0);
    const uri = vscode.Uri.joinPath(vscode.Uri.parse(file.root), chosen.place.path);
    await vscode.window.showTextDocument(uri, { selection: new vscode.Range(start, start) });
  } else if (chosen) {
    // A row shows only the start of a long sentence.
    void vscode.window.showInformationMessage(chosen.label);
  }
}

function rowsOf(file: FileStatus): Row[] {
  const { runs = [], assumptions = [] } = file;
  const off = (["lint", "format"] as const).filter((job) => file[job] === "off");
  const pins = runs.flatMap(({ pin }) =>
    pin ? [[`ruff${pin.version} (${pin.path}:${String(pin.line)})`, pin] as const] : [],
  );
  return [
    ...section(
      "Runs",
      runs.map((run) => ({ label: run.description, place: run.origin })),
    ),
    ...section(
      "Version",
      [...new Map(pins)].map(([label, place]) => ({ label, place })),
    ),
    ...section(
      "Off",
      off.map((job) => ({ label: `CI has no ${job} job here.` })),
    ),
    ...section(
      "Assumed",
      assumptions.map((label) => ({ label })),
    ),
  ];
}

function section(label: string, rows: Row[]): Row[] {
  const heading = rows.length > 0 ? [{ label, kind: vscode.QuickPickItemKind.Separator }] : [];
  return [...heading, ...rows.map((row) => ({ ...row, label: plain(row.label) }))];
}
