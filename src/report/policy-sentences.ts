// A policy and what came of it, in the few lines that a reviewer reads first.
import { type Breakdown, viewsOf } from "../audit/index.ts";
import { type MetricName, summarise } from "../metrics/index.ts";
import {
  describeGaps,
  describeLimits,
  type Gaps,
  hasLimits,
  type Limits,
  SHARE_TOLERANCE,
} from "../policy/index.ts";
import { counted, percent } from "../wording.ts";
import { measuredRows } from "./methods-table.ts";
import type { MethodRuns, PolicyRecord, SearchReport, Standings, TrainingReport } from "./types.ts";

export const LIMITED_METRICS = {
  parity: "statisticalParity",
  opportunity: "equalOpportunity",
  odds: "equalizedOdds",
  ratio: "fourFifthsRatio",
} as const;

export const limitEntries = (limits: Limits) => Object.entries(limits) as [keyof Gaps, number][];

export const inWords = (parts: readonly string[]) =>
  parts.length < 2 ? parts.join("") : `${parts.slice(0, -1).join(", ")} and ${parts.at(-1)}`;

/** Approving more people, or fewer, shrinks every gap. So gaps are compared only where this holds. */
export function haveEqualShares(methods: readonly MethodRuns[]): boolean {
  const shares = methods.flatMap(({ share }) => share ?? []);
  return Math.max(...shares) - Math.min(...shares) <= SHARE_TOLERANCE;
}

/** The first method against the second, which is its unmitigated yardstick if it has one. */
function gainSentence(methods: readonly MethodRuns[]): string | undefined {
  const [model, other] = methods;
  if (!other || other.name === "constant") return undefined;
  const against = other.name === "unmitigated" ? "the unmitigated model" : other.name;
  if (!haveEqualShares([model, other])) {
    return `${model.name} approves ${percent(model.share ?? null)}% and ${against} ${percent(other.share ?? null)}%, so their gaps cannot be compared.`;
  }
  const [ours, theirs] = [summarise(model.runs), summarise(other.runs)];
  if (JSON.stringify(ours) === JSON.stringify(theirs)) return undefined;
  const change = (name: MetricName, title: string) =>
    ours[name].mean !== null && theirs[name].mean !== null
      ? [`${title} from ${percent(theirs[name].mean)} to ${percent(ours[name].mean)}`]
      : [];
  const changes = [
    ...change("statisticalParity", "the parity gap"),
    ...change("equalOpportunity", "the equal opportunity gap"),
    ...change("balancedAccuracy", "balanced accuracy"),
  ];
  if (changes.length === 0) return undefined;
  const over = model.runs.length > 1 ? `, as the mean of ${model.runs.length} runs` : "";
  return `Against ${against} at the same share of approvals, this one moves ${inWords(changes)}, on ${measuredRows(methods)}${over}.`;
}

function pointSentence({ stated, frontier, chosen }: PolicyRecord): string {
  const { approve, threshold, falseApprovalCost, falseDenialCost } = stated;
  if (approve !== undefined) return `Approve ${percent(approve)}%`;
  const share = `Approve ${percent(frontier[chosen].share)}%`;
  if (threshold !== undefined) return `${share} (the share at a threshold of ${threshold})`;
  if (falseApprovalCost === undefined) return `${share} (the share with the favourable outcome)`;
  return `${share} (the share at which a false approval costs ${falseApprovalCost} and a false denial ${falseDenialCost})`;
}

const BOUND = {
  both: "each sensitive column and their intersections",
  each: "each sensitive column by itself",
  intersections: "the intersections of the sensitive columns",
};

function policySentence(policy: PolicyRecord, audit?: Breakdown): string {
  if (!hasLimits(policy.limits)) return `${pointSentence(policy)}, with no stated limit on the gaps.`;
  const bound = audit?.attributes ? `, for ${BOUND[policy.stated.limitBy ?? "both"]}` : "";
  return `${pointSentence(policy)}, with ${describeLimits(policy.limits)}${bound}.`;
}

