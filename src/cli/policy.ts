// The POLICY flags, and what a command does when its policy is missed.
import { z } from "zod";
import { policyFields } from "../policy/index.ts";
import type { Terminal } from "./terminal.ts";

const LIMIT_MISSED = 3;

export const EXIT_HELP = `If the limits are not met, the files are still written, and the exit code is ${LIMIT_MISSED}.`;

export const policyFlags = z.strictObject(policyFields);

/** For `omit`, since these flags have a section of their own. */
export const POLICY_KEYS = Object.fromEntries(
  Object.keys(policyFields).map((name) => [name, true]),
) as Record<keyof typeof policyFields, true>;

/** Comes last, once all is written and printed. */
export function exitIfMissed({ met }: { readonly met: boolean }, terminal: Terminal): void {
  if (met) return;
  terminal.note(`The limits are not met, so the exit code is ${LIMIT_MISSED}.`);
  process.exitCode ??= LIMIT_MISSED;
}
