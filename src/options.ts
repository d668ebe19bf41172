import type { z } from "zod";
import { InputError } from "./errors.ts";

/** Validates an options object and fills in its defaults. */
export function parseOptions<Schema extends z.ZodType>(schema: Schema, given: unknown): z.output<Schema> {
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `Option ${path.join(".")}: ${message}` : `Options: ${message}`,
  );
  throw new InputError(`${problems.join(". ")}.`);
}
