// Writes the API reference into docs/api, a page for each entry point. With --check, it fails on a stale page instead.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { z } from "zod";
import { type EntryPoint, type Export, ROOT, readEntryPoints } from "./exports.ts";

const KINDS = ["Functions", "Classes", "Constants", "Options", "Types"] as const;

/** These list all of their options. Others point to them for the many that they share. */
const LISTED_IN_FULL = ["TrainOptions", "LoadGraphOptions"];
const FEWEST_SHARED = 6;

const pageOf = (specifier: string) => `${specifier.split("/").at(-1)}.md`;

const code = (text: string) => `\`${text}\``;

const tableRow = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;

/** A row of the table for each option, by its name. */
async function optionRows({ name, options }: Export): Promise<Map<string, string>> {
  if (!options) return new Map();
  const built = join(ROOT, options.source.replace(/^src(.*)ts$/, "lib$1js"));
  const schema: z.ZodType | undefined = (await import(pathToFileURL(built).href))[options.schema];
  if (!schema)
    throw new Error(`Export ${options.schema} from ${options.source}, so that ${name} can be listed.`);
  const { properties = {}, required = [] } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  const rows = Object.entries(properties).map(([field, shape]) => {
    const { description = "", default: fallback } = typeof shape === "object" ? shape : {};
    const type = (options.types.get(field) ?? "").replace(/ \| undefined$/, "");
    const given = fallback === undefined ? "" : code(JSON.stringify(fallback));
    // Descriptions are written for the command's help, where options are flags.
    const meaning = description.replace(/--([a-z][a-z-]*)/g, (_, flag: string) =>
      code(flag.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase())),
    );
    return [
      field,
      tableRow([code(field), code(type), required.includes(field) ? "required" : given, meaning]),
    ] as const;
  });
  return new Map(rows);
}

async function optionsTable(entry: Export, all: readonly Export[]): Promise<string> {
  const rows = await optionRows(entry);
  const paragraphs: string[] = [];
  const bases = LISTED_IN_FULL.includes(entry.name)
    ? []
    : all.filter(({ name }) => LISTED_IN_FULL.includes(name));
  for (const base of bases) {
    const listed = await optionRows(base);
    const shared = [...rows.keys()].filter((field) => listed.get(field) === rows.get(field));
    if (shared.length < FEWEST_SHARED) continue;
    for (const field of shared) rows.delete(field);
    paragraphs.push(`As in [${base.name}](#${base.name.toLowerCase()}): ${shared.map(code).join(", ")}.`);
  }
  const table = ["| Option | Type | Default | Meaning |", "| --- | --- | --- | --- |", ...rows.values()];
  return [...(rows.size > 0 ? [table.join("\n")] : []), ...paragraphs].join("\n\n");
}

/** A heading whose name is taken, in any case, gets a number in its anchor. */
function anchorOf(entry: Export, ordered: readonly Export[]): string {
  const anchor = entry.name.toLowerCase();
  const earlier = ordered.filter(({ name }) => name.toLowerCase() === anchor).indexOf(entry);
  return earlier > 0 ? `#${anchor}-${earlier}` : `#${anchor}`;
}

async function render({ specifier, exports }: EntryPoint, entryPoints: EntryPoint[]): Promise<string> {
  const others = entryPoints.map((entry) => entry.specifier).filter((other) => other !== specifier);
  const ordered = KINDS.flatMap((kind) => exports.filter((entry) => entry.kind === kind));
  const contents: string[] = [];
  const sections: string[] = [];
  for (const kind of KINDS) {
    const entries = ordered.filter((entry) => entry.kind === kind);
    if (entries.length === 0) continue;
    contents.push(
      `**${kind}:** ${entries.map((entry) => `[${entry.name}](${anchorOf(entry, ordered)})`).join(", ")}`,
    );
    sections.push(`## ${kind}`);
    for (const entry of entries) {
      const body = entry.options
        ? await optionsTable(entry, exports)
        : `\`\`\`ts\n${entry.declaration}\n\`\`\``;
      sections.push(`### ${entry.name}`, entry.comment, body);
    }
  }
  const links = others.map((other) => `[${code(other)}](${pageOf(other)})`).join(", ");
  const opening = [
    "<!-- Made from the source by `npm run docs:api`. Edit the comments there. -->",
    `# ${code(specifier)}`,
    `All that you can import from ${code(specifier)}. See also ${links} and the [tutorial](../tutorial.md).`,
  ];
  return `${[...opening, ...contents, ...sections].join("\n\n")}\n`;
}

/** The linter holds Markdown, and the code in it, to the formatter's layout. */
function formatted(page: string, path: string): string {
  const biome = join(ROOT, "node_modules", "@biomejs", "biome", "bin", "biome");
  const words = [biome, "format", `--stdin-file-path=${path}`];
  return execFileSync(process.execPath, words, { cwd: ROOT, input: page, encoding: "utf8" });
}

const { check } = parseArgs({ options: { check: { type: "boolean" } } }).values;
const entryPoints = readEntryPoints();
const folder = join(ROOT, "docs", "api");
mkdirSync(folder, { recursive: true });
for (const entryPoint of entryPoints) {
  const path = join(folder, pageOf(entryPoint.specifier));
  const page = formatted(await render(entryPoint, entryPoints), path);
  if (!check) writeFileSync(path, page);
  else if (!existsSync(path) || readFileSync(path, "utf8") !== page) {
    console.error(`${path} is out of date. Run npm run docs:api.`);
    process.exitCode = 1;
  }
}
