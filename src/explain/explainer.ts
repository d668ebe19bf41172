// Splits the difference between a person's log-odds and the reference's among the model's inputs.
import { layerWalk } from "./layer-walk.ts";
import { type EncodedRows, type Explained, logOddsAlone, loneGraph } from "./margins.ts";
import type { ScoredRows } from "./population.ts";
import { blankReference, cellsAt, type Reference } from "./reference.ts";
import { networkWalk, type Walk } from "./walk.ts";

const [GROUP, LINKS] = ["(group)", "(links)"];

export class Explainer {
  /** The columns, and then the group and the links if the model reads them. */
  readonly inputs: readonly string[];
  readonly reference: Reference;
  /** The reference's. A person's effects add up to their own log-odds less this. */
  readonly logOdds: number;
  /** Whether the cost of a person grows with the columns, and not with their square. */
  readonly isQuick: boolean;
  readonly #model: Explained;
  readonly #walk: Walk;

  constructor(model: Explained, reference = blankReference(model.encoding)) {
    const { scorer, encoding, readsGroups, readsLinks } = model;
    const row = { count: 1, cells: cellsAt(encoding, [reference.positions]) };
    const [alone] = logOddsAlone(model, row);
    const layer = scorer.keep(() => scorer.network.hiddenLayer?.(loneGraph(model, row)));
    this.inputs = encoding.columns
      .map(({ name }) => name)
      .concat(readsGroups ? GROUP : [], readsLinks ? LINKS : []);
    this.reference = reference;
    this.logOdds = alone + reference.links;
    this.isQuick = layer !== undefined;
    this.#model = model;
    this.#walk = layer ? layerWalk(model, row.cells, layer) : networkWalk(model, row.cells, alone);
  }

  /** [rows, inputs]. The columns turn first, with the person alone; then comes their group, and last their links. */
  effects(rows: ScoredRows): Float32Array {
    const { readsGroups, readsLinks, encoding } = this.#model;
    const [width, columns] = [this.inputs.length, encoding.columns.length];
    const effects = new Float32Array(rows.count * width);
    const alone = this.#walk(rows, effects, width);
    const grouped = readsGroups ? logOddsAlone(this.#model, rows) : alone;
    for (let row = 0; row < rows.count; row++) {
      if (readsGroups) effects[row * width + columns] = grouped[row] - alone[row];
      if (readsLinks)
        effects[(row + 1) * width - 1] = rows.logOdds[row] - grouped[row] - this.reference.links;
    }
    return effects;
  }

  /** How far above the reference's the log-odds of some rows would be, had they its links. */
  lead(rows: EncodedRows): Float32Array {
    return logOddsAlone(this.#model, rows).map((own) => own + this.reference.links - this.logOdds);
  }
}
