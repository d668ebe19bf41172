// How every benchmark shows its figures: Markdown on stdout, and JSON in bench/results.
import { mkdirSync, writeFileSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { join, relative } from "node:path";
import { openDevice } from "#lib/autograd/index";
import { type TextTable, toMarkdown } from "#lib/report/table";
import { NO_VALUE } from "#lib/wording";

export interface Section extends TextTable {
  readonly title: string;
}

export const figure = (value: number | undefined, unit = "") =>
  value === undefined ? NO_VALUE : value.toLocaleString("en", { maximumSignificantDigits: 3 }) + unit;

export const times = (ratio: number | undefined) => figure(ratio, "×");

export const count = (value: number) => value.toLocaleString("en");

export const progress = (what: string) => console.error(`[${process.uptime().toFixed(0)} s] ${what}`);

/** `figures` holds what the sections show, unrounded. A rehearsal never overwrites a full run's file. */
export function publish(
  benchmark: string,
  flags: { quick?: boolean; threads?: number },
  sections: readonly Section[],
  figures: unknown,
): void {
  const { instructionSet } = openDevice().describe();
  const gigabytes = Math.round(totalmem() / 2 ** 30);
  const machine = `${cpus()[0].model}, ${cpus().length} cores, ${instructionSet}, ${gigabytes} GB, Node ${process.versions.node}`;
  const seconds = Math.round(process.uptime());

  if (flags.quick) console.log("A rehearsal (--quick): its figures are not to be quoted.\n");
  for (const section of sections) {
    if (section.rows.length > 0) console.log(`### ${section.title}\n\n${toMarkdown(section)}\n`);
  }
  console.log(`${machine}.${flags.threads ? ` Threads: ${flags.threads}.` : ""}`);

  const folder = join(import.meta.dirname, "../results");
  const path = join(folder, `${benchmark}${flags.quick ? "-quick" : ""}.json`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, JSON.stringify({ date: new Date(), machine, flags, seconds, figures }, null, 2));
  progress(`Wrote ${relative(".", path)}`);
}
