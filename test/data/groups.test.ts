// Who is in no group, groups as probabilities, and row weights.
import { describe, expect, test } from "vitest";
import { UNKNOWN } from "../../src/arrays.ts";
import { createGraph, hashGraph, rowsIn } from "../../src/data/index.ts";
import { Draws } from "../../src/draws.ts";
import { disclose } from "../../src/groups/index.ts";
import { train } from "../../src/study/train.ts";
import { SHORT, withTask } from "../groups/support.ts";
import { expectClose } from "../support/close.ts";
import { range } from "../support/matrices.ts";
import { create, cycle, expectRefusal } from "./support.ts";

describe("a value that could be a group or the lack of one", () => {
  const grouped = (values, options) => create({ g: cycle(values) }, { sensitive: "g", ...options });

  test.each([
    "Unknown",
    "NA",
    "U",
    "-",
    "Declined to state",
    "Prefer not to say",
    "I don't wish to answer",
    "not_reported",
    "Information not provided",
    "Other/Unknown",
    "keine Angabe",
    "non renseigné",
  ])("is asked about, and the answer holds either way: %s", async (word) => {
    const values = ["EU", "Asia", word];
    await expectRefusal(grouped(values), `pass \`noGroup: ${JSON.stringify(word)}\``);
    const without = await grouped(values, { noGroup: word.toUpperCase() });
    expect(without.groups).toEqual({ names: ["Asia", "EU"], codes: Int32Array.from(cycle([1, 0, UNKNOWN])) });
    const { groups } = await grouped(values, { noGroup: "none" });
    expect(groups.names[groups.codes[2]]).toBe(word);
  });

  test.each([
    [["Native American", "Non-binary", "Other", "Not Hispanic or Latino", "X"], 5],
    [["F", "M", "", "N/A", "null", "?"], 2],
    [[0, 1, "NA"], 2],
    [[-1, 1], 2],
  ])("is not among %j", async (values, count) => {
    expect((await grouped(values)).groups.names).toHaveLength(count);
  });

  test("may be the word none itself", async () => {
    const values = ["Hindu", "Muslim", "None"];
    await expectRefusal(grouped(values), 'every value is a group, pass `noGroup: ""`');
    expect((await grouped(values, { noGroup: "" })).groups.names).toHaveLength(3);
    expect((await grouped(values, { noGroup: "None" })).groups.names).toHaveLength(2);
  });

  test("is not settled by a misspelt answer", () =>
    expectRefusal(grouped(["F", "M", "Unknown"], { noGroup: "Unkown" }), /holds "Unknown"/));

  test("is left out before a cut", async () => {
    const ages = [20, 60, -1, "declined"];
    await expectRefusal(grouped(ages, { cut: "g=40" }), /holds "-1", "declined"/);
    const { groups } = await grouped(ages, { cut: "g=40", noGroup: "-1,declined" });
    expect([...groups.codes]).toEqual(cycle([0, 1, UNKNOWN, UNKNOWN]));
  });
});

test("each attribute stands by itself too, and a run sees it only where it sees the group", async () => {
  const columns = { y: cycle([0, 1]), sex: cycle(["F", "M", "M", "F", null]), age: cycle([20, 30, 70]) };
  const graph = await create(columns, { label: "y", sensitive: "sex,age", cut: "age=65" });
  expect(graph.attributes).toEqual([
    { column: "sex", names: ["F", "M"], codes: Int32Array.from(cycle([0, 1, 1, 0, UNKNOWN])) },
    { column: "age", names: ["under 65", "65 and over"], codes: Int32Array.from(cycle([0, 0, 1])) },
  ]);
  const shown = ({ codes }) => range(60).filter((row) => codes[row] !== UNKNOWN);
  const { attributes, split } = disclose(graph, 0).supervision;
  expect(shown(attributes[1])).toEqual(range(60).filter((row) => !rowsIn(split, "test").includes(row)));
  const few = disclose(graph, 0, 12);
  expect(few.supervision.attributes.map(shown)).toEqual([
    shown(few.visible.groups),
    shown(few.visible.groups),
  ]);
});

