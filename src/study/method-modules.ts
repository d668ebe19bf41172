// Users' methods that live in modules. A module can be loaded again in another thread, and its hash vouches for its code.
import { realpathSync } from "node:fs";
import { readFile, realpath } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError } from "../errors.ts";
import { packageFile } from "../manifest.ts";
import { hashBytes } from "../storage/index.ts";
import { customMethod, type Method } from "../training/index.ts";

export interface MethodModule {
  readonly path: string;
  /** Of the file, and of every file that it imports by a relative path. */
  readonly sha256: string;
}

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.{1,2}\/[^"']+)["']/g;

const modules = new WeakMap<Method, MethodModule>();

export const moduleOf = (method: Method): MethodModule | undefined => modules.get(method);

async function hashModule(entry: string): Promise<string> {
  const paths = new Set([entry]);
  const texts: string[] = [];
  for (const path of paths) {
    // An import in a comment may lead nowhere.
    const text = await readFile(path, "utf8").catch(() => "");
    texts.push(text.replaceAll("\r\n", "\n"));
    for (const [, specifier] of text.matchAll(RELATIVE_IMPORT)) paths.add(resolve(dirname(path), specifier));
  }
  return hashBytes(Buffer.from(JSON.stringify(texts)));
}

function manifestSeenFrom(file: string): string | undefined {
  try {
    return realpathSync(createRequire(file).resolve("fprompt/package.json"));
  } catch {
    return undefined;
  }
}

/** Each copy of the package has an engine of its own, and their tensors do not mix. */
function checkSameCopy(path: string, name: string): void {
  const [ours, theirs] = [packageFile("package.json"), path].map(manifestSeenFrom);
  if (!ours || !theirs || ours === theirs) return;
  throw new InputError(
    `${name} would import the fprompt in ${dirname(theirs)}, and this one is in ${dirname(ours)}. Run that one, with npx fprompt in the module's folder.`,
  );
}

/** Imports a module whose default export is what `defineMethod` returns. */
export async function loadMethod(file: string): Promise<Method> {
  const path = await realpath(file).catch(() => {
    throw new InputError(`There is no file ${file} to load a method from.`);
  });
  checkSameCopy(path, file);
  const sha256 = await hashModule(path);
  const exported = await import(pathToFileURL(path).href).catch((cause) => {
    throw new InputError(`${file} could not be loaded: ${cause}`, { cause });
  });
  const method = customMethod.safeParse(exported.default).data;
  if (typeof method?.name !== "string")
    throw new InputError(`${file} holds no method. Write export default defineMethod({ name, create }).`);
  // Node loads a module once, so the first hash stays the true one even if the file has changed since.
  if (!modules.has(method)) modules.set(method, { path, sha256 });
  return method;
}
