// Our steps on GAT, GIN and SAGE, beside the same models on stock PyG layers.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Scope, type Tensor } from "#lib/autograd/index";
import type { Graph } from "#lib/data/index";
import { BACKBONES } from "#lib/nn/index";
import { Run } from "#lib/study/run";
import { requireAgreement } from "../support/agreement.ts";
import { CHECKED_STEPS, fpromptModel, infomaxModel, LOSS_TOLERANCE } from "../support/models.ts";
import { scratchFolder } from "../support/processes.ts";
import { fastest, runPython, STEPS, type StepName } from "../support/pyg.ts";
import { figure, progress, type Section, times } from "../support/results.ts";
import { medianMs } from "../support/timing.ts";
import { workloadNamed } from "../workloads.ts";

export const BACKBONE_WORKLOADS = ["credit-small", "pokec-n"];

const KINDS = ["gat", "gin", "sage"] as const;
const MODELS = { infomax: infomaxModel, fprompt: fpromptModel };

interface Effort {
  readonly threads: number;
  readonly peerSteps: number;
  readonly budgetMs: number;
}

type Size = { backbone: (typeof KINDS)[number]; width: number };
type PeerForms = Record<StepName, Record<string, { losses: number[]; ms: number }>>;

/** As JSON, with each typed array in a file of its own. */
function writeModel(folder: string, name: string, model: object): void {
  let arrays = 0;
  const asFile = (_: string, value: unknown) => {
    if (!(value instanceof Float32Array || value instanceof Int32Array)) return value;
    const file = `${name}-${arrays++}`;
    writeFileSync(join(folder, file), value);
    return { file, type: value instanceof Int32Array ? "int32" : "float32" };
  };
  writeFileSync(join(folder, `${name}.json`), JSON.stringify(model, asFile));
}

/** Leaves the model in the folder, for the peer. */
async function timeOurs(run: Run, name: StepName, size: Size, folder: string, budgetMs: number) {
  const owner = new Scope(run.device);
  const { model, step } = owner.run((): { model: object; step: () => Tensor } => MODELS[name](run, size));
  const { pygKeys } = BACKBONES[size.backbone];
  writeModel(folder, name, { ...model, ...size, pygKeys, checkedSteps: CHECKED_STEPS });
  const takeStep = () => owner.keep(() => step().item());
  const losses = Array.from({ length: CHECKED_STEPS }, takeStep);
  const ms = await medianMs(takeStep, 5, budgetMs);
  owner.dispose();
  return { name, losses, ms };
}

async function timeBackbone(
  graph: Graph,
  size: Size,
  folder: string,
  { threads, peerSteps, budgetMs }: Effort,
) {
  const ours = await Run.with(graph, { device: "cpu", threads, seed: 0 }, async (run) => [
    await timeOurs(run, "infomax", size, folder, budgetMs),
    await timeOurs(run, "fprompt", size, folder, budgetMs),
  ]);
  const script = join(import.meta.dirname, "backbones.py");
  const peer = runPython<PeerForms>(script, [folder, "--steps", peerSteps], threads);
  return ours.map(({ name, losses, ms }) => {
    const forms = Object.entries(peer[name]);
    for (const [form, theirs] of forms) {
      requireAgreement(`${name} on ${size.backbone}, as ${form},`, theirs.losses, losses, LOSS_TOLERANCE);
    }
    const peerMs = Object.fromEntries(forms.map(([form, theirs]) => [form, theirs.ms]));
    return { backbone: size.backbone, step: name, ms, peerMs };
  });
}

export async function compareBackbones(workloads: readonly string[], effort: Effort) {
  const folder = scratchFolder();
  const figures = [];
  for (const workload of workloads) {
    const { width, load } = workloadNamed(workload);
    const graph = await load();
    for (const backbone of KINDS) {
      progress(`${backbone} on ${workload}`);
      const steps = await timeBackbone(graph, { backbone, width }, folder, effort);
      figures.push(...steps.map((step) => ({ workload, ...step })));
    }
  }

  const forms = Object.keys(figures[0]?.peerMs ?? {});
  const section: Section = {
    title: "Other backbones beside stock PyG (median ms)",
    header: ["Step", "fprompt", ...forms, "Over the best form"],
    rows: figures.map(({ workload, backbone, step, ms, peerMs }) => [
      `${backbone.toUpperCase()}, ${STEPS[step]} on ${workload}`,
      ...[ms, ...Object.values(peerMs)].map((time) => figure(time)),
      times(fastest(peerMs) / ms),
    ]),
    notes: [
      "PyG starts from our weights, graph and order of nodes, and gave our losses before and after an update. " +
        "A form that was far behind on its second step was timed on that step alone.",
    ],
  };
  return { section, figures };
}
