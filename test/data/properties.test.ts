import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { loadGraph } from "../../src/data/index.ts";
import { InputError } from "../../src/errors.ts";
import { cleanCell } from "../../src/io/table/cells.ts";
import { plainNumber } from "../../src/io/table/digits.ts";
import { numbersOf, textsOf } from "../../src/io/table/parse.ts";
import { readTable } from "../../src/io/table/read.ts";
import { cellsOf, csv, file, pairs, people, ROLES } from "./support.ts";

const check = (property, numRuns = 100) => fc.assert(property, { seed: 1, numRuns });
const lineEnd = fc.constantFrom("\n", "\r\n", "\r");
const textOf = (letters, maxLength) => fc.string({ unit: fc.constantFrom(...letters), maxLength });

test("plain numbers read as Number reads them", () => {
  const agrees = (text) => {
    const expected = text === "" ? Number.NaN : Number(text) + 0;
    expect(Math.fround(plainNumber(`7${text}7`, 1, text.length + 1)) + 0).toBe(Math.fround(expected) + 0);
  };
  check(fc.property(textOf("00159.+-eE", 8), agrees), 5000);
  check(fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }).map(String), agrees), 2000);
  const exact = (value) => plainNumber(value.toExponential(18), 0, value.toExponential(18).length) === value;
  check(fc.property(fc.integer({ min: 0, max: 1e15 }), exact), 2000);
});

test("any table that is written is read back, across the pieces of a long file", () => {
  const row = fc.tuple(
    fc.integer(),
    textOf('ab ,;\t|"\né烈😀', 12),
    fc.float({ noNaN: true, min: -1e6, max: 1e6 }),
  );
  const style = fc.record({
    delimiter: fc.constantFrom(",", ";", "\t", "|"),
    newline: lineEnd,
    quotes: fc.boolean(),
  });
  const encoding = fc.constantFrom("utf8", "utf16le");
  const repeats = fc.constantFrom(1, 1, 1, 700);
  return check(
    fc.asyncProperty(
      fc.array(row, { minLength: 1 }),
      style,
      encoding,
      repeats,
      async (some, style, encoding, times) => {
        const data = Array(times).fill(some).flat();
        const text = Papa.unparse({ fields: ["n", "note", "x"], data }, style);
        const table = await readTable(file(Buffer.from(`\ufeff${text}`, encoding)), {
          text: ["note"],
          others: "numeric",
          decimal: ".",
          encoding: encoding === "utf8" ? undefined : "utf-16le",
        });
        const [n, note, x] = table.columns;
        expect(numbersOf(table, n).join()).toBe(data.map((cells) => cells[0]).join());
        expect(textsOf(table, note).join("~")).toBe(data.map((cells) => cleanCell(cells[1])).join("~"));
        expect(numbersOf(table, x).join()).toBe(Float32Array.from(data, (cells) => cells[2]).join());
      },
    ),
  );
});

test("any edge list gives the set of its pairs, in sorted rows", () => {
  const edges = fc.array(fc.tuple(fc.nat(29), fc.nat(29)), { maxLength: 300, size: "max" });
  const separator = fc.constantFrom(" ", "  ", "\t", ",", ", ", ";");
  const spell = fc.constantFrom(
    String,
    (row) => row.toExponential(18),
    (row) => `"${row}"`,
  );
  const nodes = file(`x,y\n${"1,2\n".repeat(30)}`);
  return check(
    fc.asyncProperty(
      edges,
      separator,
      lineEnd,
      spell,
      fc.boolean(),
      async (edges, separator, end, spell, header) => {
        const lines = [...(header ? [["from", "to"]] : []), ...edges.map((edge) => edge.map(spell))];
        const graph = await loadGraph({
          nodes,
          edges: file(csv(lines, separator).replaceAll("\n", end)),
          firstRow: 0,
          edgeHeader: header ? undefined : "no",
        });
        const expected = edges.filter(([a, b]) => a !== b).map((edge) => edge.toSorted().join(" "));
        expect(pairs(graph)).toEqual([...new Set(expected)].sort());
        const { rowStart, neighbours } = graph.links;
        expect(neighbours.length).toBe(2 * pairs(graph).length);
        const ordered = (other, at) => rowStart.includes(at) || neighbours[at - 1] < other;
        expect(neighbours.every(ordered)).toBe(true);
      },
    ),
  );
});

test("damaged files either load or get an InputError", () => {
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(12), textOf('0-.,;"\n\t e#\0é', 3)), { maxLength: 3 });
  const damaged = (text, cuts) => {
    const letters = [...text];
    for (const [at, length, put] of cuts) letters.splice(at % text.length, length, put);
    return letters.join("");
  };
  const [table, links] = [csv(cellsOf(people(12))), "from,to,weight\nu1,u2,1\nu3,u4,0.5\nu5,u1,2\n"];
  return check(
    fc.asyncProperty(damage, damage, async (inTable, inLinks) => {
      const paths = { nodes: file(damaged(table, inTable)), edges: file(damaged(links, inLinks)) };
      const outcome = await loadGraph({ ...paths, ...ROLES }).catch((error) => error);
      if (outcome instanceof Error) expect(outcome).toBeInstanceOf(InputError);
      else expect(outcome.links.rowStart).toHaveLength(outcome.nodeCount + 1);
    }),
    500,
  );
});
