// The built-in methods, by the names that `--method` takes.
import { fprompt } from "../fprompt/index.ts";
import type { Method } from "../training/index.ts";
import { adapter } from "./adapter.ts";
import { constant } from "./constant.ts";
import { finetune } from "./finetune.ts";
import { gnn } from "./gnn.ts";
import { gpf } from "./gpf.ts";
import { gpfPlus } from "./gpf-plus.ts";
import { graphPrompt } from "./graphprompt.ts";
import { mlp } from "./mlp.ts";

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
} satisfies Record<string, Method>;
