// What each part of FPrompt and each of our additions to it contributes, and the paper's Figure 2.

import { mean } from "#lib/arrays";
import { toMarkdown } from "#lib/report/table";
import type { CompareOptions } from "#lib/study/compare";
import type { Variant } from "#lib/study/entrants";
import type { Source } from "../sources.ts";
import { type Bench, panelsOf, paperSettings, resultTable, type Tables } from "../table.ts";

const SOURCES = ["credit-small", "pokec-ba"] as const;
const EPSILON = 0.6;

/** For figures that training does not change. */
const UNTRAINED = { epochs: 1, pretrainEpochs: 0, trials: undefined };

/** FPrompt alone with our additions, which was the default of 0.1.0. All rows approve the same share. */
const ADDITIONS = { scaling: "robust", pretrainEpochs: 200, pretrainLearningRate: 0.001 } as const;
const ADDED_OPTIONS = { table: false, lambda1: 0.2, lambda2: 1, gapPenalty: 0.5, epsilon: ["none", EPSILON] };

const withOwn = (label: string, methodOptions: Variant["methodOptions"]): Variant => ({
  label,
  methodOptions,
});

const WITHOUT_PARTS = [
  withOwn("no fixed prompts", { lambda1: 0, lambda2: 0 }),
  withOwn("no learnable prompts", { tokens: 0 }),
  withOwn("no mask", { epsilon: "none" }),
];

const ADAPTER: Variant = { label: "adapter alone", method: "adapter" };

/** Drops as many links as the mask does, without regard to groups. */
async function randomDropping(
  bench: Bench,
  source: Source,
  shared: CompareOptions,
  own = {},
): Promise<Variant> {
  const methods = [withOwn("masked", { ...own, epsilon: EPSILON })];
  const { masked } = (await bench.compare(source, { ...shared, ...UNTRAINED, runs: 1, methods })).methods;
  const kept = Math.round(100 * (masked.runs[0].diagnostics.shareOfLinksKept ?? 1));
  const options = { estimate: "none", groupsOverride: false, epsilon: (100 - kept) / 100 };
  return withOwn(`random ${kept}% of links kept`, options);
}

async function paperParts(bench: Bench, source: Source): Promise<string> {
  const shared = paperSettings(source);
  const methods = [
    { label: "FPrompt" },
    withOwn("no consistency term", { lambda2: 0 }),
    ...WITHOUT_PARTS,
    await randomDropping(bench, source, shared),
    { label: "epoch chosen by AUC alone", gapWeight: 0 },
    ADAPTER,
  ];
  return resultTable(await bench.compare(source, { ...shared, methods }));
}

async function additionParts(bench: Bench, source: Source): Promise<string> {
  const changes: Variant[] = [
    { label: "FPrompt with our additions" },
    { label: "sensitive column read", sensitiveAsFeature: true },
    withOwn("no gap penalty", { gapPenalty: 0 }),
    { label: "no skip input", skip: false },
    { label: "min-max scaling", scaling: "min-max" },
    ...WITHOUT_PARTS,
    withOwn("always masked", { epsilon: EPSILON }),
    withOwn("always masked, by Eq. 12", { epsilon: EPSILON, estimate: "residual" }),
    await randomDropping(bench, source, ADDITIONS, ADDED_OPTIONS),
  ];
  const methods = changes.map((change) => ({
    ...change,
    methodOptions: { ...ADDED_OPTIONS, ...change.methodOptions },
  }));
  return resultTable(await bench.compare(source, { ...ADDITIONS, methods: [...methods, ADAPTER] }));
}

const FIGURES = {
  "Fairness homophily": "fairnessHomophily",
  "Gap between mean features": "featureGap",
  δ: "delta",
  "Theorem 2's bound": "bound",
} as const;

async function figure2(bench: Bench, source: Source): Promise<string> {
  const { runs } = (await bench.compare(source, { ...paperSettings(source), methods: ["fprompt"] })).methods
    .fprompt;
  const meanOf = (name: keyof (typeof runs)[number]["diagnostics"]) =>
    String(Number(mean(runs.map(({ diagnostics }) => diagnostics[name] ?? Number.NaN)).toPrecision(3)));
  const rows = Object.entries(FIGURES).map(([title, name]) => [
    title,
    meanOf(`${name}BeforePrompting`),
    meanOf(`${name}AfterPrompting`),
  ]);
  const notes = [
    `Not in percent. The gap in mean score, which the bound is on, is ${meanOf("generalisedParityGap")}.`,
  ];
  return toMarkdown({ header: ["Diagnostic", "Before prompting", "After"], rows, notes });
}

export const tables: Tables = {
  "figure-2": {
    title: "Figure 2: the groups before and after prompting",
    panels: panelsOf(figure2, ["credit", "pokec-ba"]),
  },
  "paper-parts": {
    title: "The paper's method, less one part at a time",
    panels: panelsOf(paperParts, SOURCES),
  },
  "recipe-parts": {
    title: "FPrompt with our additions, and one change at a time",
    panels: panelsOf(additionParts, SOURCES),
  },
};
