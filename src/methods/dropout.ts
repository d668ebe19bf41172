// The dropout of methods that train from scratch.
import { z } from "zod";
import { full, type Random, type Tensor } from "../autograd/index.ts";
import { ColumnMasked, type Signal } from "../nn/index.ts";

const rate = z.number().min(0).lt(1);

export const dropoutOptions = z.strictObject({
  dropout: rate.default(0.5).describe("share of hidden values that each training step zeroes"),
  columnDropout: rate.default(0.2).describe("share of feature columns that each training step zeroes"),
});

export interface Dropout {
  /** Whole columns are dropped, since that folds into the first weight and leaves a sparse table sparse. */
  input(features: Signal): Signal;
  hidden(values: Tensor): Tensor;
}

export const NO_DROPOUT: Dropout = { input: (features) => features, hidden: (values) => values };

export function dropoutOf(
  { dropout, columnDropout }: z.output<typeof dropoutOptions>,
  random: Random,
): Dropout {
  return {
    input: (features) => new ColumnMasked(features, random.dropout(full([features.width], 1), columnDropout)),
    hidden: (values) => random.dropout(values, dropout),
  };
}
