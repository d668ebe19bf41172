// Writes workbooks and NumPy files for benchmarks and tests, as their specifications lay them out.
import { zipSync } from "fflate";

type Cell = string | number | Date | null | undefined;

const zipOf = (files: Record<string, string | Uint8Array>) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, Buffer.from(content)])));

function cellXml(value: Cell, address: string): string {
  if (value === null || value === undefined) return "";
  if (value instanceof Date)
    return `<c r="${address}" s="1"><v>${25_569 + value.getTime() / 86_400_000}</v></c>`;
  if (typeof value === "number") return `<c r="${address}"><v>${value}</v></c>`;
  if (value.startsWith("#")) return `<c r="${address}" t="e"><v>${value}</v></c>`;
  return `<c r="${address}" t="inlineStr"><is><t>${value}</t></is></c>`;
}

/** A to Z, and then AA. */
const lettersOf = (column: number): string =>
  column < 0 ? "" : lettersOf(Math.floor(column / 26) - 1) + String.fromCharCode(65 + (column % 26));

const rowXml = (cells: readonly Cell[], row: number) =>
  `<row r="${row + 1}">${cells.map((cell, at) => cellXml(cell, lettersOf(at) + (row + 1))).join("")}</row>`;

/** Takes rows of cells by the name of their sheet. */
export function workbook(sheets: Record<string, readonly Cell[][]>) {
  const names = Object.keys(sheets);
  const type = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet";
  const listed = names.map((name, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="r${at}"/>`);
  const places = names.map(
    (_, at) => `<Relationship Id="r${at}" Type="${type}" Target="worksheets/${at}.xml"/>`,
  );
  const bodies = names.map((name, at) => [
    `xl/worksheets/${at}.xml`,
    `<worksheet><sheetData>${sheets[name].map(rowXml).join("")}</sheetData></worksheet>`,
  ]);
  return zipOf({
    "xl/workbook.xml": `<workbook><sheets>${listed.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${places.join("")}</Relationships>`,
    "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
    ...Object.fromEntries(bodies),
  });
}

type Values = readonly unknown[];

const integers = (values: Values) => BigInt64Array.from(values, (value) => BigInt(String(value)));

const texts = (length: number) => (values: Values) =>
  Uint32Array.from(
    values.map((text) => String(text).padEnd(length, "\0")).join(""),
    (letter) => letter.codePointAt(0) ?? 0,
  );

const ENCODERS = {
  "<f4": (values: Values) => Float32Array.from(values, Number),
  "<f8": (values: Values) => Float64Array.from(values, Number),
  "<i4": (values: Values) => Int32Array.from(values, Number),
  "<i8": integers,
  "<M8[D]": integers,
  "|b1": (values: Values) => Uint8Array.from(values, Number),
  "|S3": (values: Values) => new TextEncoder().encode(values.join("")),
  "<U4": texts(4),
  "<U12": texts(12),
  "|O": () => new Uint8Array(8),
};

export function npy(type: keyof typeof ENCODERS, values: Values, shape = [values.length], byColumn = false) {
  const lengths = shape.length === 1 ? `${shape},` : shape.join(", ");
  const header = `{'descr': '${type}', 'fortran_order': ${byColumn ? "True" : "False"}, 'shape': (${lengths}), }`;
  const start = Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header.padEnd(117)}\n`, "latin1");
  return Buffer.concat([start, Buffer.from(ENCODERS[type](values).buffer)]);
}

export const npz = (arrays: Record<string, Uint8Array>) =>
  zipOf(Object.fromEntries(Object.entries(arrays).map(([name, array]) => [`${name}.npy`, array])));

/** As `scipy.sparse.save_npz` writes a matrix; `parts` are its indices. */
export const sparse = (format: string, shape: Values, data: Values, parts: Record<string, Values>) =>
  npz({
    ...Object.fromEntries(Object.entries(parts).map(([name, indices]) => [name, npy("<i4", indices)])),
    format: npy("|S3", [format], []),
    shape: npy("<i8", shape),
    data: npy("<f8", data),
    _is_array: npy("|b1", [1], []),
  });
