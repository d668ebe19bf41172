// The files of a folder that is given as one input.

import { readdir } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { checkLimit, LIMITS } from "../limits.ts";
import { explain, unreadable } from "./bytes.ts";

/** Paths within the folder, in order. Markers and hidden files, such as Spark's _SUCCESS, are left out. */
export async function filesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true }).catch((error) =>
    Promise.reject(explain(folder, error)),
  );
  if (entries.some(({ name }) => name === "_delta_log" || name.endsWith(".metadata.json"))) {
    const cause = "it is a Delta or Iceberg table, whose files also hold deleted rows. Export it as Parquet";
    throw unreadable(folder, cause);
  }
  const files = entries
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .filter((file) => !file.split(sep).some((step) => /^[._][^=]*$/.test(step)));
  checkLimit(folder, files.length, LIMITS.parts, "files", "Name a file in it, or merge them.");
  return files.sort(new Intl.Collator("en", { numeric: true }).compare);
}
