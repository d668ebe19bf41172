// The FPrompt paper's Tables 2 to 5, 7 and 8, under its own settings.

import { METHODS } from "#lib/methods/index";
import type { CompareOptions } from "#lib/study/compare";
import type { Variant } from "#lib/study/entrants";
import { TABLE_2, TABLE_3, TABLE_4, TABLE_5, TABLE_7, TABLE_8 } from "../published.ts";
import type { Source } from "../sources.ts";
import { type Panel, type Published, paperSettings, resultTable, type Tables } from "../table.ts";

/** The methods under the paper's names. */
const ROWS: Record<string, { method: keyof typeof METHODS; sensitiveAsFeature?: boolean }> = {
  GCN: { method: "gnn" },
  FairGNN: { method: "fairgnn", sensitiveAsFeature: false },
  NIFTY: { method: "nifty" },
  FairVGNN: { method: "fairvgnn" },
  Infomax: { method: "adapter" },
  SimGRACE: { method: "adapter" },
  GPF: { method: "gpf" },
  GraphPrompt: { method: "graphprompt" },
  GraphPAR: { method: "graphpar" },
  FPrompt: { method: "fprompt" },
};

/** What the baselines' authors set for one data set. */
const AUTHORS_OPTIONS: Partial<Record<Source, Record<string, Variant["methodOptions"]>>> = {
  credit: { FairVGNN: { generatorSteps: 10 } },
  "pokec-z": { FairGNN: { alpha: 100, beta: 1 } },
  "pokec-n": { FairGNN: { alpha: 50, beta: 1 } },
};

/** It approves as many as have the favourable outcome, where the paper's rows decide at a score of 0.5. */
const DEFAULT_MODEL: Variant = { label: "Our default model", method: "fprompt" };

function rowsOf(source: Source, published: Published): Variant[] {
  return Object.keys(published).map((label) => ({
    label,
    ...paperSettings(source),
    ...ROWS[label],
    // A baseline with a learning rate of its own keeps it.
    learningRate: METHODS[ROWS[label].method].defaults?.learningRate,
    methodOptions: AUTHORS_OPTIONS[source]?.[label],
  }));
}

function panel(
  source: Source,
  published: Published,
  shared: CompareOptions = {},
  more: Variant[] = [],
): Panel {
  const methods = [...rowsOf(source, published), ...more];
  return {
    title: shared.backbone ? `${source}, ${shared.backbone}` : source,
    needs: [source],
    run: async (bench) => resultTable(await bench.compare(source, { ...shared, methods }), published),
  };
}

/** One backbone serves all runs, as a published one would. */
function transfer(from: Source, to: Source, published: Published): Panel {
  return {
    title: `${from} → ${to}`,
    needs: [to, from],
    async run(bench) {
      const [paper, usual] = [await bench.pretrain(from, paperSettings(to)), await bench.pretrain(from, {})];
      const methods = [
        ...rowsOf(to, published).map((row) => ({ ...row, pretrained: paper })),
        { ...DEFAULT_MODEL, pretrained: usual },
      ];
      return resultTable(await bench.compare(to, { methods }), published);
    },
  };
}

const entriesOf = <Key extends string>(table: Record<Key, Published>) =>
  Object.entries(table) as [Key, Published][];

const backbones = (source: Source, table: typeof TABLE_4 | typeof TABLE_7) =>
  entriesOf(table).map(([backbone, published]) => panel(source, published, { backbone }));

export const tables: Tables = {
  2: {
    title: "Table 2: GCN and Infomax",
    panels: entriesOf(TABLE_2).map(([source, published]) => panel(source, published, {}, [DEFAULT_MODEL])),
  },
  3: {
    title: "Table 3: GCN and SimGRACE, which the paper calls GRACE",
    panels: [panel("credit", TABLE_3.credit, { pretrain: "simgrace" })],
  },
  4: { title: "Table 4: other backbones on Credit", panels: backbones("credit", TABLE_4) },
  5: {
    title: "Table 5: transfer",
    panels: entriesOf(TABLE_5).map(([source, published]) => transfer("pokec-tr", source, published)),
  },
  7: { title: "Table 7: other backbones on Pokec-z", panels: backbones("pokec-z", TABLE_7) },
  8: { title: "Table 8: Pokec_TR", panels: [panel("pokec-tr", TABLE_8["pokec-tr"])] },
  "sample-transfer": {
    title: "Transfer from the Pokec-z sample, beside the paper's figures for transfer from Pokec_TR",
    panels: [transfer("pokec-z sample", "pokec-ba", TABLE_5["pokec-ba"])],
  },
};
