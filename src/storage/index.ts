// What fprompt writes and keeps: safetensors, downloads, and writes that are whole or absent.
export { download } from "./download.ts";
export { hashBytes, hashFiles } from "./hash.ts";
export { checkOutputFile, checkOutputFolder } from "./output.ts";
export { REPORT_KINDS } from "./output-kind.ts";
export { encodeSafetensors, readSafetensors, type TensorFile } from "./safetensors.ts";
export { replaceFiles } from "./staging.ts";
export { type CsvCell, csvCell, toCsv } from "./write-csv.ts";
