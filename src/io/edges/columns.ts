// Which fields of an edge hold its two ends and its weight.

import { InputError, option } from "../../errors.ts";
import { listed } from "../../wording.ts";
import { nameKey } from "../table/cells.ts";
import { isDate } from "../table/dates.ts";
import type { EdgeCollector } from "./collector.ts";
import { type EdgeOptions, NO_WEIGHT } from "./options.ts";

/** The positions of an edge's parts among `width` fields. */
export interface EdgeColumns {
  readonly width: number;
  readonly source: number;
  readonly target: number;
  readonly weight?: number;
}

const SOURCE = /^(source|src|from|start)(node)?(id)?$/;
const TARGET = /^(target|dst|dest|destination|to|end)(node)?(id)?$/;
const WEIGHT = /^(edge)?weights?$/;

/** Neo4j's headings carry a type, as in `:START_ID(Person)` and `weight:float`. */
const keyOf = (heading: string) =>
  nameKey(/:((START|END)_ID)/.exec(heading)?.[1] ?? heading.replace(/:\w+$/, ""));

export const namesSource = (header: readonly string[]) => header.some((name) => SOURCE.test(keyOf(name)));

/** The ends are the columns named source and target, or the only two that could be. */
export function namedColumns(
  path: string,
  header: readonly string[],
  holdsIds: (column: number) => boolean,
  edges: EdgeCollector,
): EdgeColumns {
  const keys = header.map(keyOf);
  // `start` and `end` may as well be dates, beside the real ends.
  const named = (pattern: RegExp) => {
    const matches = keys.flatMap((key, column) => (pattern.test(key) ? column : []));
    return matches.find(holdsIds) ?? matches.find((column) => !/^(start|end)$/.test(keys[column]));
  };
  const usual = header.length > 2 ? keys.findIndex((key) => WEIGHT.test(key)) : -1;
  const weight = chosenWeight(path, header, edges.options, usual < 0 ? undefined : usual);
  const others = [...keys.keys()].filter(
    (column) => header[column] !== "" && ![weight, usual].includes(column),
  );
  const choices = [
    [named(SOURCE), named(TARGET)].filter((column) => column !== undefined),
    others,
    others.filter(holdsIds),
  ];
  const ends = choices.find((columns) => columns.length === 2);
  if (!ends) {
    throw new InputError(
      `${path}: it is not clear which of ${listed(header)} hold an edge's two ends. ` +
        "Name them source and target, and a weight column weight.",
    );
  }
  const ignored = others.filter((column) => !ends.includes(column)).map((column) => header[column]);
  if (ignored.length > 0) {
    const hint = weight === undefined ? ` If one is a weight, name it in ${option("edgeWeight")}.` : "";
    edges.notes.push(`Ignored ${listed(ignored)} in the edge list.${hint}`);
  }
  return { width: header.length, source: ends[0], target: ends[1], weight };
}

/** With no header the ends come first. A third field is a weight, and a fourth may be a time, as in KONECT's lists. */
export function unnamedColumns(place: string, rows: readonly string[][], edges: EdgeCollector): EdgeColumns {
  const width = Math.max(rows[0].length, 2);
  const ends = { width, source: 0, target: 1 };
  const holdsTimes = (column: number) => rows.every((fields) => isTime(fields[column] ?? ""));
  if (edges.options.edgeWeight !== undefined) {
    const header = Array.from({ length: width }, (_, column) => String(column + 1));
    return { ...ends, weight: chosenWeight(place, header, edges.options) };
  }
  if (width === 2) return ends;
  const choice = `Pass ${option("edgeWeight", NO_WEIGHT)}, or ${option("edgeWeight", 3)} to weigh by the third field.`;
  if (holdsTimes(2)) throw new InputError(`${place}: is the third field a time, or a weight? ${choice}`);
  if (width > 4 || (width === 4 && !holdsTimes(3)))
    throw new InputError(
      `${place} has ${width} fields, and no header names them. If two ids come first: ${choice}`,
    );
  if (width === 4) edges.notes.push("Ignored the times in the edge list's fourth field.");
  return { ...ends, weight: 2 };
}

/** A year, a day such as 20240131, seconds or finer since 1970, or a written date. */
const isTime = (field: string) =>
  /^(19|20)\d\d((0\d|1[0-2])([0-3]\d)?)?$/.test(field) ||
  (Number(field) >= 1e8 && Number(field) < 1e19) ||
  isDate(field);

function chosenWeight(
  place: string,
  header: readonly string[],
  { edgeWeight: weight }: EdgeOptions,
  usual?: number,
) {
  if (weight === undefined) return usual;
  if (weight === NO_WEIGHT) return undefined;
  const byName = header.findIndex((name) => keyOf(name) === keyOf(weight));
  const column = byName >= 0 ? byName : Number(weight) - 1;
  if (header.length > 2 && header[column] !== undefined) return column;
  throw new InputError(
    `${place} has no field for ${option("edgeWeight", weight)}. Its fields are ${listed(header)}.`,
  );
}
