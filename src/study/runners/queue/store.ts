// All that one study keeps on the server, beside its tickets in BullMQ. Every key here expires.
import { deserialize, serialize } from "node:v8";
import type { Redis } from "ioredis";
import { megabytes } from "../../../autograd/index.ts";
import { InputError } from "../../../errors.ts";
import type { Progress } from "../../../training/index.ts";
import type { JobResult } from "../../job.ts";
import type { Failure, PlacedJob, Setting } from "../work.ts";
import type { SharedBackbone } from "../workbench.ts";
import { KEY_PREFIX } from "./server.ts";

/** How long people's data outlives a command that was killed. */
const DATA_SECONDS = 60 * 60;
/** Results hold no rows, and wait longer for the command to be started again. */
const RESULT_SECONDS = 7 * 24 * 60 * 60;
const PROGRESS_SECONDS = 10;
/** The most that the server takes in one value. */
const MOST_BYTES = 512 * 2 ** 20;

/** In one step, so that a late worker leaves nothing behind a study that has ended. */
const PUT_UNLESS_ENDED = `
  if redis.call("EXISTS", KEYS[1]) == 1 then return end
  redis.call("HSET", KEYS[2], ARGV[1], ARGV[2])
  redis.call("EXPIRE", KEYS[2], ARGV[3])`;

/** The data of a BullMQ job. Every version must be able to read `version`. */
export interface Ticket {
  readonly version: string;
  readonly study: string;
  readonly place: number;
}

export interface StudyData extends Setting {
  /** All of them by place, since a command that is started again may lack other results. */
  readonly jobs: readonly PlacedJob[];
}

export type Answer =
  { readonly result: JobResult; readonly computedOn: Record<string, string> } | { readonly failure: Failure };

export class StudyStore {
  readonly id: string;
  readonly #redis: Redis;

  constructor(redis: Redis, id: string) {
    this.#redis = redis;
    this.id = id;
  }

  async open(data: StudyData): Promise<void> {
    const bytes = serialize(data);
    if (bytes.length > MOST_BYTES) {
      throw new InputError(
        `${data.graph.name} takes ${megabytes(bytes.length)}, and a queue carries at most ${megabytes(MOST_BYTES)}. Train it on one machine.`,
      );
    }
    await this.#redis.del(this.#key("ended"));
    await this.#redis.set(this.#key("data"), bytes, "EX", DATA_SECONDS);
  }

  /** Puts off the expiry, and says whether the data is still there. */
  async renew(): Promise<boolean> {
    await this.#redis.expire(this.#key("results"), RESULT_SECONDS);
    return (await this.#redis.expire(this.#key("data"), DATA_SECONDS)) === 1;
  }

  async isOpen(): Promise<boolean> {
    return (await this.#redis.exists(this.#key("data"))) === 1;
  }

  async data(): Promise<StudyData | undefined> {
    const bytes = await this.#redis.getBuffer(this.#key("data"));
    return bytes ? deserialize(bytes) : undefined;
  }

  /** The mark that it leaves tells workers to stop, where a server that has only lost its memory has none. */
  async end(): Promise<void> {
    await this.#redis.set(this.#key("ended"), 1, "EX", DATA_SECONDS);
    await this.#redis.del(["data", "backbones", "results", "progress"].map((part) => this.#key(part)));
  }

  async hasEnded(): Promise<boolean> {
    return (await this.#redis.exists(this.#key("ended"))) === 1;
  }

  putAnswer(place: number, answer: Answer): Promise<void> {
    return this.#put("results", String(place), answer, RESULT_SECONDS);
  }

  async isAnswered(place: number): Promise<boolean> {
    return (await this.#redis.hexists(this.#key("results"), String(place))) === 1;
  }

  async answers(isWanted: (place: number) => boolean): Promise<Map<number, Answer>> {
    const answers = await this.#read<Answer>("results", (field) => isWanted(Number(field)));
    return new Map(answers.map(([field, answer]) => [Number(field), answer]));
  }

  putBackbone(backbone: SharedBackbone): Promise<void> {
    return this.#put("backbones", `${backbone.seed} ${backbone.key}`, backbone, DATA_SECONDS);
  }

  async backbones(seed: number): Promise<SharedBackbone[]> {
    const found = await this.#read<SharedBackbone>("backbones", (field) => field.startsWith(`${seed} `));
    return found.map(([, backbone]) => backbone);
  }

  putProgress(progress: Progress): Promise<void> {
    return this.#put("progress", "latest", progress, PROGRESS_SECONDS);
  }

  /** The latest of any worker. */
  async progress(): Promise<Progress | undefined> {
    const bytes = await this.#redis.hgetBuffer(this.#key("progress"), "latest");
    return bytes ? deserialize(bytes) : undefined;
  }

  #key(part: string): string {
    return `${KEY_PREFIX}:study:${this.id}:${part}`;
  }

  async #put(part: string, field: string, value: unknown, seconds: number): Promise<void> {
    const keys = [this.#key("ended"), this.#key(part)];
    await this.#redis.eval(PUT_UNLESS_ENDED, keys.length, ...keys, field, serialize(value), seconds);
  }

  async #read<Value>(part: string, isWanted: (field: string) => boolean): Promise<[string, Value][]> {
    const fields = (await this.#redis.hkeys(this.#key(part))).filter(isWanted);
    const values = fields.length > 0 ? await this.#redis.hmgetBuffer(this.#key(part), ...fields) : [];
    return values.flatMap((bytes, index) => (bytes ? [[fields[index], deserialize(bytes)]] : []));
  }
}
