// All that a command prints: its result on stdout, and notes and progress on stderr.
import { SingleBar } from "cli-progress";
import type { LoadProgress } from "../io/index.ts";
import { printable, printableLine, toJson } from "../printable.ts";
import type { Progress } from "../training/index.ts";
import { withFlags } from "./spelling.ts";

/** Where stderr is a log and not a terminal, quick work shows no progress, and the rest a line now and then. */
const LOG_DELAY_MS = 1000;
const LOG_INTERVAL_MS = 10_000;

export class Terminal {
  readonly #json: boolean;
  #bar: SingleBar | undefined;
  #nextLogAt: number | undefined;

  constructor(json: boolean) {
    this.#json = json;
    // A reader that has seen enough, such as `head`, closes the pipe; that is no failure.
    process.stdout.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code === "EPIPE") return;
      this.note(`error: could not print the result (${error.message}).`);
      process.exitCode = 1;
    });
  }

  /** Prints `value` under --json, and `text` otherwise. */
  result(value: unknown, text: string): void {
    this.endProgress();
    process.stdout.write(this.#json ? toJson(value) : `${printable(text.trimEnd())}\n`);
  }

  /** What must be read before the result. It heads stdout, unless a program reads that. */
  alerts(alerts: readonly string[], isForProgram = false): void {
    this.endProgress();
    for (const alert of alerts) {
      if (isForProgram || this.#json) this.note(`warning: ${alert}`);
      else process.stdout.write(`${printable(alert)}\n\n`);
    }
  }

  note(text: string): void {
    this.endProgress();
    process.stderr.write(`${printable(withFlags(text))}\n`);
  }

  /** Shows or moves the one progress bar. */
  progress(label: string, done: number, total: number, detail = ""): void {
    const payload = { label: printableLine(label), detail: printableLine(detail) };
    if (!process.stderr.isTTY) {
      this.#log(`${payload.label} ${done}/${total} ${payload.detail}`);
      return;
    }
    if (!this.#bar) {
      this.#bar = new SingleBar({
        format: "{label} [{bar}] {value}/{total} {detail}",
        barsize: 24,
        clearOnComplete: true,
        // Cut long lines, so that no terminal setting needs restoring after a kill.
        linewrap: true,
      });
      this.#bar.start(total, done, payload);
    }
    this.#bar.setTotal(total);
    this.#bar.update(done, payload);
  }

  readonly loadProgress = ({ stage, name, done, total }: LoadProgress): void => {
    this.progress(`${stage} ${name}`, done, total || done);
  };

  readonly trainingProgress = ({ stage, seed, epoch, epochs, loss }: Progress): void => {
    this.progress(`seed ${seed}: ${stage}`, epoch, epochs, `loss ${loss.toFixed(4)}`);
  };

  endProgress(): void {
    this.#bar?.stop();
    this.#bar = undefined;
    this.#nextLogAt = undefined;
  }

  #log(line: string): void {
    const now = performance.now();
    this.#nextLogAt ??= now + LOG_DELAY_MS;
    if (now < this.#nextLogAt) return;
    this.#nextLogAt = now + LOG_INTERVAL_MS;
    process.stderr.write(`${line.trimEnd()}\n`);
  }
}
