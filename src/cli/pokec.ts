// fprompt pokec
import { z } from "zod";
import { buildPokec, pokecSchema } from "../data/index.ts";
import { checkOutputFolder, toCsv } from "../storage/index.ts";
import { defineCommand } from "./command.ts";

const FILES = ["nodes.csv", "edges.csv"] as const;
const ROLES = "--id user_id --label I_am_working_in_field --unlabelled -1 --sensitive region";

const outputFlags = z.strictObject({ out: z.string().min(1).describe("folder to write the benchmark to") });

export const command = defineCommand({
  sections: { input: pokecSchema, output: outputFlags },
  examples: [
    'fprompt pokec --profiles soc-pokec-profiles.txt.gz --relationships soc-pokec-relationships.txt.gz --province "presovsky kraj" --vocabulary vocabulary.json --labels labels.json --out pr',
    `fprompt compare --nodes pr/nodes.csv --edges pr/edges.csv ${ROLES}`,
  ],
  async run({ input, output: { out } }, { terminal, signal }) {
    const { profiles, relationships, vocabulary, labels } = input;
    const folder = await checkOutputFolder(out, FILES, [profiles, relationships, vocabulary, labels]);
    const { header, rows, edges, summary } = await buildPokec({
      ...input,
      signal,
      onProgress: terminal.loadProgress,
    });
    await folder.write({ "nodes.csv": toCsv(header, rows), "edges.csv": toCsv(["source", "target"], edges) });
    terminal.note(
      [...summary, `Wrote ${FILES.join(" and ")} to ${out}. Load them with ${ROLES}.`].join("\n"),
    );
  },
});
