// A table of text, and its layout for a terminal and for Markdown.
import widthOf from "string-width";
import { printableLine } from "../printable.ts";

/** The first column names the row; the rest are figures. */
export interface TextTable {
  readonly header: readonly string[];
  readonly rows: readonly (readonly string[])[];
  readonly notes: readonly string[];
}

export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.length - 1;
    if (last >= 0 && widthOf(lines[last]) + widthOf(word) < width) lines[last] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}

export const TEXT_WIDTH = 100;

export const paragraph = (text: string) => wrap(printableLine(text), TEXT_WIDTH).join("\n");

/** Headings wrap, so that a column is no wider than its figures or its longest word. */
export function toTerminal({ header, rows, notes }: TextTable): string {
  const body = rows.map((row) => row.map(printableLine));
  const headings = header.map(printableLine);
  const widths = headings.map((title, column) =>
    Math.max(...[...title.split(" "), ...body.map((row) => row[column])].map(widthOf)),
  );
  const titles = headings.map((title, column) => wrap(title, widths[column]));
  const depth = Math.max(...titles.map((lines) => lines.length));
  const head = Array.from({ length: depth }, (_, line) =>
    titles.map((lines) => lines.at(line - depth) ?? ""),
  );
  const pad = (text: string, column: number) => {
    const spaces = " ".repeat(widths[column] - widthOf(text));
    return column === 0 ? text + spaces : spaces + text;
  };
  const lines = [...head, widths.map((width) => "─".repeat(width)), ...body].map((row) =>
    row.map(pad).join("  ").trimEnd(),
  );
  return [...lines, ...notes.map(paragraph)].join("\n");
}

export function toMarkdown({ header, rows, notes }: TextTable): string {
  const escaped = (text: string) => printableLine(text).replace(/[\\`*_[\]<>|&~$]/g, "\\$&");
  const line = (cells: readonly string[]) => `| ${cells.map(escaped).join(" | ")} |`;
  const rule = header.map((_, column) => (column === 0 ? "---" : "---:"));
  return [[header, rule, ...rows].map(line).join("\n"), ...notes.map(escaped)].join("\n\n");
}
