// fprompt worker
import { runWorker, workerSchema } from "../study/index.ts";
import { defineCommand } from "./command.ts";

export const command = defineCommand({
  sections: { worker: workerSchema },
  examples: [
    "fprompt worker --queue redis://10.0.0.5:6379",
    "fprompt worker --queue rediss://queue.internal:6379 --method ./mine.mjs --threads 1",
  ],
  run: ({ worker }, { terminal, signal }) =>
    runWorker({ ...worker, signal, onNotice: (text) => terminal.note(text) }),
});
