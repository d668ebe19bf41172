// Bytes to tables and edge lists, safetensors, and writes that are whole or absent.
export { download } from "./download.ts";
export { isWeight } from "./edges/collector.ts";
export { EdgeList } from "./edges/list.ts";
export { type Edges, type Id, readEdges } from "./edges/read.ts";
export { hashBytes, hashFiles } from "./hash.ts";
export { IdIndex, idsOf } from "./ids.ts";
export { checkLimit, LIMITS } from "./limits.ts";
export { checkOutputFile, checkOutputFolder } from "./output.ts";
export { encodeSafetensors, readSafetensors, type TensorFile } from "./safetensors.ts";
export { replaceFiles } from "./staging.ts";
export {
  areTruths,
  cellText,
  cleanCell,
  couldBeNumber,
  fitsFloat32,
  isMissingNumber,
  nameKey,
  numberOf,
  truthOf,
  valueKey,
} from "./table/cells.ts";
export type { Column } from "./table/column.ts";
export { openInput } from "./table/input.ts";
export { ColumnNames } from "./table/names.ts";
export { asInTraining, type Notation, notationOf, notationSchema } from "./table/notation.ts";
export { categoriesOf, numbersOf } from "./table/parse.ts";
export { readTable } from "./table/read.ts";
export {
  cellError,
  columnOf,
  findColumn,
  type ReadOptions,
  type Table,
  textError,
  unnamedColumn,
} from "./table/table.ts";
export { type Rows, tableOf, tableOfColumns } from "./table/values.ts";
export { type LoadProgress, type Watch, watchFields } from "./watch.ts";
export { toCsv } from "./write-csv.ts";
