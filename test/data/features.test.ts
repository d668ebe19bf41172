// Which columns become features, and what the loader says about them.
import { expect, test } from "vitest";
import { createGraph } from "../../src/data/index.ts";
import { range } from "../support/matrices.ts";
import { cellsOf, create, csv, cycle, expectRefusal, load, people, ROLES } from "./support.ts";

const namesOf = ({ features }) => features.map(({ name }) => name);

test("with no edge list there are no links, unless they are asked for", async () => {
  expect(await create({})).toMatchObject({
    linkRule: { kind: "none" },
    links: { neighbours: new Int32Array() },
  });
  expect((await create({}, { neighbours: 2 })).linkRule).toMatchObject({ kind: "nearest", k: 2 });
});

test("`features` lists the only columns to read", async () => {
  const nodes = people().map((row) => ({ ...row, born: "1/2/03" }));
  expect(namesOf(await createGraph({ nodes, ...ROLES, features: "City,age" }))).toEqual(["age", "city"]);
  expect(namesOf(await createGraph({ nodes, ...ROLES, features: "" }))).toEqual([]);
  await expectRefusal(createGraph({ nodes, ...ROLES, features: "agee" }), /no column "agee"/);
  await expectRefusal(createGraph({ nodes, ...ROLES, features: "age,gender" }), /two roles/);
});

test("all columns of names are left out at once, and codes with thousands of values are kept", async () => {
  const nodes = range(24_000).map((row) => ({
    mail: `m${row}`,
    first: `f${row % 3000}`,
    last: `l${row % 5000}`,
    zip: `z${row % 2000}`,
  }));
  const { warnings, features } = await createGraph({ nodes });
  expect(warnings).toEqual([expect.stringContaining('leave out the text of "mail", "first", "last":')]);
  expect(features.at(-1).names).toHaveLength(2000);
});

test("codes keep their spelling", async () => {
  const { features } = await create(
    { code: cycle(["250.1", "250.10", "007", "7"]) },
    { categorical: "code" },
  );
  expect(features[1]).toMatchObject({
    names: ["007", "7", "250.1", "250.10"],
    codes: Int32Array.from(cycle([2, 3, 0, 1])),
  });
});

test.each(["", "Unnamed: 0"])(
  "the index of pandas, headed %j, is left out even after sorting and filtering",
  async (heading) => {
    const cells = cellsOf(people()).map((row, at) => [at === 0 ? heading : (at * 37) % 101, ...row]);
    expect(namesOf(await load(csv(cells)))).toEqual(["age", "income", "city", "owner"]);
  },
);

test("the summary and the warnings count rare values, and never quote them", async () => {
  const nodes = people(200).map((row) => ({ ...row, note: "none", grade: "ab"[row.repaid] }));
  Object.assign(nodes[0], { note: "Secret remark", gender: "secret gender" });
  Object.assign(nodes[1], { note: "SECRET  remark" });
  for (const row of nodes.slice(0, 3)) row.grade = "secret grade";
  const { summary, warnings } = await createGraph({ nodes, ...ROLES, label: "grade", drop: "repaid" });
  const said = [...summary, ...warnings].join("\n");
  expect(said).not.toMatch(/secret/i);
  expect(said).toMatch(
    /"note": merged 1 other spelling.*"note": too rare.*1 value, in 2 rows.*"F" \d+ rows, "M" \d+ rows, 1 with under 10 rows/s,
  );
});
