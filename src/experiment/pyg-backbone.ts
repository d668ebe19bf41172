// Reads a backbone from a PyTorch Geometric state dict that was saved with safetensors.
import { z } from "zod";
import { scalingSchema } from "../data/index.ts";
import { listed, quoted } from "../data/wording.ts";
import { InputError } from "../errors.ts";
import type { Architecture, Weights } from "../nn/index.ts";
import { architectureFields } from "../training/settings.ts";
import type { TensorFile } from "./safetensors.ts";
import { parseSaved, weightsOf } from "./saved-file.ts";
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

/** For each kind of layer, PyG's key for each of our variables. The first is the one that reads the input. */
const PYG_KEYS: Partial<Record<Architecture["backbone"], Record<string, string>>> = {
  gcn: { weight: "lin.weight", bias: "bias" },
};

/** `convs.0.` as in PyG's stock models, or `conv1.` as in its examples, inside any module. */
const LAYER_KEY = /^(?:.+\.)?(?:convs\.|conv)(\d+)\.(.+)$/;

const REMEDY = "Rename or drop keys with --pretrained-keys, as in first=convs.0 or head=.";

function renamed(key: string, keys: PygOptions["keys"] = {}): string | undefined {
  const starts = Object.keys(keys).filter((start) => `${key}.`.startsWith(`${start}.`));
  const [longest] = starts.sort((a, b) => b.length - a.length);
  if (longest === undefined) return key;
  return keys[longest] === "" ? undefined : keys[longest] + key.slice(longest.length);
}

/** Each layer's tensors by their keys within it. Any other tensor, such as a norm's, would change the embedding. */
function layersOf(stored: Weights, source: string, keys: PygOptions["keys"]): Map<string, Stored>[] {
  const layers = new Map<number, Map<string, Stored>>();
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

function kindOf(layers: readonly Map<string, Stored>[], source: string) {
  const fits = (keys: string[]) =>
    layers.every((layer) => layer.size === keys.length && keys.every((key) => layer.has(key)));
  const tables = Object.entries(PYG_KEYS);
  const found = tables.find(([, table]) => fits(Object.values(table)));
  if (found) return found;
  const known = tables.map(([kind, table]) => `${kind} has ${listed(Object.values(table))}`).join("; ");
  const keys = new Set(layers.flatMap((layer) => [...layer.keys()]));
  throw new InputError(`${source} has layers with the keys ${listed([...keys])}, but ${known}. ${REMEDY}`);
}

/** PyTorch's [outputs, inputs] into our [inputs, outputs]. A layer narrower than the widest is padded with zeros. */
function placed({ shape, values }: Stored, target: Stored): Stored {
  const padded = new Float32Array(target.values.length);
  const inputs = shape.length === 2 ? shape[1] : 1;
  const width = target.shape.at(-1) ?? 1;
  values.forEach((value, cell) => {
    padded[(cell % inputs) * width + Math.floor(cell / inputs)] = value;
  });
  return { shape: target.shape, values: padded };
}

export function fromPyg(file: TensorFile, source: string, options: PygOptions): BackboneState {
  const { keys, columns, ...given } = options;
  const layers = layersOf(weightsOf(file, source), source, keys);
  const [backbone, table] = kindOf(layers, source);
  const [inputKey] = Object.values(table);
  const sizes = layers.map((layer) => layer.get(inputKey)?.shape ?? []);
  const featureCount = parseSaved(z.int().min(1), sizes[0][1], source);
  const shape = { backbone, depth: layers.length, width: Math.max(...sizes.map(([outputs]) => outputs)) };
  const settings = { ...parseSaved(z.object(architectureFields), shape, source), ...given };

  const weights = initialWeights(settings, featureCount, 0);
  layers.forEach((layer, i) => {
    const [outputs, inputs] = [sizes[i][0], i === 0 ? featureCount : sizes[i - 1][0]];
    for (const [ours, theirs] of Object.entries(table)) {
      const name = `backbone.${i}.${ours}`;
      const stored = layer.get(theirs) as Stored;
      const expected = weights[name].shape.length === 2 ? [outputs, inputs] : [outputs];
      if (String(stored.shape) !== String(expected)) {
        throw new InputError(
          `${source}: ${quoted(theirs)} of layer ${i} has the shape [${stored.shape}], not [${expected}]. ${REMEDY}`,
        );
      }
      weights[name] = placed(stored, weights[name]);
    }
  });
  const note =
    `${source} is read as a PyG ${backbone} of depth ${layers.length}, with --scaling ${given.scaling} ` +
    `--slope ${given.slope} --last-slope ${given.lastSlope}. The file cannot tell whether it was trained so.`;
  return { settings, weights, featureCount, columns, notes: [note] };
}
