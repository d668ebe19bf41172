// Loads the queue's code when it is first wanted, because BullMQ is optional and slow to import.
import { InputError } from "../../../errors.ts";

export async function loadQueue() {
  try {
    const [submit, serve] = await Promise.all([import("./submit.ts"), import("./serve.ts")]);
    return { ...submit, ...serve };
  } catch (cause) {
    if (!(cause as NodeJS.ErrnoException).code?.endsWith("MODULE_NOT_FOUND")) throw cause;
    throw new InputError("A queue needs two optional packages. Run: npm install bullmq ioredis", { cause });
  }
}
