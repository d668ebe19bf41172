// Writes small workbooks and NumPy files, as their specifications lay them out.
import { zipSync } from "fflate";

const zipOf = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, Buffer.from(content)])));

function cellXml(value, address) {
  if (value === null) return "";
  if (value instanceof Date) return `<c r="${address}" s="1"><v>${25_569 + value / 86_400_000}</v></c>`;
  if (typeof value === "number") return `<c r="${address}"><v>${value}</v></c>`;
  if (value.startsWith("#")) return `<c r="${address}" t="e"><v>${value}</v></c>`;
  return `<c r="${address}" t="inlineStr"><is><t>${value}</t></is></c>`;
}

const rowXml = (cells, row) =>
  `<row r="${row + 1}">${cells.map((cell, at) => cellXml(cell, String.fromCharCode(65 + at) + (row + 1))).join("")}</row>`;

/** Takes rows of cells by the name of their sheet. */
export function workbook(sheets) {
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

const ENCODERS = {
  "<f4": (values) => Float32Array.from(values),
  "<f8": (values) => Float64Array.from(values),
  "<i4": (values) => Int32Array.from(values),
  "<i8": (values) => BigInt64Array.from(values, BigInt),
  "<M8[D]": (values) => BigInt64Array.from(values, BigInt),
  "|b1": (values) => Uint8Array.from(values),
  "|S3": (values) => new TextEncoder().encode(values.join("")),
  "<U4": (values) =>
    Uint32Array.from(values.map((text) => text.padEnd(4, "\0")).join(""), (letter) => letter.codePointAt(0)),
  "|O": () => new Uint8Array(8),
};

export function npy(type, values, shape = [values.length], byColumn = false) {
  const lengths = shape.length === 1 ? `${shape},` : shape.join(", ");
  const header = `{'descr': '${type}', 'fortran_order': ${byColumn ? "True" : "False"}, 'shape': (${lengths}), }`;
  const start = Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header.padEnd(117)}\n`, "latin1");
  return Buffer.concat([start, Buffer.from(ENCODERS[type](values).buffer)]);
}

export const npz = (arrays) =>
  zipOf(Object.fromEntries(Object.entries(arrays).map(([name, array]) => [`${name}.npy`, array])));

/** As `scipy.sparse.save_npz` writes a matrix; `parts` are its indices. */
export const sparse = (format, shape, data, parts) =>
  npz({
    ...Object.fromEntries(Object.entries(parts).map(([name, indices]) => [name, npy("<i4", indices)])),
    format: npy("|S3", [format], []),
    shape: npy("<i8", shape),
    data: npy("<f8", data),
    _is_array: npy("|b1", [1], []),
  });
