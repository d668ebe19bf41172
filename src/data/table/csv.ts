// Streams separated text into columns.
import Papa from "papaparse";
import { InputError } from "../../errors.ts";
import { LIMITS } from "../limits.ts";
import { counted } from "../wording.ts";
import { firstLines } from "./input.ts";
import { findLayout, isBlank, SAMPLE_LINES } from "./layout.ts";
import { checkSize, finishColumns, type ReadOptions, startColumns, type Table } from "./table.ts";

interface Records {
  readonly rows: string[][];
  /** The line on which each row starts. */
  readonly lines: number[];
}

export async function readCsv(
  path: string,
  pieces: AsyncGenerator<string>,
  options: ReadOptions,
): Promise<Table> {
  const head = await firstLines(pieces, SAMPLE_LINES);
  const wanted = [options.text, options.numeric, options.skip].flatMap((names) => names ?? []);
  const layout = findLayout(head, wanted);
  if (!layout) throw new InputError(`${path} is empty. Give it a header and one row per person.`);
  const { separator, headings } = layout;
  const headless = isBlank(headings);
  const remedy = headless ? "It has no header: add one, or use these names." : options.remedy;
  const builders = startColumns(path, headings, { ...options, remedy }, separator === "," ? "." : undefined);

  const rowLines: number[] = [];
  let lastRow: string[] = [];
  let toSkip = layout.skipped;
  let blanks = 0;
  for await (const { rows, lines } of records(path, head, pieces, separator)) {
    const first = rowLines.length;
    const kept = rows.filter((row, index) => {
      if (toSkip-- > 0) return false;
      if (isBlank(row)) {
        blanks++;
        return false;
      }
      if (row.length !== headings.length) checkWidth(`${path}, line ${lines[index]}`, row, headings);
      return rowLines.push(lines[index]);
    });
    lastRow = kept.at(-1) ?? lastRow;
    checkSize(path, rowLines.length, headings.length);
    builders.forEach((builder, column) => {
      if (!builder) return;
      builder.reserve(rowLines.length);
      for (let row = 0; row < kept.length; row++) builder.addCell(first + row, kept[row][column] ?? "");
    });
  }

  if (/^(grand )?totals?:?$/i.test(lastRow.find((cell) => cell !== "")?.trim() ?? "")) {
    throw new InputError(`${path}, line ${rowLines.at(-1)} is a row of totals, not a person. Remove it.`);
  }

  const notes = [
    layout.titles > 0 && `Skipped ${counted(layout.titles, "line")} above the table.`,
    headless && "The table has no header, so its columns are column1, column2 and so on.",
    blanks > 0 && `Skipped ${counted(blanks, "empty row")}.`,
  ].filter((note) => note !== false);
  const columns = finishColumns(path, builders, rowLines.length);
  const place = (row: number) => `line ${rowLines[row]}`;
  return { name: path, rowCount: rowLines.length, columns, separator, notes, place };
}

/** Lets pass only what a separator at the end of a line explains. */
function checkWidth(place: string, row: string[], headings: readonly string[]): void {
  const short = row.length < headings.length;
  if (short ? !isBlank(headings) && isBlank(headings.slice(row.length)) : isBlank(row.slice(headings.length)))
    return;
  const cause = short
    ? "The file may be cut off, or the line is no row: complete it or remove it."
    : "Put quotes around a cell that holds the separator.";
  throw new InputError(`${place} has ${counted(row.length, "cell")}, not ${headings.length}. ${cause}`);
}

async function* records(path: string, head: string, pieces: AsyncGenerator<string>, separator: string) {
  const parser = new Papa.Parser({ delimiter: separator, newline: "\n" });
  let line = 1;
  let open = "";
  const quoteError = (at: number) =>
    new InputError(
      `${path}, line ${at} has a quote that is not closed, or is followed by more text. ` +
        'The file may be cut off; inside a quoted cell, write a quote as "".',
    );

  function parse(text: string): Records {
    const { data, errors, meta }: Papa.ParseResult<string[]> = parser.parse(text, 0, true);
    const hasQuotes = text.includes('"');
    // Without quotes papaparse splits at every line end, and no row can be left open.
    open = hasQuotes ? text.slice(meta.cursor) : "";
    const lines = data.map((row) => {
      const start = line++;
      if (hasQuotes) for (const cell of row) if (cell.includes("\n")) line += cell.split("\n").length - 1;
      return start;
    });
    if (errors.length > 0 || open.length > LIMITS.lineLength)
      throw quoteError(lines[errors[0]?.row ?? -1] ?? line);
    return { rows: data, lines };
  }

  yield parse(head);
  for await (const piece of pieces) yield parse(open + piece);
  if (open !== "") throw quoteError(line);
}
