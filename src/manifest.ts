// What package.json says of this package, and where its files are.
import { join } from "node:path";
import packageJson from "../package.json" with { type: "json" };

export const manifest: { readonly version: string; readonly description: string } = packageJson;

/** The folder of the running code: one below the package's own, unless a service has bundled it. */
export const codeFolder: string = import.meta.dirname;

/** The path of one of the package's files, such as the entry of a worker thread under dist/. */
export function packageFile(path: string): string {
  return join(codeFolder, "..", path);
}
