import { describe, expect, test } from "vitest";
import { createGraph, syntheticLarge, syntheticLending } from "../../src/data/index.ts";
import { create, cycle, expectRefusal, people, ROLES } from "./support.ts";

describe("labels", () => {
  const labelled = (values, options) => create({ y: cycle(values) }, { label: "y", ...options });

  test.each([
    [[1, -1], {}, ["-1", "1"], [1, 0], 1],
    [["Yes", "no", "", "TRUE"], {}, ["no", "TRUE"], [1, 0, -1, 1], 1],
    [[-1, 0, 1], { unlabelled: -1 }, ["0", "1"], [-1, 0, 1], 1],
    [[-1, 0, 1], { unlabelled: "none" }, ["-1", "0", "1"], [0, 1, 2], 2],
    [[0, 1], { favourable: 0 }, ["0", "1"], [0, 1], 0],
    [[0, 1], { positive: 0 }, ["1", "0"], [1, 0], 1],
    [[0, 1, 2], { positive: "1,2" }, ["0", "1|2"], [0, 1, 1], 1],
    [["approved", "denied"], { favourable: "Approved" }, ["denied", "approved"], [1, 0], 1],
    [["approved", "denied"], {}, ["denied", "approved"], [1, 0], 1],
    [["Fully Paid", "Charged Off"], {}, ["Charged Off", "Fully Paid"], [1, 0], 1],
    [["hired", "not_hired"], {}, ["not_hired", "hired"], [1, 0], 1],
    [["default", "repaid"], { positive: "default" }, ["repaid", "default"], [1, 0], 0],
    [["approved", "denied"], { favourable: "denied" }, ["approved", "denied"], [0, 1], 1],
    [["late", "paid"], { positive: "late", favourable: "paid" }, ["paid", "late"], [1, 0], 0],
    [["F", "N", "T"], { positive: "N" }, ["F|T", "N"], [0, 1, 0], 1],
    [[10, 9, 2], {}, ["2", "9", "10"], [2, 1, 0], 2],
    [[4.5, 5, "x"], { cut: "y=5", unlabelled: "x" }, ["under 5", "5 and over"], [0, 1, -1], 1],
  ])("%j with %j", async (values, options, names, codes, favourable) => {
    const { labels } = await labelled(values, options);
    expect(labels).toEqual({ names, codes: Int32Array.from(cycle(codes)), favourable });
  });

  test.each([
    [[-1, 0, 1], {}, /Does -1 mean.*`unlabelled: -1`/],
    [[-1, 0, 1], { positive: 1 }, /Does -1 mean/],
    [[...Array(60).keys()], {}, /60 different values.*`positive`/],
    [[2, ...cycle([0, 1])], {}, /class "2" has 1 row.*`positive`/],
    [[1], {}, /only "1"/],
    [[0, 1], { positive: "2" }, /no value "2" for `positive`/],
    [[0, 1], { drop: "Y" }, /named for two/],
    [[0, 1], { cut: "x=3" }, /neither the label nor a sensitive column/],
    [[0, 1], { cut: "3" }, /Write it as age=25/],
    [[0, 1], { lable: "y" }, /lable/],
  ])("refusal %#", (values, options, message) => expectRefusal(labelled(values, options), message));
});

describe("groups", () => {
  const columns = { age: cycle([24, 25, 60, null]), sex: cycle(["F", "M", "F", "F", "M"]) };

  test("a number is cut at given values", async () => {
    const { groups } = await create(columns, { sensitive: "age", cut: "age=25,60" });
    expect(groups).toEqual({
      names: ["under 25", "25 to under 60", "60 and over"],
      codes: Int32Array.from(cycle([0, 1, 2, -1])),
    });
  });

  test("several columns intersect, and none stays a feature", async () => {
    const { groups, features } = await create(columns, { sensitive: ["sex", "age"], cut: "age=25" });
    expect(Array.from(groups.codes.subarray(0, 5), (code) => groups.names[code])).toEqual([
      "sex F & age under 25",
      "sex M & age 25 and over",
      "sex F & age 25 and over",
      undefined,
      "sex M & age under 25",
    ]);
    expect(features.map(({ name }) => name)).toEqual(["x"]);
  });

  test("an uncut quantity is refused", () =>
    expectRefusal(create({ age: [...Array(60).keys()] }, { sensitive: "age" }), /`cut: "age=30"`/));
});

