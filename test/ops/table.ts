// The one table of ops. check.ts says what a case holds.
import { attentionCases } from "./cases/attention.ts";
import { denseCases } from "./cases/dense.ts";
import { elementwiseCases } from "./cases/elementwise.ts";
import { nearestCases } from "./cases/nearest.ts";
import { randomCases } from "./cases/random.ts";
import { rowCases } from "./cases/rows.ts";
import { sparseCases } from "./cases/sparse.ts";

export const CASES = [
  ...elementwiseCases,
  ...rowCases,
  ...denseCases,
  ...sparseCases,
  ...attentionCases,
  ...nearestCases,
  ...randomCases,
];
