import type { z } from "zod";
import { InputError, option } from "./errors.ts";

/** Zod says only "Invalid input" of a union; its first member's complaint is more use. */
export function complaintOf(issue: z.core.$ZodIssue): string {
  if (issue.code === "invalid_value") return `expected one of ${issue.values.join(", ")}`;
  const inner = issue.code === "invalid_union" && issue.message === "Invalid input" && issue.errors[0]?.[0];
  return inner ? complaintOf(inner) : issue.message.replace(/^Invalid input: |, received string$|\.$/g, "");
}

/** By default zod compiles a parser for each schema, which one use does not repay. */
export const READ_ONCE = { jitless: true };

/** Validates an options object and fills in its defaults. */
export function parseOptions<Schema extends z.ZodType>(schema: Schema, given: unknown): z.output<Schema> {
  const parsed = schema.safeParse(given, READ_ONCE);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(
    (issue) =>
      `${issue.path.length > 0 ? `Option ${option(issue.path.join("."))}` : "Options"}: ${complaintOf(issue)}`,
  );
  throw new InputError(`${problems.join(". ")}.`);
}