describe("groups as probabilities", () => {
  const given = (first, second, options, more) =>
    create(
      { p_red: cycle(first), p_blue: cycle(second), ...more },
      { groupProbabilities: "p_red,p_blue", ...options },
    );

  test.each([
    [
      [0.25, 1, null],
      [0.75, null, null],
    ],
    [
      [25, 99, 0],
      [75, 0, 0],
    ],
    [
      ["25%", "100%", ""],
      ["75%", "0%", ""],
    ],
  ])("are read from %j and %j", async (first, second) => {
    const { groups, memberships, features } = await given(first, second);
    expect(groups).toEqual({ names: ["p_red", "p_blue"], codes: new Int32Array(60).fill(UNKNOWN) });
    expect([...memberships]).toEqual(cycle([0.25, 0.75, 1, 0, 0, 0], 120));
    expect(features.map(({ name }) => name)).toEqual(["x"]);
  });

  test("give way to a group that is stated", async () => {
    const { groups, memberships } = await given(
      [0.5],
      [0.5],
      { sensitive: "said" },
      { said: cycle(["Blue", ""]) },
    );
    expect([...groups.codes]).toEqual(cycle([1, UNKNOWN]));
    expect([...memberships]).toEqual(cycle([0, 1, 0.5, 0.5], 120));
  });

  test.each([
    [[0.5, 0.2], [0.5], {}, /row 1: "p_red", "p_blue" sum to 0.7/],
    [[50, 0.5], [50, 0.5], {}, /sum to 1, and should sum to 100/],
    [[1.5], [-0.5], {}, /column "p_blue": the number is negative/],
    [[null], [null], {}, /no probability/],
    [[1], [0], { groupProbabilities: "p_red" }, /two or more/],
    [[1], [0], { sensitive: "x" }, /which of "p_red", "p_blue" is the group "1"/],
  ])("refusal %#", (first, second, options, message) =>
    expectRefusal(given(first, second, options), message),
  );

  describe("in a run", async () => {
    const random = new Draws(4);
    const nodes = range(8000).map(() => {
      const red = random.uniform();
      const isRed = +(random.uniform() < red);
      return { red, blue: 1 - red, isRed, x: random.normal(), y: random.below(2) };
    });
    const graph = await createGraph({ nodes, label: "y", groupProbabilities: "red,blue" });

    test("are not shown for test rows", () => {
      const { memberships, split } = disclose(graph, 0).supervision;
      expect([...memberships]).toEqual(
        [...graph.memberships].map((p, cell) => (split[cell >> 1] === 2 ? 0 : p)),
      );
    });

    test("give each group's own mean, where a mean weighted by them would give 2/3 and 1/3", () =>
      withTask(graph, undefined, ({ train, graph: { order }, membership }) => {
        const isRed = order.arrange(Float32Array.from(nodes, (row) => row.isRed));
        const meanOf = (weights) =>
          weights.reduce((mean, weight, row) => mean + weight * isRed[train.nodes[row]], 0);
        expectClose(
          membership()
            .averages(train.nodes, () => 1)
            .map(meanOf),
          [1, 0],
          0.04,
        );
      }));

    test("are refused by what needs each person's own group", async () => {
      await expectRefusal(train(graph, { ...SHORT, method: "threshold" }), /needs each person's own group/);
      await expectRefusal(train(graph, { ...SHORT, knownGroups: 100 }), /cannot be hidden/);
    });
  });
});

describe.each([
  ["weight", "weights", 0],
  ["incumbent", "incumbent", Number.NaN],
])("the column %s", (role, field, masked) => {
  const load = (values) => create({ y: cycle([0, 1]), w: cycle(values) }, { label: "y", [role]: "w" });

  test("is no feature, is in the fingerprint, and is not shown for test rows", async () => {
    const graph = await load([2.5, 0, 1]);
    expect([[...graph[field]], graph.features.length]).toEqual([cycle([2.5, 0, 1]), 1]);
    expect(hashGraph(await load([2.5, 0, 2]))).not.toBe(hashGraph(graph));
    const { supervision } = disclose(graph, 0);
    expect(supervision[field]).toEqual(
      graph[field].map((value, row) => (supervision.split[row] === 2 ? masked : value)),
    );
  });

  test("may not be blank", () => expectRefusal(load([1, null]), /row 1, column "w": the \w+ is missing/));
});

test.each([
  [[1, -1], /the weight is negative/],
  [[1, 1, 1, "Infinity"], /"Infinity" is not a number/],
  [[0], /every row a weight of 0/],
])("weights of %j are refused", (values, message) =>
  expectRefusal(create({ w: cycle(values) }, { weight: "w" }), message),
);
