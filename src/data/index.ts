// Tables, edge lists, encoding, splits, named data sets and generators.
export { type Encoded, encode, encodedNames, rowEncoder } from "./encode.ts";
export {
  type Encoding,
  encodingSchema,
  fitEncoding,
  type LinkRule,
  linkRuleSchema,
  type Scaling,
  scalingSchema,
} from "./encoding.ts";
export * from "./graph.ts";
export { LIMITS } from "./limits.ts";
export * from "./options.ts";
export { hashText, Random } from "./random.ts";
export { drawSplit, rowsIn } from "./split.ts";
export { syntheticLarge, syntheticLending } from "./synthetic.ts";
