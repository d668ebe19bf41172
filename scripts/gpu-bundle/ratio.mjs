// Sets each of our steps beside the peer's fastest variant. On a GPU, it fails where the target is missed.
import { readFileSync } from "node:fs";

const TARGET = 3;

const [[ours], peerRuns] = process.argv.slice(2).map((file) =>
  readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line)),
);

const verdicts = ["infomax", "fprompt"].map((step) => {
  const variants = peerRuns.flatMap((run) => Object.entries(run[step]));
  const [[fastest, milliseconds]] = variants.sort(([, a], [, b]) => a - b);
  const ratio = milliseconds / ours[step];
  if (peerRuns[0].device === "cuda" && !(ratio >= TARGET)) process.exitCode = 1;
  return `${step} ${ours[step]} ms, ${ratio.toFixed(1)}× as fast as ${fastest}, the best of ${variants.length}`;
});
console.log(verdicts.join("; "));
