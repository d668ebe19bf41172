// Signals made from others. Each pushes a layer's linear map through to its parts.
import {
  addLeaky,
  besideShuffled,
  type Epilogue,
  gather,
  matmul,
  reshape,
  type Selection,
  scope,
  stack,
  type Tensor,
} from "../autograd/index.ts";
import { type SparseMatrix, spmm } from "../sparse/index.ts";
import { DenseSignal, Signal } from "./signal.ts";

/** Several views of each node, side by side, so that later layers take them in one pass. */
export class Views extends Signal {
  readonly width: number;
  private readonly views: readonly Signal[];

  constructor(...views: Signal[]) {
    super();
    this.width = views[0].width;
    this.views = views;
  }

  dense(): Tensor {
    return this.sideBySide((view) => view.dense());
  }

  override project(weight: Tensor, epilogue?: Epilogue): Tensor {
    return this.sideBySide((view) => view.project(weight, epilogue));
  }

  protected override select(rows: Selection): Signal {
    return new Views(...this.views.map((view) => view.at(rows)));
  }

  private sideBySide(compute: (view: Signal) => Tensor): Tensor {
    return stack(this.views.map(compute), 1);
  }
}

/** Two views: X, and X with its rows shuffled. Shuffling commutes with projection, so XW is computed once. */
export class WithShuffled extends Signal {
  readonly width: number;
  private readonly base: Signal;
  private readonly shuffle: Selection;

  constructor(base: Signal, shuffle: Selection) {
    super();
    this.width = base.width;
    this.base = base;
    this.shuffle = shuffle;
  }

  override get caches(): boolean {
    return this.base.caches;
  }

  dense(): Tensor {
    return besideShuffled(this.base.dense(), this.shuffle);
  }

  override project(weight: Tensor, epilogue?: Epilogue): Tensor {
    return besideShuffled(this.base.project(weight, epilogue), this.shuffle);
  }

  /** A constant base has its own aggregate at hand. */
  override aggregate(adjacency: SparseMatrix): Tensor {
    return stack(
      [this.base.aggregate(adjacency), spmm(adjacency, gather(this.base.dense(), this.shuffle))],
      1,
    );
  }
}

/** X + βQ: each node, in every view, gets its own mixture β of the tokens Q. */
export class Prompted extends Signal {
  readonly width: number;
  private readonly base: Signal;
  private readonly mixture: Signal;
  private readonly tokens: Tensor;

  constructor(base: Signal, mixture: Tensor | Signal, tokens: Tensor) {
    super();
    this.width = base.width;
    this.base = base;
    this.mixture = mixture instanceof Signal ? mixture : new DenseSignal(mixture);
    this.tokens = tokens;
  }

  dense(): Tensor {
    return addToViews(this.base.dense(), this.mixture.project(this.tokens));
  }

  override project(weight: Tensor, { bias, slope }: Epilogue = {}): Tensor {
    return scope(() => {
      const prompt = this.mixture.project(matmul(this.tokens, weight));
      return addToViews(this.base.project(weight, { bias }), prompt, slope);
    }, weight.device);
  }

  /** Where the base has its own part at hand, only the mixture passes over the graph. */
  override propagate(adjacency: SparseMatrix, weight: Tensor, { bias, slope }: Epilogue = {}): Tensor {
    if (!this.base.caches) return super.propagate(adjacency, weight, { bias, slope });
    return scope(() => {
      const views = this.base.propagate(adjacency, weight, { bias });
      return addToViews(views, this.mixture.propagate(adjacency, matmul(this.tokens, weight)), slope);
    }, weight.device);
  }

  protected override select(rows: Selection): Signal {
    return new Prompted(this.base.at(rows), this.mixture.at(rows), this.tokens);
  }
}

function addToViews(views: Tensor, perNode: Tensor, slope = 1): Tensor {
  const aligned = views.shape.length === 3 ? reshape(perNode, [perNode.rows, 1, perNode.width]) : perNode;
  return addLeaky(views, aligned, slope);
}
