// The built-in methods, by the names that the option `method` takes.
import { fprompt } from "../fprompt/index.ts";
import type { Method } from "../training/index.ts";
import { adapter } from "./adapter.ts";
import { constant } from "./constant.ts";
import { fairglite } from "./fairglite/index.ts";
import { fairGnn } from "./fairgnn.ts";
import { fairVgnn } from "./fairvgnn.ts";
import { finetune } from "./finetune.ts";
import { gnn } from "./gnn.ts";
import { gpf } from "./gpf.ts";
import { gpfPlus } from "./gpf-plus.ts";
import { graphPar } from "./graphpar.ts";
import { graphPrompt } from "./graphprompt.ts";
import { mlp } from "./mlp.ts";
import { nifty } from "./nifty.ts";
import { threshold } from "./threshold.ts";

export const METHODS = {
  fprompt,
  constant,
  mlp,
  gnn,
  adapter,
  finetune,
  gpf,
  "gpf-plus": gpfPlus,
  graphprompt: graphPrompt,
  threshold,
  graphpar: graphPar,
  fairgnn: fairGnn,
  nifty,
  fairvgnn: fairVgnn,
  fairglite,
} satisfies Record<string, Method>;
