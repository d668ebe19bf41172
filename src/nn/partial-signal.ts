// A layer's output at only the nodes that the next layer will read.
import { type Epilogue, gather, matmul, Selection, scatter, type Tensor } from "../autograd/index.ts";
import type { SparseMatrix } from "../sparse/index.ts";
import { DenseSignal, Signal } from "./signal.ts";

/** Past this share of the nodes, picking them out saves less than it costs. */
const MOST_SHARE = 0.85;

/** The rows and their neighbours; undefined for all nodes, or where the rows change with every step. */
export function neighbourhood({ pattern }: SparseMatrix, rows: Selection | undefined): Selection | undefined {
  if (!rows?.rows) return undefined;
  return pattern.memo([rows, "neighbourhood"], () => {
    const isRead = new Uint8Array(pattern.columnCount);
    const { columns } = pattern.selectRows(rows).pattern.toCsr();
    for (let entry = 0; entry < columns.length; entry++) isRead[columns[entry]] = 1;
    const nodes: number[] = [];
    for (let node = 0; node < isRead.length; node++) if (isRead[node]) nodes.push(node);
    return nodes.length > MOST_SHARE * isRead.length ? undefined : Selection.of(nodes, isRead.length);
  });
}

export class PartialSignal extends Signal {
  readonly width: number;
  private readonly values: Tensor;
  private readonly nodes: Selection;

  constructor(values: Tensor, nodes: Selection) {
    super();
    this.width = values.width;
    this.values = values;
    this.nodes = nodes;
  }

  /** Zero at the other nodes. */
  dense(): Tensor {
    return scatter(this.values, this.nodes);
  }

  override project(weight: Tensor, epilogue?: Epilogue): Tensor {
    return scatter(matmul(this.values, weight, epilogue), this.nodes);
  }

  override aggregate(adjacency: SparseMatrix): Tensor {
    return new DenseSignal(this.values).aggregate(adjacency.narrowedTo(this.nodes));
  }

  protected override select(rows: Selection): Signal {
    const nodes = this.nodes;
    const among = nodes.memo([rows], () => {
      const places = nodes.places.toArray();
      return Selection.of(
        rows.toArray().map((row) => places[row]),
        nodes.count,
      );
    });
    return new DenseSignal(gather(this.values, among));
  }
}
