// Destinations that are checked before the work starts, and written whole or not at all when it ends.
import { constants, existsSync } from "node:fs";
import { access, realpath, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve, sep } from "node:path";
import { InputError } from "../errors.ts";
import { kindOf, type OutputKind, REPORT_KINDS } from "./output-kind.ts";
import { checkPath } from "./path.ts";
import { type Content, failedAt, replaceFiles } from "./staging.ts";

/** The files that the work reads; entries for options that were not given are skipped. */
type Inputs = readonly (string | undefined)[];

export interface OutputFolder<Name extends string> {
  /** The files appear together. Other files in the folder are left alone. */
  write(files: Record<Name, Content>): Promise<void>;
}

export interface OutputFile {
  write(content: Content): Promise<void>;
}

/** A file that shows what a folder holds. The results beside it describe it, and are replaced only with it. */
const KEPT_WORK = { "model.safetensors": "model", "table.tex": "comparison" };

const MISSING = ["ENOENT", "ENOTDIR"];

/** Undefined where there is nothing; any other failure, such as a name that is too long, is the user's to mend. */
function statIfPresent(path: string) {
  return stat(path, { bigint: true }).catch((error: NodeJS.ErrnoException) => {
    if (MISSING.includes(error.code ?? "")) return undefined;
    throw refusal(path, `it cannot be reached (${error.code})`);
  });
}

const refusal = (path: string, cause: string) =>
  new InputError(`Cannot write to ${path}: ${cause}. Choose another place for the output.`);

const requireWritable = (path: string, destination: string) =>
  access(path, constants.W_OK).catch(() => {
    throw refusal(destination, `${path} is read-only`);
  });

async function checkFolderCanExist(folder: string, destination: string): Promise<void> {
  const found = await statIfPresent(folder);
  if (!found && dirname(folder) !== folder) return checkFolderCanExist(dirname(folder), destination);
  if (!found?.isDirectory()) throw refusal(destination, `${folder} is not a folder`);
  await requireWritable(folder, destination);
}

async function checkReplaceable(path: string, inputs: Inputs, kind?: OutputKind): Promise<void> {
  const found = await statIfPresent(path);
  if (found?.isDirectory() || path.endsWith(sep)) throw refusal(path, "it is a folder, and a file is needed");
  if (!found) return;
  for (const input of inputs) {
    // Comparing the files, not their names, sees through links and differences of case.
    const other = input && (await stat(input, { bigint: true }).catch(() => undefined));
    if (other && other.dev === found.dev && other.ino === found.ino) {
      throw refusal(path, `that would overwrite the input ${input}`);
    }
  }
  await requireWritable(path, path);
  if (!kind || !found.isFile() || found.size === 0n) return;
  const present = await kindOf(path).catch(() => undefined);
  if (present !== kind)
    throw refusal(path, `that would replace ${present ?? "a file of yours"} with ${kind}`);
}

function checkNothingIsOrphaned(folder: string, names: readonly string[]): void {
  const holds = (name: string) => existsSync(join(folder, name));
  const replaced = names.filter(holds);
  for (const [file, work] of Object.entries(KEPT_WORK)) {
    if (replaced.length > 0 && holds(file) && !names.includes(file))
      throw refusal(folder, `that would replace the ${replaced.join(" and ")} of the ${work} saved there`);
  }
}

/** Files that do not say what they are, such as result.json, are vouched for by the report beside them. */
async function checkSameWork(folder: string, names: readonly string[], report: OutputKind): Promise<void> {
  const kinds: Record<string, OutputKind> = {
    "report.html": report,
    "model.safetensors": "a model",
    "predictions.csv": "the predictions of a training run",
  };
  const hasReport = existsSync(join(folder, "report.html"));
  for (const name of names) {
    const path = join(folder, name);
    if (kinds[name]) await checkReplaceable(path, [], kinds[name]);
    else if (!hasReport && (await statIfPresent(path))?.size)
      throw refusal(path, "that would replace a file of yours, since no report.html stands beside it");
  }
}

/** Checks, without creating anything, that `names` can later be written into `folder` as the results of that kind of work. */
export async function checkOutputFolder<const Name extends string>(
  folder: string,
  names: readonly Name[],
  inputs: Inputs = [],
  work?: keyof typeof REPORT_KINDS,
): Promise<OutputFolder<Name>> {
  await checkFolderCanExist(resolve(folder), folder);
  for (const name of names) await checkReplaceable(join(folder, name), inputs);
  checkNothingIsOrphaned(folder, names);
  if (work) await checkSameWork(folder, names, REPORT_KINDS[work]);
  return { write: (files) => replaceFiles(folder, files) };
}

/** Checks, without creating anything, that `path` can later be written. Only a file of its kind may be there. */
export async function checkOutputFile(
  path: string,
  kind: OutputKind,
  inputs: Inputs = [],
): Promise<OutputFile> {
  checkPath(path, "to write");
  await checkReplaceable(path, inputs, kind);
  const found = await statIfPresent(path);
  // A pipe or a device, such as /dev/stdout, is written to and never replaced.
  if (found && !found.isFile()) return { write: (content) => writeFile(path, content).catch(failedAt(path)) };
  const target = found ? await realpath(path) : resolve(path);
  await checkFolderCanExist(dirname(target), path);
  return { write: (content) => replaceFiles(dirname(target), { [basename(target)]: content }) };
}
