import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { auditScores } from "../../src/audit/scores.ts";
import { renderReport } from "../../src/report/index.ts";
import { writeReport } from "../../src/study/write-report.ts";
import { scratchFolder } from "../support/scratch.ts";
import { sampleReports, syntheticScores } from "./samples.ts";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find((path) => existsSync(path));

const AUDIT_SECTIONS = ["Group by group", "All metrics", "Across thresholds", "Calibration"];
const FRONTIER = "The search for a fairer model";
const EXPLANATION = ["What the model leans on", "What stands in for the group"];
const CONTENTS = {
  audit: [AUDIT_SECTIONS, 8],
  training: [
    [
      FRONTIER,
      "Beside the yardsticks",
      ...AUDIT_SECTIONS,
      ...EXPLANATION,
      "Training",
      "The graph and the method",
    ],
    18,
  ],
  comparison: [["Results", "Utility against gap", "Paired differences"], 6],
  search: [["The choice on test rows", "Utility against gap", "Trials", FRONTIER], 4],
};

const HOSTILE = `"'></text></title><img src=x onerror="document.title='run'"><script>document.title='run'</script>`;
const plain = sampleReports();
const hostile = sampleReports(
  (text) => `${HOSTILE}${text}`,
  [HOSTILE, "constructor", "__proto__", "w".repeat(300)],
);

describe.skipIf(!executablePath)("in Chromium", () => {
  let browser = null;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath });
  });
  afterAll(() => browser?.close());

  async function open(report, width) {
    const path = join(scratchFolder(), "report.html");
    await writeReport(report, path);
    const page = await browser.newPage({ viewport: { width, height: 800 }, offline: true });
    onTestFinished(() => page.close());
    const events = [];
    page.on("request", (request) => events.push(request.url()));
    page.on("console", (message) => events.push(message.text()));
    await page.goto(pathToFileURL(path).href);
    expect(events).toEqual([pathToFileURL(path).href]);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(width);
    return page;
  }

  test.each(Object.keys(CONTENTS))("the %s report has its sections and charts", async (kind) => {
    const [sections, chartCount] = CONTENTS[kind];
    const page = await open(plain[kind], 1100);
    expect(await page.locator("h2").allTextContents()).toEqual([
      "In short",
      ...sections,
      "Data and settings",
    ]);
    expect(await page.locator("svg:visible:has(polyline)").count()).toBe(chartCount);
    const text = await page.locator("body").innerText();
    for (const expected of [...plain[kind].data.warnings, plain[kind].hashes.data, "tuning.epochs"])
      expect(text).toContain(expected);
  });

  test.each(Object.keys(CONTENTS))("hostile names stay text in the %s report, on a phone", async (kind) => {
    const page = await open(hostile[kind], 390);
    expect(await page.locator("script, img, [onerror]").count()).toBe(0);
    expect(await page.locator("h1").textContent()).toBe(hostile[kind].data.name);
    expect(await page.locator("svg").count()).toBe(CONTENTS[kind][1]);
  });

  test("the verdict, the policy and the reason stand on a laptop's first screen", async () => {
    const page = await open({ ...plain.training, alerts: ["The limits are not met."] }, 1280);
    expect(await page.locator(".verdict dt").allTextContents()).toEqual([
      "Verdict",
      "Policy",
      "Choice",
      "Incumbent",
    ]);
    const [alert, verdict] = await Promise.all(
      [".alert", ".verdict"].map((part) => page.locator(part).boundingBox()),
    );
    expect(alert.y).toBeLessThan(verdict.y);
    expect(verdict.y + verdict.height).toBeLessThan(600);
  });

  test("the frontier marks the chosen model at the limit, and the others beyond it", async () => {
    const chart = (await open(plain.training, 1100)).locator("svg").first();
    const limit = Number.parseFloat(await chart.locator("polyline[stroke-dasharray]").getAttribute("points"));
    const marks = await chart.locator("circle:not([r='2'])").all();
    const [unmitigated, incumbent, chosen] = await Promise.all(
      marks.map(async (mark) => Number(await mark.getAttribute("cx"))),
    );
    expect(chosen).toBe(limit);
    expect(incumbent).toBeGreaterThan(limit);
    expect(unmitigated).toBeGreaterThan(incumbent);
  });

  test("each group has its dot, in the order of the rates", async () => {
    const page = await open(hostile.audit, 1100);
    const dots = await page.locator("svg").first().locator("circle").all();
    const lefts = await Promise.all(dots.map(async (dot) => (await dot.boundingBox()).x));
    const ranks = (values) => values.map((value) => values.filter((other) => other < value).length);
    expect(ranks(lefts)).toEqual(
      ranks(hostile.audit.audit.groups.map((group) => group.favourableRate.value)),
    );
  });
});

test("the findings name what the model leans on, what reveals the group and what carries the gap", async () => {
  const page = (await renderReport(plain.training)).replaceAll("&#34;", '"');
  expect(page).toContain('Scores depend most on "income", "job" and "(links)".');
  expect(page).toContain(
    'tell "sex 1" from "sex 0", with an AUC of 80.0%. Most telling alone: "job" (75.0%).',
  );
  expect(page).toContain(
    'gap of +0.40 in their mean log-odds, "income" carries +0.50 and "(links)" carries −0.15.',
  );
  expect(page).toMatch(/A blank counts \+1.00.*Against 2022-01-09/s);
});

test.each([
  ["two rows", syntheticScores({ rows: 2 })],
  ["no groups", { ...syntheticScores({ rows: 50 }), groups: undefined, groupCount: 0, groupNames: [] }],
  ["no outcomes", { ...syntheticScores({ rows: 200 }), labels: new Int32Array(200).fill(-1) }],
  ["equal scores", { ...syntheticScores({ rows: 200 }), probabilities: new Float32Array(400).fill(0.5) }],
])("%s make pages with no broken figure and no chart warning", async (_, scores) => {
  const warn = vi.spyOn(console, "warn");
  onTestFinished(() => warn.mockRestore());
  const audit = auditScores(scores);
  const methods = ["a", "b"].map((name) => ({ name, runs: [audit] }));
  const changes = {
    audit,
    methods,
    curves: [{ epoch: 0, loss: null, validation: audit }],
    trials: [{ settings: {}, validation: audit }],
    chosen: 0,
  };
  for (const report of Object.values(plain)) {
    expect(await renderReport({ ...report, ...changes })).not.toMatch(/NaN|undefined|Infinity|\bnull\b/);
  }
  expect(warn).not.toHaveBeenCalled();
});
