// Runs one study's jobs in this thread, one at a time. Jobs of one seed that follow each other share a Run.
import { type Graph, keying } from "../../data/index.ts";
import { inTurns, pacer } from "../../io/index.ts";
import type { Weights } from "../../nn/index.ts";
import type { Execution, Method, Progress } from "../../training/index.ts";
import { type Job, type JobResult, runJob } from "../job.ts";
import { Run } from "../run.ts";
import type { Setting } from "./work.ts";

/** A pre-training, on its way from one workbench to others. */
export interface SharedBackbone {
  readonly seed: number;
  /** Its key in `Run.backbones`. */
  readonly key: string;
  readonly weights: Weights;
}

interface WorkbenchOptions extends Pick<Execution, "threads" | "signal" | "onProgress"> {
  /** Hears of each pre-training done here, as soon as the tuning after it has begun. */
  onBackbone?(backbone: SharedBackbone): void;
}

export class Workbench {
  readonly #graph: Graph;
  readonly #setting: Setting;
  readonly #options: WorkbenchOptions;
  #received: SharedBackbone[] = [];
  #run: Run | undefined;
  /** The keys of the open run's backbones that the others know of. */
  #shared = new Set<string>();

  constructor(setting: Setting, options: WorkbenchOptions) {
    this.#graph = { ...setting.graph, dispose() {} };
    this.#setting = setting;
    this.#options = options;
  }

  receive(backbone: SharedBackbone): void {
    this.#received.push(backbone);
  }

  async run(job: Job, method: Method): Promise<JobResult> {
    await inTurns(keying(this.#graph), pacer({ signal: this.#options.signal }));
    const run = this.#runFor(job.seed);
    for (const { key, weights } of this.#received.filter(({ seed }) => seed === job.seed)) {
      run.backbones.set(key, weights);
      this.#shared.add(key);
    }
    this.#received = this.#received.filter(({ seed }) => seed !== job.seed);
    return runJob(job, method, run);
  }

  dispose(): void {
    this.#run?.dispose();
    this.#run = undefined;
    this.#shared.clear();
  }

  #runFor(seed: number): Run {
    if (this.#run?.options.seed === seed) return this.#run;
    this.dispose();
    const { threads, signal } = this.#options;
    const onProgress = (progress: Progress) => {
      this.#shareBackbones(seed);
      this.#options.onProgress?.(progress);
    };
    this.#run = new Run(this.#graph, { ...this.#setting.conditions, seed, threads, signal, onProgress });
    return this.#run;
  }

  #shareBackbones(seed: number): void {
    for (const [key, weights] of this.#run?.backbones ?? []) {
      if (this.#shared.has(key)) continue;
      this.#shared.add(key);
      this.#options.onBackbone?.({ seed, key, weights });
    }
  }
}
