// Hands a study's jobs to a queue's workers, and collects the results. Whatever the server loses is sent again.
import { setTimeout as sleep } from "node:timers/promises";
import { Queue } from "bullmq";
import { InputError, option } from "../../../errors.ts";
import { manifest } from "../../../manifest.ts";
import type { RunnerOptions } from "../options.ts";
import { bySeed, errorOf, type Pending, type Work } from "../work.ts";
import { connect, KEY_PREFIX, QUEUE_NAME, type Server, unlessAborted } from "./server.ts";
import { type StudyData, StudyStore, type Ticket } from "./store.ts";

const POLL_MS = 25;
const CHECK_MS = 500;
/** Workers that are started with the command, or that reconnect with it, get this long before a notice. */
const GRACE_MS = 2000;
const CLEANING_MS = 5000;
const FAILED_TICKET_SECONDS = 60 * 60;

export interface QueuedStudy extends Pick<RunnerOptions, "onNotice"> {
  readonly queue: string;
  readonly queueWait: number;
  /** The same whenever the same study is run, so that a new command finds what an earlier one left. */
  readonly id: string;
  readonly data: StudyData;
}

class Submission {
  /** What the workers computed on, by the place of a job. */
  readonly devices = new Map<number, Record<string, string>>();
  readonly #work: Work;
  readonly #study: QueuedStudy;
  readonly #server: Server;
  readonly #queue: Queue<Ticket>;
  readonly #store: StudyStore;
  /** In the order in which they are handed out. */
  readonly #missing: Map<number, Pending>;
  #noWorkerSince: number | undefined;
  #saidNoWorker = false;

  constructor(work: Work, study: QueuedStudy, server: Server) {
    this.#work = work;
    this.#study = study;
    this.#server = server;
    this.#queue = new Queue(QUEUE_NAME, {
      connection: server.redis,
      prefix: KEY_PREFIX,
      streams: { events: { maxLen: 100 } },
      defaultJobOptions: { removeOnComplete: true, removeOnFail: { age: FAILED_TICKET_SECONDS } },
    });
    this.#queue.on("error", () => {});
    this.#store = new StudyStore(server.redis, study.id);
    this.#missing = new Map(bySeed(work.pending).flatMap((jobs) => jobs.map((one) => [one.place, one])));
  }

  async complete(signal: AbortSignal): Promise<void> {
    const wait = <Value>(promise: Promise<Value>) => unlessAborted(promise, signal);
    for (const ticket of await wait(this.#failedTickets())) await wait(ticket.remove());
    let checkedAt = -Infinity;
    for (await this.#collect(signal); this.#missing.size > 0; await this.#collect(signal)) {
      if (performance.now() - checkedAt > CHECK_MS) {
        await wait(this.#check(checkedAt === -Infinity));
        checkedAt = performance.now();
      }
      await wait(sleep(POLL_MS));
    }
  }

  /** Takes the study off the server, however it ended. */
  async withdraw(): Promise<void> {
    await this.#store.end();
    await Promise.all([...this.#missing.keys()].map((place) => this.#queue.remove(this.#ticketId(place))));
  }

  close(): Promise<void> {
    return this.#queue.close();
  }

  #ticketId(place: number): string {
    return `${this.#study.id}-${place}`;
  }

  async #collect(signal: AbortSignal): Promise<void> {
    const answers = await unlessAborted(
      this.#store.answers((place) => this.#missing.has(place)),
      signal,
    );
    for (const [place, answer] of answers) {
      if ("failure" in answer) continue;
      await this.#work.finish(place, answer.result);
      this.devices.set(place, answer.computedOn);
      this.#missing.delete(place);
    }
    for (const answer of answers.values()) if ("failure" in answer) throw errorOf(answer.failure);
  }

  async #check(isFirst: boolean): Promise<void> {
    const [failed] = await this.#failedTickets();
    if (failed) throw new InputError(describeFailed(failed.failedReason));
    const hasData = await this.#store.renew();
    if (!hasData) await this.#store.open(this.#study.data);
    // The server has lost the study. Workers first get time to send again the answers that they hold.
    if (!hasData && !isFirst) await sleep(CHECK_MS);
    const isIdle = (await this.#queue.getJobCountByTypes("waiting", "active")) === 0;
    if (isFirst || !hasData || isIdle) await this.#addTickets();
    await this.#checkForWorkers();
    const progress = await this.#store.progress();
    if (progress) this.#work.onProgress?.(progress);
  }

  /** BullMQ skips a ticket whose id it holds, and a worker skips one that is answered. */
  async #addTickets(): Promise<void> {
    const tickets = [...this.#missing.values()].map(({ place, method }) => ({
      name: method.name,
      data: { version: manifest.version, study: this.#study.id, place },
      opts: { jobId: this.#ticketId(place) },
    }));
    await this.#queue.addBulk(tickets);
  }

  async #failedTickets() {
    return (await this.#queue.getFailed()).filter((ticket) => ticket?.data.study === this.#study.id);
  }

  async #checkForWorkers(): Promise<void> {
    if ((await this.#queue.getWorkersCount()) > 0) {
      this.#noWorkerSince = undefined;
      this.#saidNoWorker = false;
      return;
    }
    this.#noWorkerSince ??= performance.now();
    const waited = performance.now() - this.#noWorkerSince;
    const { queueWait, onNotice } = this.#study;
    const problem = `No worker is on ${this.#server.name}. Start one with fprompt worker ${option("queue", this.#study.queue)}`;
    if (waited > queueWait * 1000) throw new InputError(`${problem}, or raise ${option("queueWait")}.`);
    if (waited < GRACE_MS || this.#saidNoWorker) return;
    this.#saidNoWorker = true;
    onNotice?.(`${problem} within ${queueWait} s.`);
  }
}

/** Training's own failures come as answers, so a ticket fails only if it was refused or its workers died. */
function describeFailed(reason: string): string {
  if (!reason.includes("stalled")) return reason;
  return `Several workers in turn died or fell silent over one job. Give them more memory, or raise their ${option("stallAfter")}.`;
}

/** Aborts once the server has been away for too long. */
function patienceWith({ redis, name }: Server, seconds: number): AbortSignal {
  const lost = new AbortController();
  const message = `Lost ${name} for ${seconds} s. Start the server and run the study again, or raise ${option("queueWait")}.`;
  let timer: NodeJS.Timeout | undefined;
  redis.on("reconnecting", () => {
    timer ??= setTimeout(() => lost.abort(new InputError(message)), seconds * 1000).unref();
  });
  redis.on("ready", () => {
    clearTimeout(timer);
    timer = undefined;
  });
  return lost.signal;
}

/** Returns what the workers computed on, job by job. */
export async function runOnQueue(work: Work, study: QueuedStudy): Promise<Record<string, string>[]> {
  const server = await connect(study.queue, study.onNotice);
  const lost = patienceWith(server, study.queueWait);
  const submission = new Submission(work, study, server);
  try {
    await submission.complete(AbortSignal.any([lost, ...(work.signal ? [work.signal] : [])]));
    return [...submission.devices.values()];
  } catch (error) {
    if (!(error instanceof Error) || error.name !== "ReplyError") throw error;
    throw new InputError(`The server of ${server.name} refused: ${error.message}`);
  } finally {
    await unlessAborted(
      submission.withdraw(),
      AbortSignal.any([lost, AbortSignal.timeout(CLEANING_MS)]),
    ).catch(() =>
      study.onNotice?.(`Could not take the study off ${server.name}. Its data expires within an hour.`),
    );
    await submission.close();
    server.redis.disconnect();
  }
}
