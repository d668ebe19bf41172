// Reads a backbone from a PyTorch Geometric state dict that was saved with safetensors.
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { scalingSchema } from "../../data/index.ts";
import { InputError, option } from "../../errors.ts";
import { BACKBONES, type LayerKind, type Weights } from "../../nn/index.ts";
import type { TensorFile } from "../../storage/index.ts";
import { architectureFields } from "../../training/index.ts";
import { listed } from "../../wording.ts";
import { parseSaved, weightsOf } from "../saved-file.ts";
import { type BackboneState, initialWeights } from "./transfer.ts";

/** A state dict does not say what its input or its activations were. The defaults are those of PyG's stock models. */
export const pygFields = {
  keys: z
    .record(z.string(), z.string())
    .optional()
    .describe("for a PyG backbone: rename the start of its keys, as in first=convs.0; head= drops them"),
  columns: z
    .array(z.string())
    .optional()
    .describe("for a PyG backbone: the columns that it reads, in order (default: the table's features)"),
  scaling: scalingSchema.default("none"),
  slope: architectureFields.slope.unwrap().default(0),
  lastSlope: architectureFields.lastSlope.unwrap().default(1),
};

type PygOptions = z.output<z.ZodObject<typeof pygFields>>;
type Stored = Weights[string];
type Layer = Map<string, Stored>;

/** `convs.0.` as in PyG's stock models, or `conv1.` as in its examples, inside any module. */
const LAYER_KEY = /^(?:.+\.)?(?:convs\.|conv)(\d+)\.(.+)$/;

const REMEDY = `Rename or drop keys with ${option("pretrainedKeys")}, as in first=convs.0 or head=.`;

function renamed(key: string, keys: PygOptions["keys"] = {}): string | undefined {
  const starts = Object.keys(keys).filter((start) => `${key}.`.startsWith(`${start}.`));
  const [longest] = starts.sort((a, b) => b.length - a.length);
  if (longest === undefined) return key;
  return keys[longest] === "" ? undefined : keys[longest] + key.slice(longest.length);
}

/** Each layer's tensors by their keys within it. Any other tensor, such as a norm's, would change the embedding. */
function layersOf(stored: Weights, source: string, keys: PygOptions["keys"]): Layer[] {
  const layers = new Map<number, Layer>();
  const strays = Object.keys(stored).filter((key) => {
    const name = renamed(key, keys);
    const [, number, inner] = LAYER_KEY.exec(name ?? "") ?? [];
    const layer = layers.get(Number(number)) ?? new Map();
    if (inner === undefined || layer.has(inner)) return name !== undefined;
    layers.set(Number(number), layer.set(inner, stored[key]));
    return false;
  });
  if (strays.length === 0 && layers.size > 0)
    return [...layers].sort(([a], [b]) => a - b).map(([, layer]) => layer);
  const problem = strays.length > 0 ? `tensors that belong to no layer: ${listed(strays)}` : "no layer";
  throw new InputError(`${source} has ${problem}. ${REMEDY}`);
}

/**
 * A layer's tensors under the names of a kind's variables, if it is of that kind. It may have no bias.
 * One variable may stand under several keys, as a GAT's weight does up to PyG 2.4, if the copies are equal.
 */
function asKind(layer: Layer, { pygKeys }: LayerKind): Layer | undefined {
  const named: Layer = new Map();
  let used = 0;
  for (const [name, keys] of Object.entries(pygKeys)) {
    const copies = keys.flatMap((key) => layer.get(key) ?? []);
    const [stored] = copies;
    used += copies.filter((copy) => isDeepStrictEqual(copy, stored)).length;
    if (stored) named.set(name, stored);
    else if (!name.endsWith("bias")) return undefined;
  }
  return used === layer.size ? named : undefined;
}

function recognise(layers: readonly Layer[], source: string) {
  for (const [backbone, kind] of Object.entries(BACKBONES)) {
    const named = layers.map((layer) => asKind(layer, kind));
    if (named.every((layer) => layer !== undefined)) return { backbone, layers: named };
  }
  const keys = new Set(layers.flatMap((layer) => [...layer.keys()]));
  throw new InputError(
    `${source} has layers with the keys ${listed([...keys])}, which are not those of ${Object.keys(BACKBONES).join(", ")}. ${REMEDY}`,
  );
}

/** PyTorch stores the axes in reverse, and attention vectors with extra axes of length 1. */
const fits = (theirs: Stored, ours: Stored) =>
  String(theirs.shape.filter((length) => length !== 1).reverse()) ===
  String(ours.shape.filter((length) => length !== 1));

/** PyTorch's [outputs, inputs] into our [inputs, outputs]. A layer narrower than the widest is padded with zeros. */
function placed(values: Float32Array, unpadded: Stored, target: Stored): Stored {
  const padded = new Float32Array(target.values.length);
  const inputs = unpadded.shape.length === 2 ? unpadded.shape[0] : 1;
  const width = target.shape.at(-1) ?? 1;
  values.forEach((value, cell) => {
    padded[(cell % inputs) * width + Math.floor(cell / inputs)] = value;
  });
  return { shape: target.shape, values: padded };
}

export function fromPyg(file: TensorFile, source: string, options: PygOptions): BackboneState {
  const { keys, columns, ...given } = options;
  const { backbone, layers } = recognise(layersOf(weightsOf(file, source), source, keys), source);
  // Each kind lists first the weight that reads the layer's input.
  const sizes = layers.map((layer) => [...layer.values()][0].shape);
  const [featureCount, ...widths] = parseSaved(
    z.array(z.int().min(1)),
    [sizes[0][1], ...sizes.map(([outputs]) => outputs)],
    source,
  );
  const found = { backbone, depth: layers.length, width: Math.max(...widths) };
  const settings = { ...parseSaved(z.object(architectureFields), found, source), ...given };

  const weights = initialWeights(settings, featureCount, 0);
  layers.forEach((layer, i) => {
    const alone = initialWeights(
      { ...settings, depth: 1, width: widths[i] },
      widths[i - 1] ?? featureCount,
      0,
    );
    for (const [fullName, expected] of Object.entries(alone)) {
      const name = fullName.replace("backbone.0.", "");
      const stored = layer.get(name);
      if (stored && !fits(stored, expected)) {
        throw new InputError(
          `${source}: the ${name} of layer ${i} has the shape [${stored.shape}], not [${expected.shape.toReversed()}]. ` +
            "Check the order of the layers. GAT may have one head only.",
        );
      }
      const place = `backbone.${i}.${name}`;
      weights[place] = placed(stored?.values ?? new Float32Array(), expected, weights[place]);
    }
  });
  const note =
    `${source} is read as a PyG ${backbone} of depth ${layers.length}, with ${option("scaling", given.scaling)}, ` +
    `${option("slope", given.slope)} and ${option("lastSlope", given.lastSlope)}. ` +
    `The file cannot tell whether it was trained so.`;
  return { settings, weights, featureCount, columns, notes: [note] };
}
