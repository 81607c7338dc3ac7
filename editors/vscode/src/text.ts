/** Status items and notifications turn `[a](command:b)` into a link and `$(c)` into an icon, and have no escape. */
export function plain(text: string): string {
  return text.replace(/(?<=[\]$])\(/g, "\u200b(");
}
