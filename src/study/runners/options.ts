// The options that say where a study's jobs run. None of them changes a result.
import { z } from "zod";
import { InputError, option } from "../../errors.ts";

export const PASSWORD_VARIABLE = "FPROMPT_QUEUE_PASSWORD";

const callback = <Argument>() =>
  z.custom<(argument: Argument) => void>((given) => typeof given === "function").optional();

export const sideBySideFields = {
  jobs: z
    .int()
    .min(1)
    .max(1024)
    .optional()
    .describe("jobs to train side by side, sharing the threads (default: as many as is fastest)"),
};

export const queueField = z.string().describe("redis:// or rediss:// address of a Valkey or Redis server");

export const noticeField = callback<string>();

export const runnerFields = {
  ...sideBySideFields,
  queue: queueField
    .optional()
    .describe("redis:// or rediss:// address of a queue whose workers train the jobs"),
  queueWait: z
    .number()
    .positive()
    .max(1e6)
    .default(60)
    .describe("seconds to wait for a worker, or for the server to come back"),
  /** Hears how many of the study's jobs are finished, at the start and after each. */
  onJobs: callback<{ readonly done: number; readonly total: number }>(),
  /** Hears what the study is waiting for. */
  onNotice: noticeField,
};

export type RunnerOptions = Partial<z.output<z.ZodObject<typeof runnerFields>>>;

/** The messages do not repeat the address, which may hold a password. */
export function parseQueueAddress(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.password || url?.search) {
    throw new InputError(
      `${option("queue")} takes no password and no query, since others can read a command line. Put the password in the environment variable ${PASSWORD_VARIABLE}.`,
    );
  }
  if (!url?.hostname || !/^rediss?:$/.test(url.protocol) || !/^\/?\d*$/.test(url.pathname) || url.hash) {
    throw new InputError(
      `${option("queue")} takes an address such as redis://host:6379, or rediss://host:6379 for TLS.`,
    );
  }
  return url;
}
