// Finds the code blocks of a page of the manual, and makes a whole program of each one in TypeScript or JavaScript.
import type { EntryPoint } from "./exports.ts";

export interface Block {
  readonly language: "sh" | "ts" | "js";
  readonly code: string;
  /** Of its first line of code, in the page. */
  readonly line: number;
  /** False for a block that opens with "no-run" after its language. */
  readonly runs: boolean;
  /** The file that it is a part of, where its first line names one. */
  readonly file?: string;
}

const FENCED = /^( *)```(\w*)(.*)\n([\s\S]*?)^\1```$/gm;
const FILE_NAME = /^\/\/ ([\w-]+\.m?[jt]s)(, continued)?\n/;

const LANGUAGES: Record<string, Block["language"] | undefined> = {
  sh: "sh",
  bash: "sh",
  ts: "ts",
  typescript: "ts",
  js: "js",
  javascript: "js",
};

export function blocksOf(page: string): Block[] {
  return [...page.matchAll(FENCED)].flatMap((match) => {
    const [, , name, mark, code] = match;
    const language = LANGUAGES[name];
    if (!language) return [];
    const line = page.slice(0, match.index).split("\n").length + 1;
    return { language, code, line, runs: mark.trim() !== "no-run", file: FILE_NAME.exec(code)?.[1] };
  });
}

const DECLARATION =
  /^(?:export )?(?:async )?(?:import|const|let|class|function)\s+(?:type )?(\{[^}]*\}|\w+)/gm;

/** What the manual's examples take for granted, besides the package's exports. */
const GIVEN = {
  graph: `await (await import("fprompt")).loadGraph({ nodes: "people.csv", edges: "links.csv", id: "user_id", label: "repaid", sensitive: "gender" })`,
  model: `await (await import("fprompt")).loadModel("loans.safetensors")`,
};

/** Declares what the block uses and does not declare, on one line. The rest keep their line numbers in the page. */
export function programOf({ code, language, line }: Block, entryPoints: readonly EntryPoint[]): string {
  const declared = new Set([...code.matchAll(DECLARATION)].flatMap(([, names]) => names.match(/\w+/g) ?? []));
  const missing = new Set(code.match(/(?<!\w|[^.]\.)\w+/g)?.filter((word) => !declared.has(word)));
  const imports = entryPoints.map(({ specifier, exports }) => {
    const used = exports.filter(({ name }) => missing.delete(name));
    const names = used.flatMap(({ name, kind }) => {
      if (kind !== "Types" && kind !== "Options") return name;
      return language === "ts" ? `type ${name}` : [];
    });
    return `import { ${names.join(", ")} } from "${specifier}";`;
  });
  const given = Object.entries(GIVEN).flatMap(([name, value]) =>
    missing.has(name) ? `const ${name} = ${value};` : [],
  );
  return [...imports, ...given].join(" ") + "\n".repeat(line - 1) + code;
}
