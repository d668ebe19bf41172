// A table of features on the device. One whose columns mostly hold one value each is stored sparsely.
import {
  add,
  type Epilogue,
  identity,
  matmul,
  type Random,
  reshape,
  type Selection,
  type Tensor,
  tensor,
} from "../autograd/index.ts";
import { SparseMatrix, spmm } from "../sparse/index.ts";
import { ConstantSignal } from "./constant-signal.ts";
import { DenseSignal, Signal } from "./signal.ts";

/** A sparse entry costs about as much as three dense ones, and a narrow table has little to gain. */
const SPARSE_DENSITY = 0.3;
const SPARSE_WIDTH = 32;
const SAMPLED_ROWS = 256;

/** X = S + 1·usualᵀ, where S holds each cell's departure from its column's usual value. */
class SparseSignal extends Signal {
  readonly width: number;
  readonly #departures: SparseMatrix;
  readonly #usual: Tensor;

  constructor(departures: SparseMatrix, usual: Tensor) {
    super();
    this.width = usual.size;
    this.#departures = departures;
    this.#usual = usual;
  }

  dense(): Tensor {
    return this.project(identity(this.width));
  }

  override project(weight: Tensor, { bias, slope }: Epilogue = {}): Tensor {
    const ofUsual = reshape(matmul(this.#usual, weight), [weight.width]);
    return spmm(this.#departures, weight, { bias: bias ? add(ofUsual, bias) : ofUsual, slope });
  }

  /** A dropped cell takes its column's usual value, so the table stays sparse. */
  override dropout(random: Random, rate: number): Signal {
    const { pattern, values } = this.#departures;
    return new SparseSignal(new SparseMatrix(pattern, random.dropout(values, rate)), this.#usual);
  }

  protected override select(rows: Selection): Signal {
    return new SparseSignal(this.#departures.selectRows(rows), this.#usual);
  }
}

/** Each column's majority value among some rows (Boyer-Moore), and the share of cells that differ from it. */
function survey(values: Float32Array, width: number): { usual: Float32Array; density: number } {
  const step = width * Math.ceil(values.length / width / SAMPLED_ROWS);
  const usual = new Float32Array(width);
  let differing = 0;
  for (let column = 0; column < width; column++) {
    let lead = 0;
    for (let cell = column; cell < values.length; cell += step) {
      if (lead === 0) usual[column] = values[cell];
      lead += values[cell] === usual[column] ? 1 : -1;
    }
    for (let cell = column; cell < values.length; cell += step)
      differing += +(values[cell] !== usual[column]);
  }
  return { usual, density: differing / width / Math.ceil(values.length / step) };
}

function departuresFrom(usual: Float32Array, values: Float32Array): SparseMatrix {
  const width = usual.length;
  const rowStart = new Int32Array(values.length / width + 1);
  // Pages that are never written cost no memory, so there is no need to count first.
  const columns = new Int32Array(values.length);
  const departures = new Float32Array(values.length);
  let count = 0;
  for (let row = 0, cell = 0; cell < values.length; row++) {
    for (let column = 0; column < width; column++, cell++) {
      const departure = values[cell] - usual[column];
      columns[count] = column;
      departures[count] = departure;
      count += +(departure !== 0);
    }
    rowStart[row + 1] = count;
  }
  const csr = { columnCount: width, rowStart, columns: columns.subarray(0, count) };
  return SparseMatrix.from(csr, departures.subarray(0, count));
}

/** From a row-major table. */
export function featureSignal(values: Float32Array, width: number): ConstantSignal {
  return new ConstantSignal(() => {
    const { usual, density } = survey(values, width);
    return width >= SPARSE_WIDTH && density <= SPARSE_DENSITY
      ? new SparseSignal(departuresFrom(usual, values), tensor(usual, [1, width]))
      : new DenseSignal(tensor(values, [values.length / width, width]));
  });
}
