// Derives a command's flags, their help and their errors from a zod schema.
import { Option, type Command as Parser } from "commander";
import { z } from "zod";
import { InputError } from "../errors.ts";
import { complaintOf, READ_ONCE } from "../options.ts";
import { alternativesOf, choicesOf, placeholderOf, readValue, type Shape } from "./flag-values.ts";
import { kebabCase } from "./spelling.ts";

function helpOf(shape: Shape): string {
  const choices = choicesOf(shape);
  const fallback = shape.default;
  const isRecord = typeof fallback === "object" && !Array.isArray(fallback);
  const shown = isRecord || typeof fallback === "boolean" ? "" : String(fallback ?? "");
  const extras = [choices.length > 0 && choices.join(" | "), shown && `default: ${shown}`].filter(Boolean);
  return `${shape.description ?? ""}${extras.length > 0 ? ` (${extras.join("; ")})` : ""}`;
}

/** Adds one field's flag, and returns a function that gives its value after parsing. */
function addFlag(parser: Parser, field: string, shape: Shape): () => unknown {
  const name = kebabCase(field);
  const isSwitch = alternativesOf(shape).every(({ type }) => type === "boolean");
  const option = new Option(isSwitch ? `--${name}` : `--${name} <${placeholderOf(shape)}>`, helpOf(shape));
  if (isSwitch) {
    const offHelp = shape.default === true ? `turn off: ${helpOf(shape)}` : `the opposite of --${name}`;
    parser.addOption(option.hideHelp(shape.default === true));
    parser.addOption(new Option(`--no-${name}`, offHelp).hideHelp(shape.default === false));
  } else {
    // Commander would take --no-group for the opposite of a switch --group.
    option.negate = false;
    parser.addOption(option.argParser((text, earlier) => readValue(text, shape, earlier)));
  }
  return () => parser.getOptionValue(option.attributeName());
}

function addArgument(parser: Parser, field: string, shape: Shape): () => unknown {
  parser.argument(`<${kebabCase(field)}>`, helpOf(shape));
  return () => parser.args[0];
}

function describeIssue(issue: z.core.$ZodIssue, given: Record<string, unknown>, argument?: string): string {
  const message = complaintOf(issue);
  const [field, entry] = issue.path;
  if (typeof field !== "string") return `${message}.`;
  const flag = field === argument ? `<${kebabCase(field)}>` : `--${kebabCase(field)}`;
  const value = given[field];
  if (value === undefined) return issue.code === "custom" ? `${flag}: ${message}.` : `${flag} is required.`;
  const typed = typeof value === "object" && !Array.isArray(value) ? String(entry ?? "") : String(value);
  return `${`${flag} ${typed}`.trim()}: ${message}.`;
}

/** Adds a flag for each field that text can express, and returns a function that reads and checks them. */
export function addFlags(
  parser: Parser,
  schema: z.ZodObject,
  argument?: string,
): () => Record<string, unknown> {
  const { properties = {} } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  const readers = Object.entries(properties as Record<string, Shape>)
    .filter(([, shape]) => alternativesOf(shape).length > 0)
    .map(
      ([field, shape]) =>
        [field, (field === argument ? addArgument : addFlag)(parser, field, shape)] as const,
    );

  return () => {
    const entries = readers.map(([field, read]) => [field, read()]);
    const given = Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    const issues = schema.safeParse(given, READ_ONCE).error?.issues;
    if (issues) throw new InputError(issues.map((issue) => describeIssue(issue, given, argument)).join(" "));
    return given;
  };
}
