// Tells what an existing file is from its contents, so that an output replaces only an earlier one of its kind.
import { open } from "node:fs/promises";

const reportOn = (subject: string) =>
  new RegExp(`^<!doctype html>.*content="default-src 'none';.*<title>[^:<]*${subject}`, "is");

/** What each kind of output starts with, from the first release on. */
const STARTS = {
  "a model": /^.{8}\{"__metadata__":\{[^}]*"fprompt\.kind":"model"/s,
  "a backbone": /^.{8}\{"__metadata__":\{[^}]*"fprompt\.kind":"backbone"/s,
  "the predictions of a training run": /^id,split,"?score[^\n]*,prediction\b/,
  "the output of predict": /^id,"?score[^\n]*,prediction\b/,
  "a table of embeddings": /^id(,embedding_\d+)+(\n|,[^\n]*$|$)/,
  "a training report": reportOn("training"),
  "a comparison's report": reportOn("comparison"),
  "a search's report": reportOn("search"),
  "an audit's report": reportOn("audit"),
  "a drift report": reportOn("drift"),
} as const;

export type OutputKind = keyof typeof STARTS;

export const REPORT_KINDS = {
  training: "a training report",
  comparison: "a comparison's report",
  search: "a search's report",
  audit: "an audit's report",
  drift: "a drift report",
} as const satisfies Record<string, OutputKind>;

const START_BYTES = 1 << 14;

/** Undefined for a file that fprompt did not write, such as a user's table. */
export async function kindOf(path: string): Promise<OutputKind | undefined> {
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(START_BYTES)).finally(() => file.close());
  const start = buffer.toString("latin1", 0, bytesRead);
  return (Object.keys(STARTS) as OutputKind[]).find((kind) => STARTS[kind].test(start));
}
