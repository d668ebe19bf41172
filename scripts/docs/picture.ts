// Remakes docs/report.png, the README's picture: the first screen of the report that its example writes.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { ROOT } from "./exports.ts";

const TRAINING =
  "train --nodes people.csv --edges links.csv --id user_id --label repaid --sensitive gender " +
  "--approve 0.55 --max-parity-gap 0.05 --out loans";

const work = mkdtempSync(join(tmpdir(), "fprompt-picture-"));
process.on("exit", () => rmSync(work, { recursive: true, force: true }));
const node = (file: string, words: string[] = []) =>
  execFileSync(process.execPath, [join(ROOT, file), ...words], { cwd: work, stdio: "inherit" });

node("examples/lending-data.mjs");
node("dist/cli/main.js", TRAINING.split(" "));

// Grey edges on the letters, in place of coloured ones, keep the file small.
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  args: ["--disable-lcd-text"],
});
const page = await browser.newPage({ viewport: { width: 960, height: 536 }, colorScheme: "light" });
await page.goto(pathToFileURL(join(work, "loans", "report.html")).href);
await page.screenshot({ path: join(ROOT, "docs", "report.png") });
await browser.close();
