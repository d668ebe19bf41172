// What a subcommand is: schemas that give its flags, and a function to run on their values.
import type { Command as Parser } from "commander";
import { z } from "zod";
import { describeFailure } from "./failure.ts";
import { addFlags } from "./flags.ts";
import { Terminal } from "./terminal.ts";

/** Sets up the parser of one subcommand. */
export type Command = (parser: Parser) => void;

/** The flags of a command whose result can be printed and saved. */
export const outputFlags = z.strictObject({
  out: z.string().min(1).optional().describe("folder to write the result and the report to"),
  json: z.boolean().default(false).describe("print the result as JSON, alone on stdout"),
});

interface CommandDefinition<Sections extends Record<string, z.ZodObject>> {
  /** Each schema is a section of the help, and hands `run` an options object of its own. */
  readonly sections: Sections;
  /** The field that is given without a flag. */
  readonly argument?: string;
  /** Command lines for the end of the help. */
  readonly examples?: readonly string[];
  /** A paragraph to follow them. */
  readonly afterword?: string;
  /** The options are valid, but hold only what the user gave: defaults are left to the function that takes them. */
  run(
    options: { [Name in keyof Sections]: z.input<Sections[Name]> },
    context: { readonly terminal: Terminal; readonly signal: AbortSignal },
  ): Promise<void>;
}

/** The first Ctrl-C asks the work to stop; a second one ends the process as usual. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  process.once("SIGINT", () => controller.abort());
  return controller.signal;
}

export function defineCommand<Sections extends Record<string, z.ZodObject>>({
  sections,
  argument,
  examples = [],
  afterword,
  run,
}: CommandDefinition<Sections>): Command {
  return (parser) => {
    const readers = Object.entries(sections).map(([name, schema]) => {
      parser.optionsGroup(`${name[0].toUpperCase()}${name.slice(1)}:`);
      return [name, addFlags(parser, schema, argument)] as const;
    });
    if (examples.length > 0) parser.addHelpText("after", ["\nExamples:", ...examples].join("\n  "));
    if (afterword) parser.addHelpText("after", `\n${afterword}`);

    parser.action(async () => {
      const terminal = new Terminal(parser.opts().json === true);
      const signal = interruption();
      try {
        const options = Object.fromEntries(readers.map(([name, read]) => [name, read()]));
        await run(options as Parameters<typeof run>[0], { terminal, signal });
      } catch (error) {
        const failure = describeFailure(error, signal);
        terminal.note(failure.message);
        process.exitCode = failure.exitCode;
      } finally {
        terminal.endProgress();
      }
    });
  };
}
