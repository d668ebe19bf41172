// Runs jobs one after another, in the calling thread.
import type { Work } from "./work.ts";
import { Workbench } from "./workbench.ts";

export async function runLocally(work: Work): Promise<void> {
  const bench = new Workbench(work.setting, work);
  try {
    for (const { place, job, method } of work.pending) await work.finish(place, await bench.run(job, method));
  } finally {
    bench.dispose();
  }
}
