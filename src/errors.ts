// The error that a user can mend, and how messages name the options that mend it.
import { quoted } from "./wording.ts";

/** A mistake that the caller can mend. Its message gives the place, the cause and the remedy. */
export class InputError extends Error {
  override readonly name = "InputError";
}

/** An option in a message, as code writes it: `knownGroups`, `rows: "all"`. The command respells it as a flag. */
export function option(name: string, value?: string | number | boolean): string {
  if (value === undefined) return `\`${name}\``;
  return `\`${name}: ${typeof value === "string" ? quoted(value) : value}\``;
}
