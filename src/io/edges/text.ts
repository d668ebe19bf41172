// Reads edges from lines of text: a plain list, or a Matrix Market file.

import { UNKNOWN } from "../../arrays.ts";
import { InputError } from "../../errors.ts";
import { counted } from "../../wording.ts";
import type { RowFinder } from "../ids.ts";
import { DAMAGED, unreadable } from "../input/bytes.ts";
import { denseMatrix, isMatrixMarket } from "../input/foreign.ts";
import { firstLines } from "../input/text.ts";
import { checkEmptyLines } from "../limits.ts";
import { cellEnd } from "../table/column.ts";
import { NINE, plainNumber, ZERO } from "../table/digits.ts";
import { type EdgeCollector, isWeight } from "./collector.ts";
import { type EdgeLayout, fieldsOf, findEdgeLayout, isComment, SAMPLE_LINES } from "./layout.ts";
import type { EdgeList } from "./list.ts";
import { NO_WEIGHT } from "./options.ts";

export async function fromText(path: string, pieces: AsyncGenerator<string>, edges: EdgeCollector) {
  const head = await firstLines(pieces, SAMPLE_LINES);
  const lines = head.split("\n", SAMPLE_LINES);
  const matrix = isMatrixMarket(head) ? matrixLayout(path, head, edges) : undefined;
  const layout = matrix ?? findEdgeLayout(path, lines, edges);
  if (!layout) return undefined;

  let line = addLines(path, head, 0, layout, edges);
  for await (const piece of pieces) {
    line = addLines(path, piece, line, layout, edges);
    checkEmptyLines(path, line - edges.list.listed, edges.list.listed);
  }
  if (matrix && matrix.entries !== edges.list.listed) {
    const found = `${counted(edges.list.listed, "entry", "entries")}, and its size line says ${matrix.entries}`;
    throw new InputError(`${path} has ${found}. It may be cut off: copy or download it again.`);
  }
  return layout;
}

function matrixLayout(path: string, head: string, edges: EdgeCollector): EdgeLayout & { entries: number } {
  const lines = head.split("\n");
  if (/\barray\b/i.test(lines[0])) throw denseMatrix(path, "scipy.io.mmread(path)");
  const sizeLine = lines.findIndex((line) => !isComment(line) && line.trim() !== "");
  const [rows, columns, entries] = fieldsOf(lines[sizeLine] ?? "", " ").map(Number);
  if (!(entries >= 0)) throw unreadable(path, DAMAGED);
  edges.checkSquare(path, rows, columns);
  edges.countRowsFrom(1, path);
  const isPattern = /\bpattern\b/i.test(lines[0]);
  const weight = isPattern || edges.options.edgeWeight === NO_WEIGHT ? undefined : 2;
  return {
    separator: " ",
    skipped: sizeLine + 1,
    source: 0,
    target: 1,
    weight,
    width: isPattern ? 2 : 3,
    entries,
  };
}

/** Adds a piece that follows `linesBefore` lines, and returns the new count of lines. */
function addLines(path: string, text: string, linesBefore: number, layout: EdgeLayout, edges: EdgeCollector) {
  const { source, target, weight, width, skipped } = layout;
  const { index, list } = edges;
  const separator = layout.separator.charCodeAt(0);
  const isPair = width === 2 && source === 0;
  let line = linesBefore;
  for (let start = 0, end = 0; start < text.length; start = end + 1) {
    end = isPair && line >= skipped ? addWholePair(text, start, separator, index, list) : -1;
    if (end >= 0) {
      line++;
      continue;
    }
    end = text.indexOf("\n", start);
    if (++line <= skipped || end === start) continue;

    // Bare fields are read in place. Any other line is taken apart with care.
    let from = UNKNOWN;
    let to = UNKNOWN;
    let strength = 1;
    let at = start;
    let column = 0;
    for (; column < width && at < end; column++) {
      const isQuoted = text.charCodeAt(at) === QUOTE;
      const first = at + Number(isQuoted);
      const last = cellEnd(text, first, end, isQuoted ? QUOTE : separator);
      if (last === first || (isQuoted && last + 1 !== end && text.charCodeAt(last + 1) !== separator)) break;
      if (column === source) from = index.rowAt(text, first, last);
      else if (column === target) to = index.rowAt(text, first, last);
      else if (column === weight) strength = plainNumber(text, first, last);
      at = last + Number(isQuoted) + 1;
    }
    const isPlain = column === width && at === end + 1 && from !== UNKNOWN && to !== UNKNOWN;
    if (isPlain && isWeight(strength) && !startsComment(text.charCodeAt(start))) list.add(from, to, strength);
    else addLine(`${path}, line ${line}`, text.slice(start, end), layout, edges);
  }
  return line;
}

/** Adds a line of two whole numbers, which most lists hold throughout, and returns its end. Otherwise -1. */
function addWholePair(
  text: string,
  start: number,
  separator: number,
  index: RowFinder,
  list: EdgeList,
): number {
  let at = start;
  let code = text.charCodeAt(at);
  let source = 0;
  for (; code >= ZERO && code <= NINE; code = text.charCodeAt(++at)) source = 10 * source + (code - ZERO);
  if (code !== separator || at === start) return -1;
  const second = ++at;
  let target = 0;
  for (code = text.charCodeAt(at); code >= ZERO && code <= NINE; code = text.charCodeAt(++at))
    target = 10 * target + (code - ZERO);
  if (code !== NEWLINE || at === second) return -1;
  const from = index.byNumber(source);
  const to = index.byNumber(target);
  if (from < 0 || to < 0) return -1;
  list.add(from, to);
  return at;
}

const NEWLINE = "\n".charCodeAt(0);
const QUOTE = '"'.charCodeAt(0);
const [HASH, PERCENT, SLASH] = Buffer.from("#%/");
const startsComment = (code: number) => code === HASH || code === PERCENT || code === SLASH;

function addLine(place: string, text: string, layout: EdgeLayout, edges: EdgeCollector): void {
  const { separator, source, target, weight, width } = layout;
  let fields = fieldsOf(text, separator);
  if (fields.length === 1) fields = fieldsOf(text, " ");
  if (fields.length === 0 || (isComment(text) && !edges.isId(fields[0]))) return;
  if (fields.length > width || fields.length <= Math.max(source, target, weight ?? 0)) {
    throw new InputError(
      `${place} has ${counted(fields.length, "field")}, not ${width}. ` +
        "An id or a weight is missing or extra, or the file is cut off: correct the line or remove it.",
    );
  }
  edges.add(fields[source], fields[target], fields[weight ?? -1], () => place);
}
