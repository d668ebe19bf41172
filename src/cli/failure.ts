// Turns whatever a command threw into one message and an exit code.
import { getSystemErrorMap, inspect } from "node:util";
import { InputError } from "../errors.ts";

function explain(error: unknown): string {
  if (error instanceof InputError) return error.message;
  const { errno, syscall, path } = (error ?? {}) as NodeJS.ErrnoException;
  const cause = errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1];
  if (cause) return `${path ?? `Could not ${syscall}`}: ${cause}.`;
  return `fprompt itself failed; please report this with the command that you ran.\n${inspect(error)}`;
}

export function describeFailure(error: unknown, signal: AbortSignal): { message: string; exitCode: number } {
  if (signal.aborted) return { message: "Interrupted.", exitCode: 130 };
  return { message: `error: ${explain(error)}`, exitCode: 1 };
}
