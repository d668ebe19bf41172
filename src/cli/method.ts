// A method on the command line: a built-in one by its name, or the user's own by the path of its module.
import { z } from "zod";
import { METHODS } from "../methods/index.ts";
import { loadMethod } from "../study/index.ts";
import { keyOf, type Method } from "../training/index.ts";

const MODULE_PATH = /[\\/]|\.[cm]?[jt]s$/;

const NAMES = Object.keys(METHODS).join(", ");

export const methodFlag = z
  .union([
    keyOf(METHODS),
    z.string().regex(MODULE_PATH, `expected one of ${NAMES}, or a module's path such as ./mine.mjs`),
  ])
  .default("fprompt")
  .describe("what to train: one of these, or the path of a module with your own");

/** An unknown name is passed on, to be refused where the known ones are listed. */
export async function methodFrom(text = "fprompt"): Promise<Method | keyof typeof METHODS> {
  return MODULE_PATH.test(text) ? loadMethod(text) : (text as keyof typeof METHODS);
}
