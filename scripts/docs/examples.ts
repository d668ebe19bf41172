// Type-checks and runs the manual's code blocks against the built package: of the given pages, or of all.
//
// A page's blocks run in order, in a folder of its own that holds the files of examples/lending-data.mjs and a model,
// loans.safetensors. A block marked "no-run" has only its types checked or, in a shell, its syntax and its flags.
import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { basename, delimiter, join, resolve } from "node:path";
import { promisify } from "node:util";
import { transformSync } from "esbuild";
import { type Block, blocksOf, programOf } from "./blocks.ts";
import { ROOT, readEntryPoints } from "./exports.ts";

/** An example that reaches outside its folder is refused before it runs. */
const NEEDS_MARK =
  /--dataset (?!synthetic)|loadDataset\(|:\/\/|-server\b|--rebuild|\bnpm (?!install fprompt *[#\n])/;

/** The package is installed already, and no example may fetch another. */
const SHELL = `set -euo pipefail
npm() { :; }
npx() { "$@"; }
fprompt() { node "${join(ROOT, "dist", "cli", "main.js")}" "$@"; }
`;

const TRAINING = "--nodes people.csv --edges links.csv --id user_id --label repaid --sensitive gender";

const work = fs.mkdtempSync(join(tmpdir(), "fprompt-manual-"));
process.on("exit", () => fs.rmSync(work, { recursive: true, force: true }));
const given = join(work, "given");
const env = { ...process.env, PATH: join(ROOT, "node_modules", ".bin") + delimiter + process.env.PATH };

function run(program: string, words: string[], cwd: string) {
  return promisify(execFile)(program, words, { cwd, env, timeout: 120_000, maxBuffer: Infinity });
}

const shell = (script: string, cwd: string) => run("bash", ["-c", SHELL + script], cwd);

function report(place: string, { stdout, stderr, message }: Error & { stdout?: string; stderr?: string }) {
  console.error(`\n${place}\n${stderr || stdout || message}`);
  process.exitCode = 1;
}

async function makeProject(): Promise<void> {
  fs.mkdirSync(join(given, "node_modules"), { recursive: true });
  fs.writeFileSync(join(given, "package.json"), '{ "type": "module" }');
  fs.symlinkSync(ROOT, join(given, "node_modules", "fprompt"));
  fs.symlinkSync(join(ROOT, "node_modules", "zod"), join(given, "node_modules", "zod"));
  await shell(
    `node node_modules/fprompt/examples/lending-data.mjs
    fprompt train ${TRAINING} --out ../trained
    cp ../trained/model.safetensors loans.safetensors`,
    given,
  );
}

const helps = new Map<string, Promise<{ stdout: string }>>();

async function checkShell({ code }: Block): Promise<void> {
  await run("bash", ["-n", "-c", code], given);
  for (const [, command, rest] of code
    .replaceAll("\\\n", "")
    .matchAll(/^(?:npx )?fprompt (\w+)([^#|\n]*)/gm)) {
    if (!helps.has(command)) helps.set(command, shell(`fprompt help ${command}`, given));
    const known: string[] = (await helps.get(command))?.stdout.match(/--[\w-]+/g) ?? [];
    const unknown = rest.match(/(?<= )--[\w-]+/g)?.find((flag) => !known.includes(flag));
    if (unknown) throw new Error(`fprompt ${command} has no flag ${unknown}.`);
  }
}

const entryPoints = readEntryPoints();

async function tryBlock(block: Block, folder: string): Promise<void> {
  const { language, code, line, runs, file } = block;
  if (runs && NEEDS_MARK.test(code))
    throw new Error(`It cannot run here. Open it with \`\`\`${language} no-run.`);
  if (file) return fs.appendFileSync(join(folder, file), code);
  if (language === "sh") return void (await (runs ? shell(code, folder) : checkShell(block)));

  const program = programOf(block, entryPoints);
  fs.writeFileSync(join(folder, `line-${line}.${language}`), program);
  if (!runs) return;
  const { code: script } = transformSync(program, { loader: language });
  await run(process.execPath, ["--input-type=module", "--eval", script], folder);
}

async function tryPage(page: string): Promise<void> {
  const blocks = blocksOf(fs.readFileSync(resolve(ROOT, page), "utf8"));
  if (blocks.length === 0) return;
  const folder = join(work, "pages", basename(page));
  fs.cpSync(given, folder, { recursive: true });
  const start = performance.now();
  for (const block of blocks)
    await tryBlock(block, folder).catch((error) => report(`${page}:${block.line}`, error));
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  console.log(
    `${page}: ${blocks.filter(({ runs }) => runs).length} of ${blocks.length} blocks run, in ${seconds} s`,
  );
}

/** Examples in JavaScript need not annotate their parameters. */
async function checkTypes(language: "ts" | "js"): Promise<void> {
  const files = fs.readdirSync(join(work, "pages")).flatMap((page) =>
    fs
      .readdirSync(join(work, "pages", page))
      .filter((file) => /\.m?[jt]s$/.test(file) && file.endsWith(language))
      .map((file) => join("pages", page, file)),
  );
  if (files.length === 0) return;
  const flags =
    "--noEmit --strict --checkJs --skipLibCheck --target es2023 --lib es2023 --module nodenext --types node";
  const types = [
    "--typeRoots",
    join(ROOT, "node_modules", "@types"),
    "--noImplicitAny",
    `${language === "ts"}`,
  ];
  await run("tsc", [...flags.split(" "), ...types, ...files], work).catch((error) => report("Types", error));
}

const manual = fs
  .readdirSync(join(ROOT, "docs"))
  .flatMap((file) => (file.endsWith(".md") ? `docs/${file}` : []));
const pages = (process.argv.length > 2 ? process.argv.slice(2) : ["README.md", ...manual]).values();

await makeProject();
fs.mkdirSync(join(work, "pages"));
// The lanes share one iterator, so each takes the next page that is left.
const lanes = Array.from({ length: availableParallelism() }, async () => {
  for (const page of pages) await tryPage(page);
});
await Promise.all(lanes);
await Promise.all([checkTypes("ts"), checkTypes("js")]);
