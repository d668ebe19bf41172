// The raw files here are made up.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { loadGraph } from "../../src/data/index.ts";
import { buildPokec } from "../../src/data/pokec.ts";
import { FIELDS } from "../../src/data/pokec-files.ts";
import { runNode } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";

const profile = (user_id, region, I_am_working_in_field = "null", more = {}) => {
  const cells = { user_id, public: 1, completion_percentage: 50, gender: user_id % 2, AGE: 20 + user_id };
  return `${FIELDS.map((field) => ({ ...cells, region, I_am_working_in_field, ...more })[field] ?? "null").join("\t")}\t\n`;
};

const PROFILES = [
  profile(1, "presovsky kraj, bardejov", "studujem", { hobbies: 'kino, "spanie' }),
  profile(2, "presovsky kraj, poprad", "som nezamestnany", { eye_color: "tmavohnede", pets: "kino" }),
  profile(3, "kosicky kraj, kosice", "studujem"),
  profile(4, "presovsky kraj, poprad", "constructor", { AGE: "null" }),
  profile(5, "presovsky kraj, svidnik", "studujem"),
  profile(6, "presovsky kraj, poprad", "studujem"),
  profile(7, "presovsky kraj, bardejov", "som nezamestnany"),
  profile(8, "null"),
].join("");

function rawFiles(changes = {}) {
  const folder = scratchFolder();
  const contents = {
    profiles: gzipSync(PROFILES),
    relationships: gzipSync("1\t2\n2\t1\n1\t3\n5\t6\n6\t7\n"),
    vocabulary: JSON.stringify({ hobbies: ["kino", "spanie"], eye_color: ["hnede", "ul"] }),
    labels: `\ufeff${JSON.stringify({ studujem: 0, "som nezamestnany": 3 })}`,
    ...changes,
  };
  const paths = Object.entries(contents).map(([name, content]) => {
    writeFileSync(join(folder, name), content);
    return [name, join(folder, name)];
  });
  return { ...Object.fromEntries(paths), province: "presovsky kraj" };
}

test("it keeps the two largest districts of the province, and the links among them", async () => {
  const { header, rows, edges, summary } = await buildPokec(rawFiles());
  expect([header, ...rows].map(String)).toEqual([
    "user_id,public,completion_percentage,gender,AGE,region,I_am_working_in_field,kino,spanie,hnede,ul",
    "1,1,50,1,21,1,0,1,1,0,0",
    "2,1,50,0,22,0,1,0,0,1,0",
    "4,1,50,0,,0,-1,0,0,0,0",
    "6,1,50,0,26,0,0,0,0,0,0",
    "7,1,50,1,27,1,1,0,0,0,0",
  ]);
  expect(edges.map(String)).toEqual(["1,2", "2,1", "6,7"]);
  expect(summary.join("\n")).toMatch(
    /0 is "presovsky kraj, poprad": 3 rows.*counting 1 row with a working field/s,
  );
});

test("the command writes files that the loader reads", async () => {
  const out = scratchFolder();
  const flags = Object.entries({ ...rawFiles(), out }).flatMap(([name, value]) => [`--${name}`, value]);
  expect(runNode(["dist/cli/main.js", "pokec", ...flags]).status).toBe(0);
  const roles = { id: "user_id", label: "I_am_working_in_field", unlabelled: -1, sensitive: "region" };
  const graph = await loadGraph({ nodes: join(out, "nodes.csv"), edges: join(out, "edges.csv"), ...roles });
  expect([...graph.labels.codes]).toEqual([0, 1, -1, 0, 1]);
  expect([...graph.links.neighbours]).toEqual([1, 0, 4, 3]);
});

test.each([
  ["a profile cut off", { profiles: PROFILES.slice(0, -40) }, /profiles, line 8: a profile has 59 fields/],
  ["an archive cut off", { profiles: gzipSync(PROFILES).subarray(0, -20) }, /profiles: it is cut off/],
  [
    "an age in words",
    { profiles: profile(1, "presovsky kraj, a", "x", { AGE: "old" }) },
    /line 1: AGE is "old"/,
  ],
  ["one district", { profiles: profile(1, "presovsky kraj, a") }, /only "presovsky kraj, a" starts with/],
  ["a broken link", { relationships: "1\t2\n3" }, /relationships, line 2: a link is two user ids/],
  ["an unknown field", { vocabulary: '{"hobies":["kino"]}' }, /vocabulary is not the JSON.*hobies/],
  ["a value twice", { vocabulary: '{"hobbies":["kino"],"fun":["kino"]}' }, /two columns the name "kino"/],
  ["labels that are no JSON", { labels: "studujem,0" }, /labels is not the JSON/],
])("%s is refused", async (_, changes, message) => {
  await expect(buildPokec(rawFiles(changes))).rejects.toThrow(message);
});
