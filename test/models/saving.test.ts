import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Adam, multiply, openDevice } from "../../src/autograd/index.ts";
import { InputError } from "../../src/errors.ts";
import { METHODS } from "../../src/methods/index.ts";
import { loadModel, Model } from "../../src/model/model.ts";
import { decodeModel } from "../../src/model/model-file.ts";
import { Linear } from "../../src/nn/index.ts";
import { decodeSafetensors } from "../../src/storage/safetensors.ts";
import { pretrain } from "../../src/study/pretrain.ts";
import { taskLoss } from "../../src/training/losses.ts";
import { defineMethod } from "../../src/training/method.ts";
import { expectLevel, heldMemory } from "../support/memory.ts";
import { lender, MASKED, saved, trained } from "./support.ts";

const table = lender();
const { model, graph, predictions } = await trained(table, MASKED);
const file = decodeSafetensors(model.toBytes(), "m");

/** The file with another description, and a checksum that fits. */
function edited(edit) {
  const description = JSON.parse(file.metadata["fprompt.description"]);
  edit(description);
  return { ...file, metadata: { ...file.metadata, "fprompt.description": JSON.stringify(description) } };
}

test.each(Object.keys(METHODS))("a saved %s scores its training graph as training did", async (method) => {
  const result = await trained(table, { method });
  const loaded = await loadModel(await saved(result.model));
  const { probabilities, decisions } = await loaded.predict(table, { threads: 1 });
  expect(probabilities).toEqual(result.predictions.probabilities);
  expect(decisions).toEqual(result.predictions.decisions);
  expect(Buffer.compare(loaded.toBytes(), result.model.toBytes())).toBe(0);
});

test("the file holds no id and no lone value, and does not grow with the rows", async () => {
  const larger = lender(9000);
  larger.nodes[0].purpose = "a yacht";
  const nodes = larger.nodes.map((row, i) => ({ ...row, name: `Name number ${i}` }));
  const bytes = Buffer.from((await trained({ nodes }, MASKED)).model.toBytes());
  expect(bytes.toString("latin1")).not.toMatch(/person-|yacht|Name number/);
  const smaller = (await trained({ nodes: lender(3000).nodes }, MASKED)).model.toBytes();
  // A column has more knots as more of its values are shared, up to a fixed number.
  expect(bytes.length / smaller.length).toBeLessThan(1.25);
});

describe("a method of the user's own", () => {
  const linear = (gain) =>
    defineMethod({
      name: "linear",
      create({ parameters, featureCount, classCount, settings }) {
        const layer = new Linear(parameters, featureCount, classCount);
        const logits = (on, rows) => multiply(layer.forward(on.features.at(rows)), gain);
        const trainer = (task) => {
          const adam = new Adam(parameters.trainable(), settings);
          return () => adam.minimise(() => taskLoss(logits(task.graph, task.train.rows), task));
        };
        return { logits, trainer };
      },
    });

  test("loads when it is passed, and only then", async () => {
    const result = await trained(table, { method: linear(1) });
    const path = await saved(result.model);
    const loaded = await loadModel(path, { method: linear(1) });
    expect((await loaded.predict(table)).scores).toEqual(result.predictions.scores);
    await expect(loadModel(path)).rejects.toThrow(/"linear", which is not built in.*`method`/);
    await expect(loadModel(path, { method: METHODS.adapter })).rejects.toThrow(/not by "adapter"/);
    await expect(loadModel(path, { method: linear(1.1) })).rejects.toThrow(/does not score as it did/);
  });
});

describe("a file from another version", () => {
  test("loads when a setting has come or gone", async () => {
    const older = edited(({ settings, methodOptions }) => {
      delete settings.patience;
      delete methodOptions.gamma;
      settings.retired = methodOptions.retired = true;
    });
    expect((await new Model(decodeModel(older, "m")).predict(graph)).scores).toEqual(predictions.scores);
  });

  test("is refused when it would score differently", () => {
    const changed = edited(({ settings }) => Object.assign(settings, { slope: 0.5 }));
    expect(() => decodeModel(changed, "m")).toThrow(/^m does not score as it did/);
  });

  test("is refused when its format is newer", () => {
    const newer = { ...file, metadata: { ...file.metadata, "fprompt.format": "3" } };
    expect(() => decodeModel(newer, "m")).toThrow(/format "3".*Update fprompt/);
  });
});

