// Keeps each finished result in a file named by the hash of all that it depends on.
// The files are structured clones, since JSON would lose typed arrays and NaN.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { manifest } from "../manifest.ts";
import { checkOutputFolder, hashBytes, replaceFiles } from "../storage/index.ts";

const { version } = manifest;

export const fingerprint = (value: unknown) => hashBytes(Buffer.from(JSON.stringify(value)));

export class Checkpoints<Result> {
  readonly #folder: string;
  readonly #context: string;

  private constructor(folder: string, context: unknown) {
    this.#folder = folder;
    this.#context = fingerprint([version, "jobs", context]);
  }

  /** `context` is what every result depends on. */
  static async open<Result>(folder: string, context: unknown): Promise<Checkpoints<Result>> {
    await checkOutputFolder(folder, []);
    return new Checkpoints(folder, context);
  }

  /** A file that is missing or damaged only means that the work is done again. */
  read(key: unknown): Promise<Result | undefined> {
    return readFile(join(this.#folder, this.#nameOf(key)))
      .then(deserialize)
      .catch(() => undefined);
  }

  write(key: unknown, result: Result): Promise<void> {
    return replaceFiles(this.#folder, { [this.#nameOf(key)]: serialize(result) });
  }

  #nameOf(key: unknown): string {
    return `${fingerprint([this.#context, key])}.bin`;
  }
}
