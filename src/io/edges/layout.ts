// Works out an edge list's separator, header and columns, from its first lines.
import Papa from "papaparse";
import { UNKNOWN } from "../../arrays.ts";
import { InputError, option } from "../../errors.ts";
import { counted, listed } from "../../wording.ts";
import { cleanCell, nameKey } from "../table/cells.ts";
import type { EdgeCollector } from "./collector.ts";

/** The positions of an edge's parts among `width` fields. */
export interface EdgeColumns {
  readonly width: number;
  readonly source: number;
  readonly target: number;
  readonly weight?: number;
}

export interface EdgeLayout extends EdgeColumns {
  /** A space stands for any run of white space. */
  readonly separator: string;
  /** Lines before the first edge. */
  readonly skipped: number;
}

export const SAMPLE_LINES = 200;
const SEPARATORS = ["\t", ";", ",", "|", " "];
const SOURCE = /^(source|src|from)(node)?(id)?$/;
const TARGET = /^(target|dst|dest|destination|to)(node)?(id)?$/;
const WEIGHT = /weight|^(w|value|strength|similarity)$/;

export const isComment = (line: string) => /^\s*(#|%|\/\/)/.test(line);

/** A line's fields, without a comment at its end. The `{'weight': 2}` that NetworkX writes becomes `2`. */
export function fieldsOf(line: string, separator: string): string[] {
  const bare = line
    .replace(/\s#\s.*$/, "")
    .replace(/(?<=[\s,;|])\{.*\}\s*$/, (data) => /'weight': ([^,}]+)/.exec(data)?.[1] ?? "1");
  const spaced = separator === " ";
  const text = spaced ? bare.trim().replaceAll("\t", " ") : bare;
  const fields = text.includes('"')
    ? (Papa.parse<string[]>(text, { delimiter: separator }).data[0] ?? [])
    : text.split(separator);
  const cells = (spaced ? fields.filter((field) => field !== "") : fields).map(cleanCell);
  return cells.slice(0, cells.findLastIndex((cell) => cell !== "") + 1);
}

/** Nothing if the lines hold no edge. */
export function findEdgeLayout(path: string, lines: string[], edges: EdgeCollector): EdgeLayout | undefined {
  const isId = (field: string) => edges.index.rowOf(field) !== UNKNOWN;
  const candidates = SEPARATORS.map((separator) => {
    const rows = lines.map((line) => {
      const fields = fieldsOf(line, separator);
      return isComment(line) && !isId(fields[0]) ? [] : fields;
    });
    const split = rows.filter((fields) => fields.length > 1);
    const joined = split.filter((fields) => fields.filter(isId).length > 1);
    return { separator, rows, score: joined.length * lines.length + split.length };
  });
  const { separator, rows } = candidates.reduce((a, b) => (b.score > a.score ? b : a));

  // A line with unknown ids is a wrong edge, not a heading, if it resembles the ids that are known.
  const shapeOf = (text: string) => text.replace(/\d+/g, "0");
  const shapes = new Set(edges.nodes.ids.slice(0, 1000).map(shapeOf));
  const idLike = (field: string) => isId(field) || /^[-+\d.e]*\d$/i.test(field) || shapes.has(shapeOf(field));
  const skipped = rows.findIndex(
    (fields) => fields.slice(0, 2).some(idLike) || fields.filter(isId).length > 1,
  );
  const headings = rows.slice(0, skipped < 0 ? undefined : skipped).filter((fields) => fields.length > 0);
  if (skipped < 0 && headings.length < 2) return undefined;
  if (skipped < 0) {
    throw new InputError(
      `${path}: no line starts with two ids of ${edges.nodes.name}. ` +
        `Give one edge per line, and name the column of ids with ${option("id")}.`,
    );
  }
  if (headings.length > 0) {
    const texts = headings.map((fields) => fields.join(" "));
    edges.notes.push(`Skipped ${counted(texts.length, "line")} above the edges: ${listed(texts, 3)}.`);
  }

  const body = rows.slice(skipped).filter((fields) => fields.length > 0);
  const namesSource = (fields: string[]) => fields.some((name) => SOURCE.test(nameKey(name)));
  const header = headings.findLast(namesSource) ?? headings.at(-1) ?? [];
  const width = body[0].length;
  if (header.length >= 2 && (header.length === width || namesSource(header))) {
    const holdsIds = (column: number) => body.every((fields) => isId(fields[column]));
    return { separator, skipped, ...namedColumns(path, header, holdsIds, edges) };
  }
  if (width <= 2) return { separator, skipped, width: 2, source: 0, target: 1 };
  if (width === 3) return { separator, skipped, width, source: 0, target: 1, weight: 2 };
  throw new InputError(
    `${path}, line ${skipped + 1} has ${width} fields. Give two ids and perhaps a weight, ` +
      "or add a header that names source, target and weight.",
  );
}

/** The ends are the columns named source and target, or the only two that could be. */
export function namedColumns(
  path: string,
  header: readonly string[],
  holdsIds: (column: number) => boolean,
  edges: EdgeCollector,
): EdgeColumns {
  const keys = header.map(nameKey);
  const named = (pattern: RegExp) => keys.findIndex((key) => pattern.test(key));
  const weight = header.length > 2 && named(WEIGHT) >= 0 ? named(WEIGHT) : undefined;
  const others = keys.flatMap((key, column) => (key === "" || column === weight ? [] : column));
  const choices = [
    [named(SOURCE), named(TARGET)].filter((column) => column >= 0),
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
  if (ignored.length > 0)
    edges.notes.push(`Ignored ${listed(ignored)} in the edge list; only "weight" weighs.`);
  return { width: header.length, source: ends[0], target: ends[1], weight };
}
