// Cuts out the part of a known graph that one newcomer's score depends on.
import { EdgeList } from "../../io/index.ts";
import type { Links } from "../../sparse/index.ts";

/** How a newcomer changes the known graph. */
export interface Attachment {
  /** The weight of its link to each known row. */
  readonly links: ReadonlyMap<number, number>;
  /** Links between known rows that give way to it, listed under both ends. */
  readonly displaced?: ReadonlyMap<number, readonly number[]>;
}

/** Node 0 is the newcomer, and each other node i is the known row `rows[i]`. */
export interface Neighbourhood {
  readonly rows: Int32Array;
  readonly links: Links;
}

const ABSENT = 0;

export class Neighbourhoods {
  readonly #links: Links;
  /** Each known row's node in the neighbourhood at hand. Only those are wiped, so no call passes over the graph. */
  readonly #nodes: Int32Array;
  readonly #rows: Int32Array;
  readonly #edges = new EdgeList();

  constructor(links: Links) {
    this.#links = links;
    this.#nodes = new Int32Array(links.rowStart.length - 1);
    this.#rows = new Int32Array(links.rowStart.length);
  }

  /** All within `hops`. The last ring is there for the degrees of the ring before, and has no other links. */
  around({ links, displaced }: Attachment, hops: number): Neighbourhood {
    const { rowStart, neighbours, weights } = this.#links;
    const [nodes, rows, edges] = [this.#nodes, this.#rows, this.#edges];
    let count = 1;
    const nodeOf = (row: number) => {
      if (nodes[row] === ABSENT) {
        rows[count] = row;
        nodes[row] = count++;
      }
      return nodes[row];
    };

    for (const [row, weight] of [...links].sort(([a], [b]) => a - b)) edges.add(0, nodeOf(row), weight);
    for (let ring = 1, node = 1; ring < hops; ring++) {
      for (const end = count; node < end; node++) {
        const row = rows[node];
        const gone = displaced?.get(row);
        for (let link = rowStart[row]; link < rowStart[row + 1]; link++) {
          if (gone?.includes(neighbours[link])) continue;
          const other = nodeOf(neighbours[link]);
          if (other > node) edges.add(node, other, weights ? weights[link] : 1);
        }
      }
    }
    for (let node = 1; node < count; node++) nodes[rows[node]] = ABSENT;
    return { rows: rows.slice(0, count), links: edges.finish(count).links };
  }
}
