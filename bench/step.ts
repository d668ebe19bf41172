// Prints the median time of an Infomax step and of an FPrompt step, by the code that `train` runs.
import { parseArgs } from "node:util";
import { Scope, startProfile, type Tensor } from "#lib/autograd/index";
import { startPretraining } from "#lib/pretrain/index";
import { resolveRecipe } from "#lib/study/recipe";
import { Run } from "#lib/study/run";
import { trainSchema } from "#lib/study/train";
import { startTraining } from "#lib/training/fit";
import { workloadNamed } from "./workloads.ts";

/** As many steps as a default pre-training takes. */
const STEPS = 200;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    device: { type: "string" },
    spmm: { type: "string" },
    threads: { type: "string" },
    backbone: { type: "string" },
    profile: { type: "boolean" },
  },
});

function medianStep(owner: Scope, step: () => Tensor): number {
  const timeOne = () => {
    const start = performance.now();
    owner.keep(() => void step());
    owner.device.synchronize();
    return performance.now() - start;
  };
  const times = Array.from({ length: STEPS }, timeOne).sort((a, b) => a - b);
  if (flags.profile) {
    const finish = startProfile(owner.device);
    Array.from({ length: STEPS }, timeOne);
    for (const { command, calls, milliseconds } of finish()) {
      console.error(`${command.padEnd(24)} ${calls / STEPS} × ${(milliseconds / STEPS).toFixed(3)} ms`);
    }
    console.error();
  }
  return Number(times[STEPS / 2].toFixed(3));
}

const { width, load } = workloadNamed(positionals[0]);
const given = { preset: "paper", width, backbone: flags.backbone } as const;
const options = trainSchema.parse({
  ...given,
  device: flags.device,
  spmm: flags.spmm,
  threads: flags.threads && Number(flags.threads),
});
const recipe = resolveRecipe({ ...given, backbone: options.backbone });

await Run.with(await load(), options, async (run) => {
  const { task, blueprint } = run.prepare(recipe);
  const owner = new Scope(run.device);
  const pretraining = owner.run(() => startPretraining(task.graph, recipe.pretraining, options.seed));
  const infomax = medianStep(owner, pretraining.step);
  const tuning = owner.run(() => startTraining(blueprint, task, pretraining.parameters.export()));
  const fprompt = medianStep(owner, tuning.step);
  owner.dispose();
  console.log(JSON.stringify({ infomax, fprompt }));
});
