// What the commands compare and search share: where they resume from, and how they show their progress.
import { join } from "node:path";
import type { CompareOptions } from "../study/index.ts";
import type { Terminal } from "./terminal.ts";

/** Jobs may run side by side, so the bar counts them, and the latest word from any of them follows it. */
export function studyOptions(out: string | undefined, terminal: Terminal, signal: AbortSignal) {
  let jobs = { done: 0, total: 0 };
  let detail = "";
  const show = () => terminal.progress("jobs", jobs.done, jobs.total, detail);
  return {
    checkpoints: out && join(out, "checkpoints"),
    signal,
    onNotice: (text) => terminal.note(text),
    onJobs(count) {
      jobs = count;
      show();
    },
    onProgress({ seed, stage, epoch }) {
      detail = `seed ${seed}: ${stage}, epoch ${epoch}`;
      show();
    },
  } satisfies CompareOptions;
}
