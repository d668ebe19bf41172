// Fairness with few known groups: FairGLite's ablations and sweeps, and the methods against the number known.

import { mkdir, writeFile } from "node:fs/promises";
import { mean } from "#lib/arrays";
import { SPLIT_NAMES } from "#lib/data/index";
import { METRIC_TITLES } from "#lib/metrics/index";
import { toMarkdown } from "#lib/report/table";
import type { Comparison } from "#lib/study/compare";
import type { Variant } from "#lib/study/entrants";
import { NO_VALUE, percent } from "#lib/wording";
import type { Source } from "../sources.ts";
import { type Bench, panelsOf, resultTable, type Tables } from "../table.ts";

type Runs = Comparison["methods"][string]["runs"];

/** The appendix hides 40% of the groups. */
const APPENDIX = { knownGroups: 0.6, trials: undefined };
const APPENDIX_SOURCES = ["nba", "credit", "pokec-ba"] as const;

const fairglite = (label: string, methodOptions: Variant["methodOptions"] = {}): Variant => ({
  label,
  method: "fairglite",
  methodOptions,
});

const DIAGNOSTICS = {
  embeddingDisparity: "Distance between mean embeddings",
  generalisedParityGap: "Gap in mean score",
  meanScoreGapBound: "Its bound, Eq. 15",
} as const;

function meanOf(runs: Runs, name: keyof Runs[number]["diagnostics"]): number | null {
  const values = runs.flatMap(({ diagnostics }) => diagnostics[name] ?? []);
  return values.length > 0 ? mean(values) : null;
}

async function ablations(bench: Bench, source: Source): Promise<string> {
  const methods = [
    fairglite("FairGLite"),
    fairglite("NF: no fairness term", { b: 0 }),
    fairglite("NG: no reconstruction", { a: 0 }),
    fairglite("NA: no confidence weights", { confidence: false }),
  ];
  const comparison = await bench.compare(source, { ...APPENDIX, methods });
  const names = Object.keys(DIAGNOSTICS) as (keyof typeof DIAGNOSTICS)[];
  const rows = Object.entries(comparison.methods).map(([label, { runs }]) => [
    label,
    ...names.map((name) => meanOf(runs, name)?.toFixed(3) ?? NO_VALUE),
  ]);
  const header = ["Method", ...Object.values(DIAGNOSTICS)];
  return `${resultTable(comparison)}\n\n${toMarkdown({ header, rows, notes: ["Not in percent."] })}`;
}

/** About the appendix's e⁰, e¹, e³ and e⁴ for b, and each default. */
const SWEEPS = { a: [0, 0.1, 1, 3], b: [0, 1, 3, 10, 20, 55] };

async function sweeps(bench: Bench, source: Source): Promise<string> {
  const methods = Object.entries(SWEEPS).flatMap(([name, values]) =>
    values.map((value) => fairglite(`${name} = ${value}`, { [name]: value })),
  );
  return resultTable(await bench.compare(source, { ...APPENDIX, methods }));
}

async function twoHundredKnown(bench: Bench, source: Source): Promise<string> {
  const few = await bench.compare(source, { knownGroups: 200, methods: ["fprompt", "adapter"] });
  const all = await bench.compare(source, { methods: ["fprompt"] });
  const { runs } = few.methods.fprompt;
  const table = resultTable({
    ...few,
    methods: { ...few.methods, "fprompt, all known": all.methods.fprompt },
  });
  return (
    `${table}\n\nThe group estimate's balanced accuracy is ${percent(meanOf(runs, "groupEstimateBalancedAccuracy"))} ` +
    `held out, and ${percent(meanOf(runs, "groupEstimateTestBalancedAccuracy"))} on the test nodes.`
  );
}

const KNOWN = { "50": 50, "200": 200, "1,000": 1000, "60%": 0.6, all: undefined };
const CHARTED_METHODS = ["fprompt", "fairglite", "fairgnn", "adapter"] as const;
const CHARTED_METRICS = { gap: "statisticalParity", auc: "auc" } as const;
const CHART_FOLDER = "build/charts";

/** A file is shown as one image, on dark pages too, so it gets one label and a background. */
function asImage(svg: string, label: string): string {
  return `${svg.replace("<svg ", `<svg role="img" aria-label="${label}" style="background:white" `)}\n`;
}

async function writeCharts(source: Source, levels: { count: number; comparison: Comparison }[]) {
  const { lineChart } = await import("#lib/report/charts");
  await mkdir(CHART_FOLDER, { recursive: true });
  const write = async ([suffix, metric]: [string, "statisticalParity" | "auc"]) => {
    const series = CHARTED_METHODS.map((name) => ({
      name,
      points: levels.map(({ count, comparison }) => ({
        x: count,
        y: comparison.methods[name].summary[metric].mean,
      })),
    }));
    const title = `${METRIC_TITLES[metric]} on ${source}, by known groups`;
    const chart = lineChart(series, {
      xTitle: title,
      logTicks: levels.map(({ count }) => count),
      fromZero: metric !== "auc",
    });
    const path = `${CHART_FOLDER}/known-groups-${source}-${suffix}.svg`;
    await writeFile(path, asImage(chart.source, title));
    return `![${METRIC_TITLES[metric]}](${path})`;
  };
  return (await Promise.all(Object.entries(CHARTED_METRICS).map(write))).join(" ");
}

async function byNumberKnown(bench: Bench, source: Source): Promise<string> {
  const levels = [];
  for (const knownGroups of Object.values(KNOWN)) {
    const comparison = await bench.compare(source, { knownGroups, methods: [...CHARTED_METHODS] });
    const outsideTest = comparison.splits[0].filter((part) => SPLIT_NAMES[part] !== "test").length;
    const count = knownGroups && knownGroups > 1 ? knownGroups : Math.round((knownGroups ?? 1) * outsideTest);
    levels.push({ count, comparison });
  }
  const comparisons = levels.map(({ comparison }) => comparison);
  const rows = CHARTED_METHODS.map((name) => [
    name,
    ...comparisons.map(({ methods }) => {
      const { statisticalParity, auc } = methods[name].summary;
      return `${percent(statisticalParity.mean)} / ${percent(auc.mean)}`;
    }),
  ]);
  const table = toMarkdown({ header: ["Parity gap / AUC", ...Object.keys(KNOWN)], rows, notes: [] });
  return `${table}\n\n${await writeCharts(source, levels)}`;
}

export const tables: Tables = {
  "fairglite-parts": {
    title: "FairGLite's ablations, with 60% of the groups known",
    panels: panelsOf(ablations, APPENDIX_SOURCES),
  },
  "fairglite-sweeps": {
    title: "FairGLite's weights a and b, with 60% of the groups known",
    panels: panelsOf(sweeps, APPENDIX_SOURCES),
  },
  "200-known": {
    title: "The default model with 200 known groups",
    panels: panelsOf(twoHundredKnown, ["credit-small", "income", "pokec-ba"]),
  },
  "known-groups": {
    title: "Four methods, against the number of known groups",
    panels: panelsOf(byNumberKnown, ["income", "pokec-ba"]),
  },
};
