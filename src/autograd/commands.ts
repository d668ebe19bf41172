// The commands that the addon runs, with their arguments in order. native/commands.h says what each does.

/** A buffer on the device; 0 where an optional one is absent. */
export type Handle = number;

export type StridedArguments = [offset: number, stride0: number, stride1: number, stride2: number, Handle];
export type EpilogueArguments = [biasLength: number, bias: Handle, slope: number];
export type PatternArguments = [
  rows: number,
  columns: number,
  entries: number,
  rowStart: Handle,
  column: Handle,
];

type PositionArguments = [rows: number, columns: number, tableRows: number, cells: Handle, starts: Handle];

type AttentionArguments = [
  ...PatternArguments,
  views: number,
  width: number,
  slope: number,
  values: Handle,
  messages: Handle,
  source: Handle,
  target: Handle,
  out: Handle,
  tangents: Handle,
  logTotals: Handle,
];

export interface Commands {
  Map: [
    formula: number,
    scalar: number,
    ...shape: [number, number, number],
    ...a: StridedArguments,
    ...b: StridedArguments,
    ...out: StridedArguments,
  ];
  Sum: [outer: number, length: number, inner: number, scale: number, x: Handle, out: Handle];
  Gemm: [
    m: number,
    n: number,
    k: number,
    transposeA: number,
    transposeB: number,
    a: Handle,
    b: Handle,
    ...EpilogueArguments,
    out: Handle,
  ];
  Spmm: [...PatternArguments, width: number, values: Handle, x: Handle, ...EpilogueArguments, out: Handle];
  EdgeDot: [...PatternArguments, width: number, left: Handle, right: Handle, out: Handle];
  Attention: AttentionArguments;
  AttentionGradient: [
    ...AttentionArguments,
    gradient: Handle,
    ofMessages: Handle,
    ofSource: Handle,
    ofTarget: Handle,
  ];
  Gather: [
    rows: number,
    sourceRows: number,
    width: number,
    terms: number,
    index: Handle,
    x: Handle,
    out: Handle,
  ];
  Interpolate: [...PositionArguments, width: number, table: Handle, out: Handle];
  InterpolateGradient: [...PositionArguments, width: number, gradient: Handle, ofTable: Handle];
  Softmax: [rows: number, width: number, x: Handle, out: Handle];
  SoftmaxGradient: [rows: number, width: number, gradient: Handle, y: Handle, out: Handle];
  CrossEntropy: [
    rows: number,
    classes: number,
    logits: Handle,
    targets: Handle,
    losses: Handle,
    slopes: Handle,
  ];
  RidgeSolve: [
    batch: number,
    order: number,
    width: number,
    gamma: number,
    grams: Handle,
    rightSides: Handle,
    solutions: Handle,
    logDeterminants: Handle,
  ];
  Nearest: [
    queries: number,
    points: number,
    width: number,
    k: number,
    queryRows: Handle,
    panels: Handle,
    nearest: Handle,
    distances: Handle,
  ];
  Sort: [outer: number, length: number, inner: number, x: Handle, order: Handle, places: Handle];
  Adam: [
    count: number,
    step: number,
    learningRate: number,
    beta1: number,
    beta2: number,
    epsilon: number,
    decay: number,
    gradient: Handle,
    weights: Handle,
    mean: Handle,
    square: Handle,
  ];
  Uniform: [count: number, key: number, bound: number, out: Handle];
  Normal: [count: number, key: number, deviation: number, out: Handle];
  Dropout: [count: number, key: number, keepBelow: number, scale: number, x: Handle, out: Handle];
  Permutation: [count: number, key: number, order: Handle, inverse: Handle];
  PairRows: [count: number, order: Handle, inverse: Handle, pairs: Handle, places: Handle];
  MaskEdges: [
    ...PatternArguments,
    key: number,
    keepWithin: number,
    keepAcross: number,
    nodeKeys: Handle,
    groups: Handle,
    values: Handle,
    out: Handle,
  ];
  Degrees: [...PatternArguments, selfWeight: number, values: Handle, out: Handle];
  NormaliseEdges: [
    ...PatternArguments,
    normalisation: number,
    selfWeight: number,
    values: Handle,
    degrees: Handle,
    out: Handle,
  ];
}

/** A counter is a random key or Adam's step: the only arguments that change when a recording is replayed. */
export type CounterKind = "key" | "step";

/** The commands that take a counter, and which of their arguments it is. */
export const COUNTED: Partial<Record<keyof Commands, readonly [CounterKind, position: number]>> = {
  Adam: ["step", 1],
  Uniform: ["key", 1],
  Normal: ["key", 1],
  Dropout: ["key", 1],
  Permutation: ["key", 1],
  MaskEdges: ["key", 5],
};

/** The element-wise formulas of native/formulas.h. */
export type Formula =
  | "fill"
  | "copy"
  | "add"
  | "subtract"
  | "multiply"
  | "divide"
  | "scale"
  | "shift"
  | "blend"
  | "maximum"
  | "minimum"
  | "greater"
  | "abs"
  | "absGradient"
  | "sqrt"
  | "exp"
  | "log"
  | "relu"
  | "leaky"
  | "addLeaky"
  | "leakyGradient"
  | "elu"
  | "eluGradient"
  | "sigmoid"
  | "sigmoidGradient"
  | "tanh"
  | "tanhGradient"
  | "binaryCrossEntropy"
  | "binaryCrossEntropySlope";