describe("warnings", () => {
  const warningsOf = async (extra) => {
    const nodes = people(200).map((row, at) => ({ ...row, ...extra(row, at) }));
    return (await createGraph({ nodes, ...ROLES })).warnings;
  };

  test("none on ordinary data", async () => expect(await warningsOf(() => ({}))).toEqual([]));

  test("none for a rare value that a large group holds alone by chance", async () => {
    const extra = (_, at) => ({ gender: at < 180 ? "M" : "F", pilot: +(at < 30) });
    expect(await warningsOf(extra)).toEqual([]);
  });

  test.each([
    [(_, at) => ({ account: 5000 + at }), /"account" looks like an id/],
    [(_, at) => ({ email: `p${at}@example.org` }), /leave out the text of "email"/],
    [(row) => ({ fee: row.repaid * 100 + row.age }), /"fee" by itself gives away the label/],
    [(row) => ({ written_off: row.repaid ? null : row.age }), /"written_off" by itself gives away the label/],
    [
      (row, at) => ({ title: row.gender === "M" ? "Mr" : ["Ms", "Mrs"][at % 2] }),
      /"title" by itself gives away the group/,
    ],
    [
      (row, at) => ({ leave: row.gender === "F" && at % 3 === 0 ? "maternity" : ["sick", "no"][at % 2] }),
      /In "leave", some value is held by one group of "gender" alone/,
    ],
    [(row, at) => ({ veteran: +(row.gender === "M" && at % 3 === 0) }), /In "veteran", some value is held/],
  ])("case %#", async (extra, message) =>
    expect(await warningsOf(extra)).toEqual([expect.stringMatching(message)]),
  );
});

describe("with groups, the favourable outcome", () => {
  const load = (label, values, options = {}) =>
    create({ [label]: cycle(values), group: cycle([..."aaabb"]) }, { label, sensitive: "group", ...options });

  test.each([
    ["y", ["stayed", "left"], /"left", "stayed". Which is good.*`favourable`/],
    ["defaulted", [0, 1], /is "1" good.*`favourable: "0"`/],
    ["isFraud", ["no", "yes"], /is "yes" good.*`favourable: "no"`/],
    ["two_year_recid", [0, 1], /is "1" good/],
    ["charged_off", [0, 1], /name suggests not/],
    ["bad_loan", [0, 1], /name suggests not/],
    ["not_paid", [0, 1], /name suggests not/],
    ["credit_class", [1, 2], /"1", "2". Which is good/],
    ["Fluktuation", ["No", "Yes", "No"], /is "Yes" good.*Few people have it/],
    ["impagado", [0, 1, 0, 0], /Few people have it/],
  ])("is asked for %s with %j", async (label, values, message) => {
    await expectRefusal(load(label, values), message);
    for (const favourable of values) {
      const { labels } = await load(label, values, { favourable });
      expect(labels.names[labels.favourable]).toBe(String(favourable));
    }
  });

  test("is named in a warning among three words", async () => {
    const { warnings } = await load("y", ["low", "mid", "high"]);
    expect(warnings).toContainEqual(expect.stringMatching(/class "mid".*`favourable`/));
  });

  test.each([
    ["NoDefaultNextMonth", [0, 1], {}, "1"],
    ["defaulted", [0, 1], { positive: 0 }, "0"],
    ["label", [0, 1, 0, 0], {}, "1"],
    ["repaid", ["no", "yes", "no"], {}, "yes"],
    ["pagado", [0, 1, 1], {}, "1"],
    ["y", ["approved", "denied"], {}, "approved"],
    ["y", ["stayed", "left"], { positive: "stayed" }, "stayed"],
  ])("is plain for %s with %j and %j", async (label, values, options, favourable) => {
    const { labels } = await load(label, values, options);
    expect(labels.names[labels.favourable]).toBe(favourable);
  });
});

describe("synthetic graphs", () => {
  test("the lending network is seeded, biased and homophilous", () => {
    const { labels, groups, links, name } = syntheticLending({ seed: 3 });
    expect(name).toContain("synthetic");
    expect(syntheticLending({ seed: 3 }).links.neighbours.join()).toBe(links.neighbours.join());
    expect(syntheticLending({ seed: 4 }).labels.codes).not.toEqual(labels.codes);

    const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;
    const rate = (group) => mean(labels.codes.filter((_, row) => groups.codes[row] === group));
    expect(rate(0) - rate(1)).toBeGreaterThan(0.1);
    const alike = Array.from(groups.codes, (group, row) =>
      mean(
        links.neighbours
          .slice(links.rowStart[row], links.rowStart[row + 1])
          .map((other) => groups.codes[other] === group),
      ),
    );
    expect(mean(alike)).toBeGreaterThan(0.75);
  });

  test("the large graph has the size that was asked for", () => {
    const { nodeCount, features, links } = syntheticLarge({ nodes: 20_001, edges: 100_000, features: 3 });
    expect([nodeCount, features.length]).toEqual([20_001, 3]);
    expect(links.neighbours.length / 2 / 100_000).toBeCloseTo(1, 1);
  });
});
