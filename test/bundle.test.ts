// The code as it is shipped, in dist/.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { runNode } from "./support/processes.ts";

/** The libraries that importing a file loads at once, whether their code is inlined or not. */
function librariesLoadedBy(entry) {
  const files = new Set([entry]);
  const libraries = new Set();
  for (const file of files) {
    const code = readFileSync(file, "utf8");
    for (const [, name] of code.matchAll(/^\/\/ node_modules\/([^/]+)/gm)) libraries.add(name);
    for (const [, path] of code.matchAll(/^(?:import |(?:(?:import |export ).*|\}) from )"(.+)";$/gm)) {
      if (path.startsWith(".")) files.add(join(dirname(file), path));
      else if (!path.startsWith("node:")) libraries.add(path);
    }
  }
  return [...libraries];
}

test("importing the package loads no chart, build, queue or command-line library", () => {
  const libraries = librariesLoadedBy("dist/index.js");
  expect(libraries).toContain("zod");
  expect(librariesLoadedBy("dist/cli/main.js")).toContain("commander");
  expect(
    libraries.filter((name) => /^(vega|d3|commander|cli-progress|proper-lock|bullmq)/.test(name)),
  ).toEqual([]);
});

test("the package's entries share one engine", () => {
  const script = `
    import { syntheticLending, train } from "fprompt";
    import { openDevice, startProfile } from "fprompt/autograd";
    const finish = startProfile(openDevice());
    await train(syntheticLending(), { epochs: 1, pretrainEpochs: 1 });
    console.log(finish().length > 0);`;
  expect(runNode(["--input-type=module", "--eval", script])).toMatchObject({ stdout: "true\n" });
});
