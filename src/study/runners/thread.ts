// The entry of a worker thread: it takes jobs from the board until none is left.
import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
import { loadMethod } from "../method-modules.ts";
import { takeJobs } from "./board.ts";
import type { ThreadData, ThreadMessage } from "./threads.ts";
import { failureOf, methodFor } from "./work.ts";
import { Workbench } from "./workbench.ts";

const { setting, board, threads, reportsProgress }: ThreadData = workerData;
const port = parentPort as MessagePort;
const tell = (message: ThreadMessage) => port.postMessage(message);

const bench = new Workbench(setting, {
  threads,
  onProgress: reportsProgress ? (progress) => tell({ progress }) : undefined,
  onBackbone: (backbone) => tell({ backbone }),
});
// Listening also keeps the thread alive, until the calling thread has heard all and ends it.
port.on("message", (backbone) => bench.receive(backbone));

try {
  const paths = new Set(board.seeds.flat().flatMap(({ module }) => module?.path ?? []));
  const loaded = await Promise.all([...paths].map(loadMethod));
  for (const placed of takeJobs(board)) {
    for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port))
      bench.receive(next.message);
    const method = methodFor(
      placed,
      loaded,
      "Its file changed after it was loaded. Start the program again.",
    );
    tell({ place: placed.place, result: await bench.run(placed.job, method) });
  }
} catch (error) {
  tell({ failure: failureOf(error) });
} finally {
  bench.dispose();
}
