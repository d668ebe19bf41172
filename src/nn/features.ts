// A table of features on the device. One whose columns mostly hold one value each is stored sparsely.
// However it is stored, dropout gives a dropped cell its column's blank: the value that most cells hold, or else 0.
import {
  add,
  type Epilogue,
  gather,
  identity,
  matmul,
  type Random,
  reshape,
  type Selection,
  subtract,
  type Tensor,
  tensor,
} from "../autograd/index.ts";
import { type Csr, SparseMatrix, spmm } from "../sparse/index.ts";
import { ConstantSignal } from "./constant-signal.ts";
import { DenseSignal, Signal } from "./signal.ts";

/** A sparse entry costs about as much as three dense ones, and a narrow table has little to gain. */
const SPARSE_DENSITY = 0.3;
const SPARSE_WIDTH = 32;
const SAMPLED_ROWS = 256;

class DenseTable extends DenseSignal {
  private readonly blanks: Tensor;

  constructor(values: Tensor, blanks: Tensor) {
    super(values);
    this.blanks = blanks;
  }

  override dropout(random: Random, rate: number): Signal {
    return new DenseSignal(add(random.dropout(subtract(this.dense(), this.blanks), rate), this.blanks));
  }

  override copyRows(rows: Int32Array): Signal {
    return new DenseTable(super.copyRows(rows).dense(), this.blanks);
  }

  protected override select(rows: Selection): Signal {
    return new DenseTable(gather(this.dense(), rows), this.blanks);
  }
}

/** X = S + 1·usualᵀ, where S holds each cell's departure from its column's usual value. */
class SparseTable extends Signal {
  readonly width: number;
  private readonly departures: SparseMatrix;
  private readonly usual: Tensor;
  private readonly blanks: Tensor;

  constructor(departures: SparseMatrix, usual: Tensor, blanks: Tensor) {
    super();
    this.width = usual.size;
    this.departures = departures;
    this.usual = usual;
    this.blanks = blanks;
  }

  dense(): Tensor {
    return this.project(identity(this.width));
  }

  override project(weight: Tensor, { bias, slope }: Epilogue = {}): Tensor {
    const ofUsual = reshape(matmul(this.usual, weight), [weight.width]);
    return spmm(this.departures, weight, { bias: bias ? add(ofUsual, bias) : ofUsual, slope });
  }

  override dropout(random: Random, rate: number): Signal {
    const { departures, blanks } = this;
    const fromBlanks = () => departuresFrom(blanks.toArray(), this.dense().toArray());
    const { pattern, values } = blanks === this.usual ? departures : departures.memo([blanks], fromBlanks);
    return new SparseTable(new SparseMatrix(pattern, random.dropout(values, rate)), blanks, blanks);
  }

  override copyRows(rows: Int32Array): Signal {
    return new SparseTable(this.departures.copyRows(rows), this.usual, this.blanks);
  }

  protected override select(rows: Selection): Signal {
    return new SparseTable(this.departures.selectRows(rows), this.usual, this.blanks);
  }
}

/** From some rows: each column's usual value (Boyer-Moore's vote) and blank, and the share of unusual cells. */
function survey(values: Float32Array, width: number) {
  const step = width * Math.ceil(values.length / width / SAMPLED_ROWS);
  const usual = new Float32Array(width);
  const blanks = new Float32Array(width);
  const sampled = Math.ceil(values.length / step);
  let differing = 0;
  for (let column = 0; column < width; column++) {
    let lead = 0;
    for (let cell = column; cell < values.length; cell += step) {
      if (lead === 0) usual[column] = values[cell];
      lead += values[cell] === usual[column] ? 1 : -1;
    }
    let votes = 0;
    for (let cell = column; cell < values.length; cell += step) votes += +(values[cell] === usual[column]);
    if (2 * votes > sampled) blanks[column] = usual[column];
    differing += sampled - votes;
  }
  return { usual, blanks, density: differing / width / sampled };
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

/** Features as a signal, from a row-major table. */
export function featureSignal(values: Float32Array, width: number): ConstantSignal {
  return new ConstantSignal(() => {
    const { usual, blanks, density } = survey(values, width);
    return width >= SPARSE_WIDTH && density <= SPARSE_DENSITY
      ? new SparseTable(departuresFrom(usual, values), tensor(usual, [1, width]), tensor(blanks))
      : new DenseTable(tensor(values, [values.length / width, width]), tensor(blanks));
  });
}

/** X = S + 1·usualᵀ, for a table that is too wide to build. */
export function sparseFeatureSignal(csr: Csr, departures: Float32Array, usual: Float32Array): ConstantSignal {
  return new ConstantSignal(() => {
    const values = tensor(usual, [1, usual.length]);
    return new SparseTable(SparseMatrix.from(csr, departures), values, values);
  });
}