/** The limits were met on the rows that chose the model. The test rows show whether that carries over. */
function testSentence({ limits, stated: { limitBy } }: PolicyRecord, whole: Breakdown): string | undefined {
  const all = viewsOf(whole).map(({ audit }) => audit);
  const views = limitBy === "intersections" ? [whole] : limitBy === "each" ? (whole.attributes ?? all) : all;
  const checks = limitEntries(limits).flatMap(([kind, limit]) => {
    const name = LIMITED_METRICS[kind];
    const sign = kind === "ratio" ? -1 : 1;
    const measured = views.flatMap(({ [name]: value, intervals: { [name]: interval } }) =>
      value === null || !interval ? [] : [{ value, best: kind === "ratio" ? interval.high : interval.low }],
    );
    if (measured.length === 0) return [];
    const worst = sign * Math.max(...measured.map(({ value }) => sign * value));
    const isSure = measured.some(({ best }) => sign * (best - limit) > 0);
    return [{ kind, limit, worst, isPast: sign * (worst - limit) > 0, isSure }];
  });
  if (checks.length === 0) return undefined;
  const by = (figure: "worst" | "limit") => Object.fromEntries(checks.map((one) => [one.kind, one[figure]]));
  const standing = checks.some(({ isSure }) => isSure)
    ? "past the limit, by more than chance would explain"
    : checks.some(({ isPast }) => isPast)
      ? "past the limit, by no more than chance would explain"
      : "within the limit";
  return `On the test rows, which chose nothing: ${describeGaps(by("worst"), by("limit"))}. That is ${standing}.`;
}

function verdictOf({ policy, methods, ...report }: TrainingReport | SearchReport): string {
  const audit = report.kind === "training" ? report.audit : undefined;
  const { limits, met, rows, frontier, chosen, noBetterThanConstant, hasGroups } = policy;
  if (noBetterThanConstant) return "No better than a constant model. Its gaps say nothing of fairness.";
  if (!hasGroups) return "No sensitive column was given, so nothing here speaks of fairness.";
  if (!hasLimits(limits)) return gainSentence(methods) ?? "No limit was stated, so none is checked.";
  const runCount = methods[0].runs.length;
  const runs = runCount === 1 ? "" : met ? ` in all ${runCount} runs` : " in every run";
  const first = runCount === 1 ? "On" : "In the first run, on";
  return [
    `${met ? "Met" : "Not met"}${runs}.`,
    `${first} ${counted(rows, "held-out row")}: ${describeGaps(frontier[chosen], limits)}.`,
    audit && methods[0].measuredOn !== "held-out" && testSentence(policy, audit),
  ]
    .filter(Boolean)
    .join(" ");
}

function incumbentSentence({ incumbent, frontier, chosen, hasGroups }: PolicyRecord): string | undefined {
  if (!incumbent) return undefined;
  const ours = frontier[chosen];
  if (Math.abs(incumbent.share - ours.share) > SHARE_TOLERANCE)
    return `Its tied scores approve ${percent(incumbent.share)}% and not ${percent(ours.share)}%, so the two cannot be compared.`;
  const against = (name: "balancedAccuracy" | "parity") =>
    `${percent(incumbent[name])} against this model's ${percent(ours[name])}`;
  const gap = hasGroups ? `, and its parity gap ${against("parity")}` : "";
  return `On the held-out rows and at the same share, its balanced accuracy is ${against("balancedAccuracy")}${gap}.`;
}

function linksSentence({ links }: PolicyRecord): string | undefined {
  if (!links || links.with === null || links.without === null) return undefined;
  const figures = `${percent(links.with)} with the links and ${percent(links.without)} without them`;
  return links.used
    ? `The same model's held-out AUC is ${figures}.`
    : `In a trial, the same model's held-out AUC was ${figures}. That is no clear gain, so the model reads no link.`;
}

/** Each line under its heading. */
export function policyEntries(report: TrainingReport | SearchReport): [term: string, text: string][] {
  const { policy, methods } = report;
  const isGainSaid = !hasLimits(policy.limits) || policy.noBetterThanConstant;
  const entries = {
    Verdict: verdictOf(report),
    Policy: policySentence(policy, report.kind === "training" ? report.audit : undefined),
    Choice:
      policy.hasGroups && [policy.reason, !isGainSaid && gainSentence(methods)].filter(Boolean).join(" "),
    Incumbent: incumbentSentence(policy),
    Links: linksSentence(policy),
  };
  return Object.entries(entries).flatMap(([term, text]) => (text ? [[term, text]] : []));
}

/** Of a comparison. Where no method meets the limits, an alert says so. */
export function standingSentences({ limits, metBy, missedBy }: Standings): string[] {
  if (metBy.length === 0) return [];
  const stated = hasLimits(limits) ? ` (${describeLimits(limits)})` : "";
  const others = missedBy.length > 0 ? ` They are missed by ${inWords(missedBy)}.` : "";
  return [`On held-out rows, the limits${stated} are met in every run by ${inWords(metBy)}.${others}`];
}
