// What the text of one cell means: a number, a date, yes or no, a category or nothing.
import { isUtf8 } from "node:buffer";
import { type DateOrder, dayOf, isDate } from "./dates.ts";

export type DecimalMark = "." | ",";

/** Drops padding, and what protects text from a spreadsheet: the apostrophe of '=x and the wrap of ="007". */
export function cleanCell(cell: string): string {
  const text = cell.trim();
  // A CSV parser leaves the quotes on a cell that has a space before them.
  if (text[0] === '"' && cell[0] === " ") return text.replace(/^"(.*)"$/, "$1").trim();
  if (text[0] === "'" && /^'+[=+\-@\t\r\n]/.test(text)) return cleanCell(text.replace(/^'+/, ""));
  return text[0] === "=" ? text.replace(/^="(.*)"$/, "$1") : text;
}

/** The text that a value from memory or from Parquet would have in a file. */
export function cellText(value: unknown): string {
  if (value === null || value === undefined || Number.isNaN(value)) return "";
  if (value instanceof Uint8Array)
    return bytesText(Buffer.from(value.buffer, value.byteOffset, value.length));
  return value instanceof Date ? (value.toJSON() ?? "") : String(value);
}

/** Old writers store text as bytes. Other bytes, such as a UUID's, are spelled out so that no two become one. */
function bytesText(bytes: Buffer): string {
  const isText = isUtf8(bytes) && bytes.every((byte) => byte >= 0x20);
  return isText ? bytes.toString() : `0x${bytes.toString("hex")}`;
}

export const fitsFloat32 = (value: unknown): value is number =>
  typeof value === "number" && Math.abs(value) < 3.4e38;

export const isMissing = (text: string) => /^(|na|n\/a|#n\/a|nan|<na>|null|\(null\)|\\n|\?)$/i.test(text);

/** Among numbers, more words mean "no value". Among words, "none" is an answer. */
export const isMissingNumber = (text: string) =>
  isMissing(text) || /^(none|nil|nat|missing|unknown|undefined|n\.a\.|[-–—.]+)$/i.test(text);

/** 1 for yes, 0 for no, NaN for all else. */
export function truthOf(text: string): number {
  if (/^(true|yes|t|y)$/i.test(text)) return 1;
  return /^(false|no|f|n)$/i.test(text) ? 0 : Number.NaN;
}

/** Whether the texts are yes and no in one convention: beside `N`, an `F` is a code, not false. */
export function areTruths(texts: readonly string[]): boolean {
  const uses = (letters: RegExp) => texts.some((text) => letters.test(text));
  return texts.every((text) => !Number.isNaN(truthOf(text))) && !(uses(/^[tf]$/i) && uses(/^[yn]$/i));
}

/** Takes the currency sign, percent sign, accountant's brackets and typographic minus off a number. */
function undressed(text: string): string {
  return text
    .replace(/[！-～]+/g, (fullWidth) => fullWidth.normalize("NFKC"))
    .replace(/\s?[\p{Sc}%]\s?/u, "")
    .replace(/^\((.*)\)$/, "-$1")
    .replace(/^[−–]/, "-")
    .replace(/^([\d.,]+)-$/, "-$1");
}

const HAS_DIGIT = /\d|[０-９]/;
const WRITTEN = {
  ".": /^[+-]?(\d+\.?\d*|\.\d+|[1-9]\d{0,2}((,\d\d)*,\d{3}|([,\s'’]\d{3})+)(\.\d*)?)(e[+-]?\d+)?$/i,
  ",": /^[+-]?(\d+,?\d*|,\d+|[1-9]\d{0,2}([.\s'’]\d{3})+(,\d*)?)(e[+-]?\d+)?$/i,
};

/** Reads a number as people write it, such as `$1,200.50` or `12 %`, and gives NaN for all else. */
export function writtenNumber(text: string, mark: DecimalMark): number {
  if (!HAS_DIGIT.test(text)) return Number.NaN;
  const bare = undressed(text);
  if (text.length > 400 || !WRITTEN[mark].test(bare)) return Number.NaN;
  const digits = mark === "." ? bare.replace(/[,\s'’]/g, "") : bare.replace(/[.\s'’]/g, "").replace(",", ".");
  return Number(digits) / (text.includes("%") ? 100 : 1) + 0;
}

/** The decimal mark that a cell proves: `0,5` and `1.200,50` prove the comma; `1,200` proves nothing. */
export function provenMark(text: string): DecimalMark | undefined {
  const withPoint = !Number.isNaN(writtenNumber(text, "."));
  const withComma = !Number.isNaN(writtenNumber(text, ","));
  if (withPoint === withComma) return undefined;
  return withPoint ? "." : ",";
}

/** Whether it is one number with a decimal point and another with a decimal comma, as `1,200` is. */
export const hasTwoReadings = (text: string) =>
  /[.,]/.test(text) && Math.abs(writtenNumber(text, ".") - writtenNumber(text, ",")) > 0;

/** The number that a cell of a numeric column stands for, and NaN if it has none. */
export function numberOf(text: string, mark: DecimalMark, order?: DateOrder): number {
  const written = writtenNumber(text, mark);
  if (!Number.isNaN(written)) return written;
  const truth = truthOf(text);
  return Number.isNaN(truth) ? dayOf(text, order) : truth;
}

/** Whether the cell is a number or a date under some convention. */
export const couldBeNumber = (text: string) =>
  HAS_DIGIT.test(text) &&
  (!Number.isNaN(writtenNumber(text, ".")) || !Number.isNaN(writtenNumber(text, ",")) || isDate(text));

/** Equal for spellings of one value: `Male` and `male`, or `1` and `1.0`. */
export function valueKey(text: string, mark: DecimalMark = "."): string {
  const number = writtenNumber(text, mark);
  if (Math.abs(number) <= Number.MAX_SAFE_INTEGER) return String(number);
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/(?<=\p{L})\.$/u, "");
}

/** Equal for spellings of one column name: `Loan Amount`, `loan_amount` and `loanAmount`. */
export function nameKey(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_\-\p{Cf}]/gu, "");
}

/** Equal for texts that differ only in their numbers. */
export const shapeOf = (text: string) => text.replace(/\d+/g, "0");
