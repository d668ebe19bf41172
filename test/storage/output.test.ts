import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { checkOutputFile, checkOutputFolder } from "../../src/storage/output.ts";
import { runNode } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";

const KIND = "the output of predict";
const SCORES = "id,score,prediction\n";

function folderWith(files) {
  const folder = scratchFolder();
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(join(folder, name), text);
  return folder;
}

/** What a reader finds in a folder, hidden entries aside. */
function visibleFiles(folder) {
  const names = fs.readdirSync(folder).filter((name) => name[0] !== "." && fs.existsSync(join(folder, name)));
  return Object.fromEntries(names.map((name) => [name, fs.readFileSync(join(folder, name), "utf8")]));
}

function expectOnlyPlainFiles(folder, files) {
  expect(visibleFiles(folder)).toEqual(files);
  expect(fs.readdirSync(folder, { withFileTypes: true }).filter((entry) => !entry.isFile())).toEqual([]);
}

describe("an output folder", () => {
  test("is made when written, not when checked", async () => {
    const folder = join(scratchFolder(), "runs", "first");
    const output = await checkOutputFolder(folder, ["a", "b"]);
    expect(fs.existsSync(folder)).toBe(false);
    await output.write({ a: "1", b: Buffer.from("2") });
    expectOnlyPlainFiles(folder, { a: "1", b: "2" });
  });

  test("keeps the earlier outputs when writing fails", async () => {
    const folder = folderWith({ a: "old" });
    const failing = function* () {
      yield "half";
      throw new Error("disk full");
    };
    const output = await checkOutputFolder(folder, ["a", "b"]);
    await expect(output.write({ a: "new", b: failing() })).rejects.toThrow("disk full");
    expectOnlyPlainFiles(folder, { a: "old" });
  });

  test("works on a file system without links", async () => {
    const spy = vi.spyOn(fs, "symlinkSync").mockImplementation(() => {
      throw Object.assign(new Error("no links"), { code: "EPERM" });
    });
    onTestFinished(() => spy.mockRestore());
    const folder = folderWith({ a: "old" });
    await (await checkOutputFolder(folder, ["a", "b"])).write({ a: "new", b: "new" });
    expectOnlyPlainFiles(folder, { a: "new", b: "new" });
  });

  test("is refused when it is a file, holds an input, or holds another run's model", async () => {
    const folder = folderWith({ "result.json": "", "model.safetensors": "" });
    const file = join(folder, "result.json");
    fs.symlinkSync(file, join(folder, "alias"));
    await expect(checkOutputFolder(join(file, "inner"), ["a"])).rejects.toThrow(
      /result.json is not a folder/,
    );
    await expect(
      checkOutputFolder(folder, ["result.json"], [undefined, join(folder, "alias")]),
    ).rejects.toThrow(/overwrite the input/);
    await expect(checkOutputFolder(folder, ["result.json"])).rejects.toThrow(
      /result.json of the model saved there/,
    );
  });

  test("is refused when it would part a comparison's tables from their results", async () => {
    const folder = folderWith({ "result.json": "", "table.tex": "" });
    await expect(checkOutputFolder(folder, ["result.json"])).rejects.toThrow(/of the comparison saved there/);
    await expect(checkOutputFolder(folder, ["result.json", "table.tex"])).resolves.toBeDefined();
  });
});

describe("an output file", () => {
  test("is named when the disk is full", async () => {
    const path = join(scratchFolder(), "scores.csv");
    const filling = function* () {
      yield "half";
      throw Object.assign(new Error("no space left on device, write"), { code: "ENOSPC" });
    };
    const output = await checkOutputFile(path, KIND);
    await expect(output.write(filling())).rejects.toThrow(`Cannot write to ${path}: the disk is full`);
  });

  test("is written through a link, and stays private", async () => {
    const folder = folderWith({ real: SCORES });
    fs.chmodSync(join(folder, "real"), 0o600);
    fs.symlinkSync("real", join(folder, "alias"));
    await (await checkOutputFile(join(folder, "alias"), KIND)).write("new");
    expect(visibleFiles(folder)).toEqual({ real: "new", alias: "new" });
    expect(fs.statSync(join(folder, "real")).mode & 0o777).toBe(0o600);
  });

  test("is refused when it is a folder or an input", async () => {
    const folder = folderWith({ input: "" });
    await expect(checkOutputFile(folder, KIND)).rejects.toThrow(/it is a folder/);
    await expect(checkOutputFile(join(folder, "input"), KIND, [`${folder}/./input`])).rejects.toThrow(
      /overwrite the input/,
    );
  });
});

test.each([[["a"]], [["a", "b", "c"]]])(
  "a process killed while writing %j leaves all old or all new",
  async (names) => {
    const before = { a: "old", b: "old", notes: "mine" };
    const after = { ...before, ...Object.fromEntries(names.map((name) => [name, "new"])) };
    const outcomes = new Set();
    for (let step = 0; ; step++) {
      const folder = folderWith(before);
      const child = runNode(["test/storage/dying-writer.mjs", folder, String(step), ...names]);
      const found = visibleFiles(folder);
      expect([before, after]).toContainEqual(found);
      if (child.signal !== "SIGKILL") {
        expect(child.status).toBe(0);
        expectOnlyPlainFiles(folder, after);
        break;
      }
      outcomes.add(found.a);

      // The next writer clears up after the dead one.
      await (await checkOutputFile(join(folder, "next"), KIND)).write("next");
      expectOnlyPlainFiles(folder, { ...found, next: "next" });
    }
    expect([...outcomes]).toEqual(["old", "new"]);
  },
);
