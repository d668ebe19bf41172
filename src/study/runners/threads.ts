// Runs jobs side by side. The calling thread starts at once, and worker threads join in when they have loaded.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { codeFolder } from "../../manifest.ts";
import type { Progress } from "../../training/index.ts";
import type { JobResult } from "../job.ts";
import { type Board, boardOf, takeJobs } from "./board.ts";
import { bySeed, errorOf, type Failure, type Pending, plainJob, type Setting, type Work } from "./work.ts";
import { type SharedBackbone, Workbench } from "./workbench.ts";

const THREAD_ENTRY = join(codeFolder, "study", "runners", "thread.js");

/** The sources have no such file, and nor has an application's bundle. */
export const canStartThreads = () => existsSync(THREAD_ENTRY);

export interface ThreadData {
  readonly setting: Setting;
  readonly board: Board;
  readonly threads: number;
  readonly reportsProgress: boolean;
}

export type ThreadMessage =
  | { readonly progress: Progress }
  | { readonly backbone: SharedBackbone }
  | { readonly place: number; readonly result: JobResult }
  | { readonly failure: Failure };

class Team {
  readonly #work: Work;
  readonly #failed = new AbortController();
  readonly #signal: AbortSignal;
  readonly #bench: Workbench;
  readonly #workers: Worker[] = [];
  /** One for each result that has come in, settled once it is stored. */
  readonly #storing: Promise<void>[] = [];
  #onLastResult = () => {};

  constructor(work: Work, threads: number) {
    this.#work = work;
    this.#signal = AbortSignal.any([this.#failed.signal, ...(work.signal ? [work.signal] : [])]);
    this.#bench = new Workbench(work.setting, {
      threads,
      signal: this.#signal,
      onProgress: work.onProgress,
      onBackbone: (backbone) => this.#relay(backbone),
    });
  }

  hire(workerData: ThreadData): void {
    // Flags of the main program, such as the type of an evaluated script, would stop a worker from loading.
    const worker = new Worker(THREAD_ENTRY, { workerData, execArgv: [] });
    this.#workers.push(worker);
    worker.on("error", this.#fail);
    worker.on("exit", () => this.#fail(new Error("A worker thread ended before its jobs did.")));
    worker.on("message", (message: ThreadMessage) => this.#hear(message, worker).catch(this.#fail));
  }

  async run({ place, job, method }: Pending): Promise<void> {
    this.#store(place, await this.#bench.run(job, method));
    // Lets in the backbones that others have made, before the next job looks for one.
    await setImmediate();
  }

  async waitForTheOthers(): Promise<void> {
    this.#bench.dispose();
    await new Promise<void>((resolve) => {
      this.#onLastResult = resolve;
      this.#signal.addEventListener("abort", () => resolve());
      if (this.#isComplete() || this.#signal.aborted) resolve();
    });
    await Promise.all(this.#storing);
    this.#signal.throwIfAborted();
  }

  /** Whatever was finished is stored before an error is thrown, so that it can be resumed from. */
  async disband(): Promise<void> {
    this.#bench.dispose();
    this.#failed.abort();
    await Promise.all(this.#workers.map((worker) => worker.terminate()));
    await Promise.all(this.#storing);
  }

  readonly #fail = (error: unknown) => this.#failed.abort(error);

  #isComplete(): boolean {
    return this.#storing.length === this.#work.pending.length;
  }

  async #hear(message: ThreadMessage, from: Worker): Promise<void> {
    if ("result" in message) this.#store(message.place, message.result);
    else if ("failure" in message) throw errorOf(message.failure);
    else if ("backbone" in message) this.#relay(message.backbone, from);
    else if (!this.#signal.aborted) this.#work.onProgress?.(message.progress);
  }

  #store(place: number, result: JobResult): void {
    this.#storing.push(this.#work.finish(place, result).catch(this.#fail));
    if (this.#isComplete()) this.#onLastResult();
  }

  #relay(backbone: SharedBackbone, from?: Worker): void {
    if (from) this.#bench.receive(backbone);
    for (const worker of this.#workers) if (worker !== from) worker.postMessage(backbone);
  }
}

/** `threads` is each lane's share. */
export async function runInThreads(work: Work, lanes: number, threads: number): Promise<void> {
  const travellers = work.pending.filter(({ travels }) => travels);
  const board = boardOf(bySeed(travellers).map((jobs) => jobs.map(plainJob)));
  const byPlace = new Map(travellers.map((one) => [one.place, one]));
  const team = new Team(work, threads);
  try {
    for (let lane = 1; lane < lanes; lane++)
      team.hire({ setting: work.setting, board, threads, reportsProgress: Boolean(work.onProgress) });
    for (const one of work.pending) if (!one.travels) await team.run(one);
    for (const { place } of takeJobs(board)) await team.run(byPlace.get(place) as Pending);
    await team.waitForTheOthers();
  } finally {
    await team.disband();
  }
}
