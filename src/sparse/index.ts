// fprompt/sparse
export * from "./adjacency.ts";
export * from "./attention.ts";
export type { Csr } from "./csr.ts";
export { SparseMatrix } from "./matrix.ts";
export { Pattern } from "./pattern.ts";
export * from "./products.ts";
