import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { createGraph, loadGraph } from "../../src/data/index.ts";
import { IdIndex, idsOf } from "../../src/io/ids.ts";
import { LIMITS } from "../../src/io/limits.ts";
import { numbersOf } from "../../src/io/table/parse.ts";
import { readTable } from "../../src/io/table/read.ts";
import { columnOf } from "../../src/io/table/table.ts";
import { cellsOf, csv, essence, expectRefusal, file, load, pairs, people, ROLES } from "./support.ts";

const CELLS = cellsOf(people());
const CLEAN = csv(CELLS);
const changed = (column, change) =>
  CELLS.map((row, at) => (at === 0 ? row : row.with(column, change(row[column], at))));
const quotedAll = (cells) => cells.map((row) => row.map((cell) => `"${cell}"`));
const grouped = (locale) => (cell) => Number(cell).toLocaleString(locale);

describe("a table gives what its clean form gives", () => {
  test.each(
    Object.entries({
      tabs: csv(CELLS, "\t"),
      semicolons: csv(CELLS, ";"),
      bars: csv(CELLS, "|"),
      "quotes and spaces": csv(quotedAll(CELLS), " "),
      "padded quotes": csv(quotedAll(CELLS), ", "),
      "padded cells": csv(CELLS, " , "),
      "CRLF and a BOM": `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`,
      "CR alone": CLEAN.replaceAll("\n", "\r"),
      "no last line end": CLEAN.trimEnd(),
      "quotes around all": csv(quotedAll(CELLS)),
      "an empty row in quotes": csv(quotedAll([...CELLS, CELLS[0].map(() => "")])),
      "a column twice": csv(CELLS.map((row) => [...row, row[2], row[6]])),
      gzip: gzipSync(CLEAN),
      zip: zipSync({ "people.csv": Buffer.from(CLEAN) }),
      "decimal commas": csv(
        changed(2, (cell) => cell.replace(".", ",")),
        ";",
      ),
      "quoted decimal commas": csv(changed(2, (cell) => `"${cell.replace(".", ",")}"`)),
      "German thousands": csv(changed(2, grouped("de")), ";"),
      "dollars and thousands": csv(changed(2, (cell) => `"$${grouped("en")(cell)}"`)),
      "empty rows": CLEAN.replaceAll("\nu1", "\n\n,,,,,,\nu1"),
      "a title": `Loans, March\n\n${CLEAN}`,
      "a padded title": `repaid;;;;;;\n${csv(CELLS, ";")}`,
      "a separator at each line's end": CLEAN.replaceAll("\n", ",\n"),
      "the index of pandas": csv(CELLS.map((row, at) => [at === 0 ? "" : at - 1, ...row])),
      "other spellings of names": CLEAN.replace("user_id", " User ID ").replace("repaid", "REPAID"),
      "True and False": csv(changed(4, (cell) => (cell === "yes" ? "True" : "False"))),
      "1 and 0 for yes and no": csv(changed(4, (cell) => Number(cell === "yes"))),
      "labels with a point": csv(changed(6, (cell) => `${cell}.0`)),
      "mixed case": csv(changed(3, (cell, at) => (at % 2 ? cell.toLowerCase() : cell))),
    }),
  )("with %s", async (_, content) => {
    expect(essence(await load(content))).toEqual(essence(await load(CLEAN)));
  });

  test.each([
    ["windows-1252", Buffer.from(csv(changed(2, (cell) => `${cell} \x80`)), "latin1")],
    ["utf-16le", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
    ["utf-16be", Buffer.from(CLEAN, "utf16le").swap16()],
  ])("in %s, once that is named", async (encoding, content) => {
    await expectRefusal(load(content), /line \d .*is not UTF-8 text.*`encoding: "windows-1252"`/);
    const graph = await load(content, { encoding });
    expect(essence(graph)).toEqual(essence(await load(CLEAN)));
    expect(graph.features[2].names).toContain("Zürich");
  });

  test("with no header, under the names column1, column2, …", async () => {
    const headless = csv(CELLS.slice(1));
    await expectRefusal(load(headless), /no column "user_id".*"column1".*no header/);
    const graph = await load(headless, { id: "column1", sensitive: "column6", label: "column7" });
    expect(essence(graph)).toEqual(essence(await load(CLEAN)));
  });

  test("from row objects and from arrays", async () => {
    const rows = people();
    const columns = Object.fromEntries(CELLS[0].map((name) => [name, rows.map((row) => row[name])]));
    for (const nodes of [rows, columns]) {
      expect(essence(await createGraph({ nodes, ...ROLES, neighbours: 0 }))).toEqual(
        essence(await load(CLEAN)),
      );
    }
  });

  test("from Parquet, with 64-bit ids intact", async () => {
    const fixture = (name) => join(import.meta.dirname, "..", "fixtures", name);
    const graph = await loadGraph({
      nodes: fixture("people.parquet"),
      edges: fixture("links.parquet"),
      id: "id",
    });
    expect(graph.ids).toEqual(["725731259612196864", "725731259612196865", "3", "4"]);
    expect(graph.features).toEqual([
      { kind: "number", name: "income", values: Float32Array.of(1.5, Number.NaN, 3, 4) },
      { kind: "category", name: "city", names: ["Lyon", "Oslo"], codes: Int32Array.of(1, 0, -1, 1) },
      { kind: "category", name: "owner", names: ["false", "true"], codes: Int32Array.of(1, 0, 1, 1) },
      { kind: "number", name: "joined", notation: { dated: true }, values: Float32Array.of(1, 2, 3, 4) },
    ]);
    expect(pairs(graph)).toEqual(["3 725731259612196865 0.5", "4 725731259612196864 2"]);
  });
});

test("missing cells are counted, and encode as the mean", async () => {
  const graph = await load(csv(changed(1, (cell, at) => ["", "NA", "null", "-"][at - 1] ?? cell)));
  expect(graph.summary).toContain('4 missing cells, in "age".');
  expect(essence(graph).values[0]).toBe(0);
});

test("dates become days, in the order that the column proves", async () => {
  const days = async (...dates) => {
    const table = await readTable(file(csv([["day", "x"], ...dates.map((date) => [`"${date}"`, 1])])));
    return Array.from(numbersOf(table, columnOf(table, "day")));
  };
  expect(await days("1970-02-01", "1970-01-01T13:00:00+01:00", "Jan 3, 1970", "2.1.1970")).toEqual([
    31, 0.5, 2, 1,
  ]);
  expect(await days("01/02/1970", "13/01/1970")).toEqual([31, 12]);
  expect(await days("01/02/1970", "01/13/1970")).toEqual([1, 12]);
  expect(await days("0001-01-01", "0099-12-31 24:00")).toEqual([-719_162, -683_003]);
  await expectRefusal(days("01/02/1970"), /line 2.*day or its month first/);
});

test("timestamps, long integers and times of day stay exact, and other columns stay float32", async () => {
  const nodes = {
    clicked: [0.1, 1_700_000_000_001, 1_700_000_000_002],
    account: [16_777_217n, "$16,777,219", null],
    seen: ["2024-01-31T10:00:01Z", new Date("2024-01-31T10:00:02Z"), "2024-01-31"],
    income: [0.1, 45_678.12, 16_000_000],
  };
  const days = (time) => 19_753 + time / 86_400;
  const rows = [0, 1, 2].map((row) => Object.values(nodes).map((cells) => cells[row] ?? ""));
  const text = Papa.unparse({ fields: Object.keys(nodes), data: rows });
  for (const graph of [
    await createGraph({ nodes, neighbours: 0 }),
    await loadGraph({ nodes: file(text), neighbours: 0 }),
  ]) {
    const [clicked, account, seen, income] = graph.features.map(({ values }) => values);
    expect(clicked).toEqual(Float64Array.of(Math.fround(0.1), 1_700_000_000_001, 1_700_000_000_002));
    expect(account).toEqual(Float64Array.of(16_777_217, 16_777_219, Number.NaN));
    expect(Array.from(seen)).toEqual([36_001, 36_002, 0].map((time) => expect.closeTo(days(time), 8)));
    expect(income).toEqual(Float32Array.from(nodes.income));
  }
});

test("one byte of another encoding is refused at its line, wherever it stands", async () => {
  const rows = "männlich,1,a\r\n".repeat(8000);
  const content = Buffer.concat(
    [`sex,x,note\r\n${rows}`, Buffer.of(0xe9), ",1,a"].map((part) => Buffer.from(part)),
  );
  await expectRefusal(loadGraph({ nodes: file(content), drop: "note" }), /line 8002 is not UTF-8/);
  await expectRefusal(loadGraph({ nodes: file(content), encoding: "ansi" }), /encoding/);
});

test("a last row is one of totals only if it looks like one", async () => {
  const read = (last, first = "partial") =>
    readTable(file(`kind,x,y\n${first},1,a\nnone,2,b\npartial,9,a\n${last}\n`), { others: "numeric" });
  expect((await read("total,5,b")).rowCount).toBe(4);
  expect((await read("total,12,b", "total")).rowCount).toBe(4);
  for (const last of ["total,12,b", "Total,4,b", '"Grand Total",5,', "Sum,,\n,,"])
    await expectRefusal(read(last), /line 5 is a row of totals/);
});

test("`missing` names more words and numbers that mean no value, in one column or in all but the ids", async () => {
  const nodes = file("id,ltv,income\n-999,70,-999\n2,EXEMPT,5\n3,-999,-999.0\n4,80,7\n");
  const read = async (missing) => {
    const { ids, features } = await loadGraph({ nodes, id: "id", missing, neighbours: 0 });
    return [ids, ...features.map(({ values }) => values)].join(" ");
  };
  await expectRefusal(read(), /line 3.*`missing: "EXEMPT"`/);
  expect(await read("Exempt,-999")).toBe("-999,2,3,4 70,NaN,NaN,80 NaN,5,NaN,7");
  expect(await read(["Exempt", "Income=-999"])).toBe("-999,2,3,4 70,NaN,-999,80 NaN,5,NaN,7");
});

test("long columns of dates and amounts read as short ones do", async () => {
  const times = Array.from({ length: 3000 }, (_, row) => new Date(1e12 + row * 3_600_001));
  const nodes = {
    iso: times,
    british: times.map((time) => time.toLocaleString("en-GB", { timeZone: "UTC" }).replace(",", "")),
    price: times.map((_, row) => `$${(1000.25 + row).toLocaleString("en")}`),
  };
  const read = (changes) => createGraph({ nodes: { ...nodes, ...changes }, neighbours: 0 });
  const [iso, british, price] = (await read()).features;
  const milliseconds = ({ values }) => Array.from(values, (day) => Math.round(day * 86_400_000));
  expect(milliseconds(iso)).toEqual(times.map(Number));
  expect(milliseconds(british)).toEqual(times.map((time) => time - (time % 1000)));
  expect(british.notation).toEqual({ dated: true, order: "day-first" });
  expect(Array.from(price.values)).toEqual(times.map((_, row) => 1000.25 + row));
  await expectRefusal(read({ iso: [...times.slice(1), 7] }), /stands among numbers/);
  await expectRefusal(
    read({ british: nodes.british.with(2999, "01/31/2002 10:00:00") }),
    /row 2999.*not day-first/,
  );
});

test("a short scale with words is a category, and `categorical` makes one of codes", async () => {
  const scale = await load(csv(changed(1, (_, at) => ["0", "1", "2", "3+"][at % 4])));
  expect(scale.features[0].names).toEqual(["0", "1", "2", "3+"]);
  const codes = await load(csv(changed(1, (_, at) => ["007", "12"][at % 2])), { categorical: "age" });
  expect(codes.features[0].names).toEqual(["007", "12"]);
});

test("a number that reads two ways is refused until `decimal` settles it", async () => {
  const content = csv(changed(2, (_, at) => `"${at},250"`));
  await expectRefusal(load(content), /line 2, column "income": "1,250" could be 1250 or 1.25/);
  expect((await load(content, { decimal: "." })).features[1].values[0]).toBe(1250);
  expect((await load(content, { decimal: "," })).features[1].values[0]).toBe(1.25);
});

test.each([
  ["a row cut off", CLEAN.slice(0, -6), /line 41 has 5 cells, not 7.*cut off/],
  ["an extra cell", CLEAN.replace("u7,", "u7,1,"), /line 9 has 8 cells/],
  ["an open quote", CLEAN.replace("u7,", '"u7,'), /line 9 has a quote/],
  [
    "a fault after a cell of two lines",
    CLEAN.replace("u2,", '"u\n2",').replace("u7,", ""),
    /line 10 has 6 cells/,
  ],
  ["a repeated id", CLEAN.replace("u7,", "u2,"), /line 9.*"u2" is also on line 4/],
  ["an empty id", CLEAN.replace("u7,", ","), /line 9.*id is empty/],
  [
    "a word among numbers",
    csv(changed(2, (cell, at) => (at === 5 ? "#DIV/0!" : cell))),
    /line 6, column "income"/,
  ],
  [
    "a date among numbers",
    csv(changed(2, (cell, at) => (at === 5 ? "01.05.2024" : cell))),
    /line 6.*among numbers/,
  ],
  ["a letter among numbers", csv(changed(2, (cell, at) => (at === 5 ? "T" : cell))), /line 6.*among numbers/],
  ["a number beyond float32", csv(changed(2, (cell, at) => (at === 5 ? "1e99" : cell))), /line 6.*too large/],
  ["a repeated name", CLEAN.replace("city", "age"), /two columns named "age"/],
  ["an unknown column", CLEAN.replace("repaid", "paid"), /no column "repaid".*"paid"/],
  ["a row of totals", `${CLEAN}Total,1,2,,,,\n`, /line 42 is a row of totals/],
  [
    "an hour that there is not",
    csv(changed(1, (_, at) => `2024-01-31 ${at === 5 ? "99:99" : "10:00"}`)),
    /line 6.*no real date or time/,
  ],
  ["no rows", csv(CELLS.slice(0, 1)), /has no rows/],
  ["nothing", "", /is empty/],
  ["a gzip file cut off", gzipSync(CLEAN).subarray(0, 200), /cut off/],
  [
    "an archive of two files",
    zipSync({ "a.xml": Buffer.from("a"), "b.xml": Buffer.from("b") }),
    /holds 2 files. Unpack it/,
  ],
  ["damaged Parquet", "PAR1\x15 and no more", /as Parquet/],
  ["binary data", Buffer.of(1, 0, 2, 0), /line 1 holds a NUL byte/],
  ["too many columns", `${"x,".repeat(LIMITS.columns)}x\n`, /limit of 50,000 columns/],
])("%s is refused", (_, content, message) => expectRefusal(load(content), message));

test("a missing file and a folder are refused", async () => {
  await expectRefusal(loadGraph({ nodes: "absent.csv" }), /absent.csv: there is no such file/);
  await expectRefusal(loadGraph({ nodes: import.meta.dirname }), /it is a folder/);
});

test("too many rows or categories are refused", async () => {
  await expectRefusal(
    createGraph({ nodes: { x: new Float32Array(LIMITS.nodes + 1) } }),
    /limit of 10,000,000 rows/,
  );
  const street = Array.from({ length: 1_000_010 }, (_, row) => `street ${Math.floor(row / 10)}`);
  await expectRefusal(createGraph({ nodes: { street } }), /"street" is over the limit of 100,000 categories/);
});

test("messages carry no terminal escapes", async () => {
  const error = await load(csv(changed(2, (cell, at) => (at === 1 ? "\x1b[2J" : cell)))).catch(
    (thrown) => thrown,
  );
  expect(error.message).toContain("[2J");
  expect(error.message).not.toContain("\x1b");
});

test("ids that were protected from a spreadsheet still match", async () => {
  const ids = ["=1+1", "+41", "-5", "@ann", "'=x", "o'neil", "007"];
  const read = async (escapeFormulae) => {
    const text = Papa.unparse(
      ids.map((id) => ({ id, score: 0.1 })),
      { escapeFormulae },
    );
    return idsOf(await readTable(file(text), { text: ["id"] }), "id");
  };
  const index = new IdIndex(await read(false));
  expect((await read(true)).map((id) => index.rowOf(id))).toEqual([0, 1, 2, 3, 4, 5, 6]);
});

test("a long load reports progress and can be aborted", async () => {
  const nodes = file(`x,y\n${"1,2\n".repeat(1_000_000)}`);
  const controller = new AbortController();
  const reports = [];
  const onProgress = (progress) => {
    reports.push(progress);
    controller.abort();
  };
  await expect(loadGraph({ nodes, signal: controller.signal, onProgress })).rejects.toMatchObject({
    name: "AbortError",
  });
  expect(reports).toEqual([{ stage: "read", name: nodes, done: 2 ** 20, total: 4_000_004 }]);
});
