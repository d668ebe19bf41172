// The licences that must travel with libraries whose code is copied into ours.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

/** The folders of the packages that a bundle took files from. @param {import("esbuild").Metafile} metafile */
export function packagesIn({ inputs }) {
  const folders = Object.keys(inputs).flatMap(
    (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
  );
  return [...new Set(folders)].sort();
}

/** @param {string[]} folders */
export function licencesOf(folders) {
  const texts = folders.map((folder) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${folder} has no licence to ship with its code.`);
    return `${basename(folder)}\n\n${readFileSync(join(folder, file), "utf8")}`;
  });
  return texts.join("\n\n");
}
