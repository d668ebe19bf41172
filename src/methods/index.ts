// The built-in methods, by the names that `--method` takes.
import { fprompt } from "../fprompt/index.ts";
import type { Method } from "../training/index.ts";
import { adapter } from "./adapter.ts";
import { constant } from "./constant.ts";

export const METHODS = { fprompt, constant, adapter } satisfies Record<string, Method>;
