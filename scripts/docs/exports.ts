// Reads what each entry point exports from the built package's declarations, where every inferred type is spelled out.
import { join, relative } from "node:path";
import {
  isInterfaceDeclaration,
  isTypeAliasDeclaration,
  isTypeQueryNode,
  isTypeReferenceNode,
  type Node,
} from "typescript/ast";
import { API, type Checker, ModuleKind, type Symbol as Name, SymbolFlags } from "typescript/sync";
import manifest from "../../package.json" with { type: "json" };

export const ROOT = join(import.meta.dirname, "..", "..");

export interface Export {
  readonly name: string;
  readonly kind: "Functions" | "Classes" | "Constants" | "Options" | "Types";
  readonly comment: string;
  readonly declaration: string;
  /** From the root of the repository. */
  readonly source: string;
  /** For the options of a function: the zod schema that they come from, and each one's type. */
  readonly options?: {
    readonly source: string;
    readonly schema: string;
    readonly types: Map<string, string>;
  };
}

export interface EntryPoint {
  /** As it is imported. */
  readonly specifier: string;
  readonly exports: readonly Export[];
}

const HIDDEN_MEMBER = /^ *(\/\*\*.*\*\/\n *)?(#private;|private .*)\n/gm;

const nodesOf = (name: Name) => name.declarations.flatMap((handle) => handle.resolve() ?? []);

const sourceOf = (node: Node) =>
  relative(ROOT, node.getSourceFile().fileName).replace(/^dist(.*)\.d\.ts$/, "src$1.ts");

const original = (name: Name, checker: Checker) =>
  name.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(name) : name;

/** An interface shows the members that it inherits, since its base may not be public. */
function textOf(node: Node, name: Name, checker: Checker): string {
  if (!isInterfaceDeclaration(node) || !node.heritageClauses) return node.getText();
  const members = checker.getPropertiesOfType(checker.getDeclaredTypeOfSymbol(name)).flatMap(nodesOf);
  const opening = node.getText().replace(/ extends [^{]*\{.*/s, " {");
  return `${opening}${members.map((member) => member.getFullText()).join("")}\n}`;
}

/** For `z.input<typeof schema>`, which tells a reader nothing. */
function optionsOf(node: Node, name: Name, checker: Checker): Export["options"] {
  if (!isTypeAliasDeclaration(node) || !isTypeReferenceNode(node.type)) return undefined;
  const [query] = node.type.typeArguments ?? [];
  if (node.type.typeName.getText() !== "z.input" || !isTypeQueryNode(query)) return undefined;
  const schema = original(checker.getSymbolAtLocation(query.exprName) ?? name, checker);
  const types = checker
    .getPropertiesOfType(checker.getDeclaredTypeOfSymbol(name))
    .map((field) => [field.name, checker.typeToString(checker.getTypeOfSymbol(field))] as const);
  return { source: sourceOf(nodesOf(schema)[0]), schema: schema.name, types: new Map(types) };
}

function kindOf({ flags }: Name, declaration: string): Export["kind"] {
  if (flags & SymbolFlags.Class) return "Classes";
  if (flags & SymbolFlags.Function) return "Functions";
  if (flags & SymbolFlags.Variable) return declaration.includes("=>") ? "Functions" : "Constants";
  return "Types";
}

function describe(exported: Name, checker: Checker): Export {
  const name = original(exported, checker);
  const nodes = nodesOf(name);
  const declaration = nodes
    .map((node) => textOf(node, name, checker).replace(/^(export )?(declare )?/, ""))
    .map((text) => (name.flags & SymbolFlags.Variable ? `const ${text};` : text))
    .join("\n")
    .replace(HIDDEN_MEMBER, "")
    .replace(/import\("[^"]*"\)\./g, "")
    .replaceAll("<ArrayBufferLike>", "")
    .replaceAll("    ", "  ");
  const options = optionsOf(nodes[0], name, checker);
  return {
    name: exported.name,
    kind: options ? "Options" : kindOf(name, declaration),
    comment: name.getDocumentationComment(checker).trim(),
    declaration,
    source: sourceOf(nodes[0]),
    options,
  };
}

export function readEntryPoints(): EntryPoint[] {
  const entries = Object.entries(manifest.exports).flatMap(([path, to]) =>
    typeof to === "string" ? [] : { specifier: manifest.name + path.slice(1), file: join(ROOT, to.types) },
  );
  const api = new API({ cwd: ROOT });
  try {
    const files = entries.map(({ file }) => file);
    const program = api.createProgram(files, { module: ModuleKind.NodeNext, strict: true, types: ["node"] });
    const { checker } = program.getProject();
    return entries.map(({ specifier, file }) => {
      const source = program.getSourceFile(file);
      const module = source && checker.getSymbolAtLocation(source);
      if (!module) throw new Error(`There is no ${file}. Run npm run prepare.`);
      const exports = checker.getExportsOfModule(module).map((name) => describe(name, checker));
      return { specifier, exports: exports.sort((a, b) => a.name.localeCompare(b.name, "en")) };
    });
  } finally {
    api.close();
  }
}
