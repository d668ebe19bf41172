// A queue's worker: it trains one job at a time, with built-in methods and the modules that it was started with.
import { once } from "node:events";
import { hostname } from "node:os";
import { type Job as QueuedJob, UnrecoverableError, WaitingError, Worker } from "bullmq";
import { option } from "../../../errors.ts";
import { manifest } from "../../../manifest.ts";
import { deviceOf, type Method, type Progress } from "../../../training/index.ts";
import { quoted } from "../../../wording.ts";
import { failureOf, methodFor } from "../work.ts";
import { Workbench } from "../workbench.ts";
import { connect, KEY_PREFIX, QUEUE_NAME, unlessAborted } from "./server.ts";
import { type Answer, type StudyData, StudyStore, type Ticket } from "./store.ts";

const WATCH_MS = 500;
/** A worker that has had no job of a study for this long forgets its graph. */
const IDLE_MS = 60_000;
const CLOSING_MS = 2000;
/** A job that has outlived this many workers fails its study, before it brings down the rest. */
const MOST_STALLS = 3;

export interface ServeOptions {
  readonly queue: string;
  readonly methods: readonly Method[];
  readonly threads?: number;
  /** Seconds. */
  readonly stallAfter: number;
  readonly signal: AbortSignal;
  onNotice?(text: string): void;
}

/** What is sent only to save work or to show it, so that failing to send it does no harm. */
const sendAside = (sending: Promise<unknown>) => void sending.catch(() => {});

/** The study that a worker has in memory. */
class HeldStudy {
  readonly store: StudyStore;
  readonly #data: StudyData;
  readonly #options: ServeOptions;
  readonly #bench: Workbench;
  readonly #ended = new AbortController();
  readonly #answers = new Map<number, Answer>();
  #progress: Progress | undefined;
  #idleSince: number | undefined = performance.now();

  constructor(store: StudyStore, data: StudyData, options: ServeOptions) {
    this.store = store;
    this.#data = data;
    this.#options = options;
    this.#bench = new Workbench(data, {
      threads: options.threads,
      signal: AbortSignal.any([options.signal, this.#ended.signal]),
      onProgress: (progress) => {
        this.#progress = progress;
      },
      onBackbone: (backbone) => sendAside(store.putBackbone(backbone)),
    });
  }

  async answer(place: number): Promise<void> {
    this.#idleSince = undefined;
    try {
      const answer = await this.#train(place).catch((error) => ({ failure: failureOf(error) }));
      if ("result" in answer) this.#answers.set(place, answer);
      else if (this.#ended.signal.aborted || this.#options.signal.aborted) return;
      else this.#options.onNotice?.(`A job failed: ${answer.failure.message}`);
      await this.store.putAnswer(place, answer);
    } finally {
      this.#idleSince = performance.now();
      if (this.#ended.signal.aborted) this.#bench.dispose();
    }
  }

  /** A server that was restarted may have lost answers that the command had not yet read. */
  answerAgain(): void {
    for (const [place, answer] of this.#answers) sendAside(this.store.putAnswer(place, answer));
  }

  /** Reports progress, and says whether the study is still worth holding. */
  async watch(): Promise<boolean> {
    if (this.#progress) sendAside(this.store.putProgress(this.#progress));
    this.#progress = undefined;
    return performance.now() - (this.#idleSince ?? Infinity) < IDLE_MS && !(await this.store.hasEnded());
  }

  release(): void {
    this.#ended.abort();
    if (this.#idleSince !== undefined) this.#bench.dispose();
  }

  async #train(place: number): Promise<Answer> {
    const { methods, threads, onNotice } = this.#options;
    const placed = this.#data.jobs[place];
    const remedy = `Start every worker with ${option("method")} and the study's module; ${quoted(hostname())} was not.`;
    const method = methodFor(placed, methods, remedy);
    const { seed } = placed.job;
    if (method.pretrained)
      for (const backbone of await this.store.backbones(seed)) this.#bench.receive(backbone);
    const start = performance.now();
    const result = await this.#bench.run(placed.job, method);
    onNotice?.(`Trained ${method.name} with seed ${seed} in ${Math.round(performance.now() - start)} ms.`);
    return { result, computedOn: deviceOf({ ...this.#data.conditions, threads }).describe() };
  }
}

function checkVersion({ version }: Ticket, { onNotice }: ServeOptions): void {
  if (version === manifest.version) return;
  const message = `A worker on ${quoted(hostname())} runs fprompt ${manifest.version}, and refused a job from ${quoted(String(version))}. Install one version everywhere.`;
  onNotice?.(message);
  throw new UnrecoverableError(message);
}

/** Takes jobs until the signal aborts. The job in hand then goes back to the queue. */
export async function serveQueue(options: ServeOptions): Promise<void> {
  const { signal, onNotice } = options;
  const { redis, name } = await connect(options.queue, onNotice);
  let held: HeldStudy | undefined;
  const release = () => {
    held?.release();
    held = undefined;
  };

  // A ticket whose study is gone is dropped: if the command lives, it sends both again.
  async function take(queued: QueuedJob<Ticket>, token?: string): Promise<void> {
    checkVersion(queued.data, options);
    const { study, place } = queued.data;
    const store = new StudyStore(redis, study);
    const [isOpen, isAnswered] = await Promise.all([store.isOpen(), store.isAnswered(place)]);
    if (!isOpen || isAnswered) return;
    if (held?.store.id !== study) {
      release();
      const data = await store.data();
      held = data && new HeldStudy(store, data, options);
    }
    await held?.answer(place);
    if (!signal.aborted) return;
    await queued.moveToWait(token);
    throw new WaitingError();
  }

  const lockDuration = Math.ceil(options.stallAfter * 1000);
  const worker = new Worker(QUEUE_NAME, take, {
    connection: redis,
    prefix: KEY_PREFIX,
    lockDuration,
    stalledInterval: Math.ceil(lockDuration / 4),
    maxStalledCount: MOST_STALLS,
    runRetryDelay: WATCH_MS,
  });
  // These are lost connections and locks, from which BullMQ recovers.
  worker.on("error", () => {});
  redis.on("ready", () => held?.answerAgain());
  const watching = setInterval(() => {
    const watched = held;
    if (watched && redis.status === "ready")
      sendAside(watched.watch().then((isWanted) => isWanted || held !== watched || release()));
  }, WATCH_MS);

  onNotice?.(`Waiting for jobs from ${name}.`);
  if (!signal.aborted) await once(signal, "abort");
  clearInterval(watching);
  await unlessAborted(worker.close(redis.status !== "ready"), AbortSignal.timeout(CLOSING_MS)).catch(
    () => {},
  );
  release();
  redis.disconnect();
}
