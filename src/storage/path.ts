// A caller in plain JavaScript may leave a path out, or pass something else in its place.
import { InputError } from "../errors.ts";

export function checkPath(path: unknown, purpose: "to read" | "to write"): void {
  if (typeof path === "string" && path !== "") return;
  throw new InputError(`The path of the file ${purpose} is empty or is not a string. Name a file.`);
}