describe("a wrong file", () => {
  const expectModelOrRefusal = (decode) => {
    try {
      return decode();
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
      expect(error.message).toMatch(/^m\b/);
    }
  };

  test("is named, with both widths where they differ", async () => {
    await expect(loadModel("absent.safetensors")).rejects.toThrow(
      /absent.safetensors: there is no such file/,
    );
    await expect(loadModel("test/fixtures/dtypes.safetensors")).rejects.toThrow(/is not an fprompt model/);
    const backbone = await saved(await pretrain(graph, { pretrainEpochs: 0 }));
    await expect(loadModel(backbone)).rejects.toThrow(/holds a "backbone".*`pretrained`/);
    const narrower = edited(({ encoding }) => encoding.columns.shift());
    expect(() => decodeModel(narrower, "m")).toThrow(/^m: .*\[10\].*\[11\]/);
  });

  test("that is cut off, or has a byte changed, is refused or reads the same", () => {
    const bytes = model.toBytes();
    const place = fc.nat(bytes.length - 1);
    const property = fc.property(place, fc.nat(255), fc.boolean(), (at, byte, cut) => {
      const damaged = cut ? bytes.subarray(0, at) : Uint8Array.from(bytes).fill(byte, at, at + 1);
      const state = expectModelOrRefusal(() => decodeModel(decodeSafetensors(damaged, "m"), "m"));
      if (state) expect(Buffer.compare(new Model(state).toBytes(), bytes)).toBe(0);
    });
    fc.assert(property, { seed: 1, numRuns: 400 });
  });

  test("with any value anywhere in its description is refused or usable, in little memory", () => {
    const pathsOf = (value) =>
      typeof value === "object" && value !== null
        ? Object.entries(value).flatMap(([key, part]) => [
            [key],
            ...pathsOf(part).map((rest) => [key, ...rest]),
          ])
        : [];
    const paths = pathsOf(JSON.parse(file.metadata["fprompt.description"])).filter((path) => path.length < 4);
    const extreme = fc.constantFrom(
      undefined,
      -1,
      0,
      1,
      4096,
      2 ** 31,
      1e300,
      "",
      "__proto__",
      [],
      [0.5],
      {},
    );
    const property = fc.property(
      fc.constantFrom(...paths),
      fc.oneof(extreme, fc.jsonValue()),
      (path, value) => {
        const damaged = edited((description) => {
          path.slice(0, -1).reduce((part, key) => part[key], description)[path.at(-1)] = value;
        });
        const state = expectModelOrRefusal(() => decodeModel(damaged, "m"));
        if (state) expect(state.blueprint.featureCount).toBe(model.state.blueprint.featureCount);
        expect(openDevice().memory().reservedBytes).toBeLessThan(2 ** 24);
      },
    );
    fc.assert(property, { seed: 2, numRuns: 600 });
  });

  test("with a weight that is no number is refused", () => {
    const tensors = new Map(file.tensors).set("priorShift", {
      shape: [2],
      data: Float32Array.of(0, Number.NaN),
    });
    expect(() => decodeModel({ ...file, tensors }, "m")).toThrow(/"priorShift" is not all finite/);
  });
});

test("loading, scoring and saving leave no native memory behind", async () => {
  const path = await saved(model);
  const before = openDevice().memory().liveBytes;
  for (let round = 0; round < 20; round++) {
    const loaded = await loadModel(path);
    await loaded.predict(graph);
    (await loaded.context(graph)).score({ ...table.nodes[0], id: "new" }, { links: [table.nodes[1].id] });
    loaded.toBytes();
    loaded.dispose();
  }
  expect(openDevice().memory().liveBytes).toBe(before);
});

test("memory levels off over 100 saves", async () => {
  const path = await saved(model);
  const afterFiftySaves = async () => {
    for (let save = 0; save < 50; save++) await model.save(path);
    return heldMemory();
  };
  expectLevel(await afterFiftySaves(), await afterFiftySaves());
});
