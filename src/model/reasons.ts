// Adds reasons to a saved model's scores.
import { setImmediate } from "node:timers/promises";
import { PER_CELL } from "../data/index.ts";
import {
  type Explained,
  Explainer,
  explainedOf,
  logOddsOf,
  type Reason,
  reasonsIn,
} from "../explain/index.ts";
import { type Scorer, YIELD_INTERVAL_MS } from "../training/index.ts";
import type { ModelState } from "./model-file.ts";

/** Every input's effect on the log-odds of the favourable outcome. */
export interface Effects {
  /** The model's columns, and then "(group)" and "(links)" if it reads them. */
  readonly inputs: readonly string[];
  /** Rows × inputs. A row adds up to its log-odds less the reference's. */
  readonly values: Float32Array;
  /** The reference's log-odds. */
  readonly reference: number;
}

interface Scored {
  readonly cells: Float32Array;
  readonly groups?: Int32Array;
  readonly probabilities: Float32Array;
}

const BLOCK_CELLS = 4096;

export class Reasoner {
  readonly #model: Explained;
  readonly #explainer: Explainer;

  constructor(scorer: Scorer, state: ModelState) {
    this.#model = explainedOf(scorer, state.blueprint, state.classes.favourable, state.linkRule);
    this.#explainer = new Explainer(this.#model, state.baseline?.reference);
  }

  /** The effects on the rows from `first` up to `end`. */
  effects({ cells, groups, probabilities }: Scored, first = 0, end = first + 1): Float32Array {
    const { classCount, encoding } = this.#model;
    const width = PER_CELL * encoding.columns.length;
    return this.#explainer.effects({
      count: end - first,
      cells: cells.subarray(first * width, end * width),
      groups: groups?.subarray(first, end),
      logOdds: logOddsOf(probabilities.subarray(first * classCount, end * classCount), this.#model),
    });
  }

  reasons(effects: Float32Array, most: number): Reason[] {
    return reasonsIn(effects, this.#explainer.inputs, most);
  }

  /** For a table. With `singly`, no row's last digits depend on the others. */
  async explain(rows: Scored, most: number, { signal, singly }: { signal?: AbortSignal; singly?: boolean }) {
    const { inputs, logOdds } = this.#explainer;
    const [count, width] = [rows.probabilities.length / this.#model.classCount, inputs.length];
    const block = singly ? 1 : Math.ceil(BLOCK_CELLS / (width + 1));
    const values = new Float32Array(count * width);
    const reasons: Reason[][] = [];
    for (let first = 0, yieldedAt = performance.now(); first < count; first += block) {
      const end = Math.min(count, first + block);
      values.set(this.effects(rows, first, end), first * width);
      for (let row = first; row < end; row++) reasons.push(this.reasons(values.subarray(row * width), most));
      if (performance.now() - yieldedAt < YIELD_INTERVAL_MS) continue;
      await setImmediate();
      signal?.throwIfAborted();
      yieldedAt = performance.now();
    }
    const effects: Effects = { inputs, values, reference: logOdds };
    return { reasons, effects };
  }
}
