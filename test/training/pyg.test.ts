// Against PyTorch Geometric, through the fixtures that test/fixtures/pyg/make_fprompt.py writes.
import { readFileSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { Adam, differentiate, Random, Selection, scope, tensor, zeros } from "../../src/autograd/index.ts";
import { NearestGroup } from "../../src/fprompt/nearest-group.ts";
import { groupMembers } from "../../src/groups/members.ts";
import { Membership } from "../../src/groups/membership.ts";
import { Backbone, featureSignal, Parameters, WithShuffled, zero } from "../../src/nn/index.ts";
import { infomaxLoss } from "../../src/pretrain/infomax.ts";
import { adjacencyMatrix } from "../../src/sparse/index.ts";
import { resolveRecipe } from "../../src/study/recipe.ts";
import { DeviceGraph } from "../../src/training/device-graph.ts";
import { startTraining } from "../../src/training/fit.ts";
import { classSharesOf, createTask } from "../../src/training/task.ts";
import { expectClose } from "../support/close.ts";
import { neighbourLists } from "../support/graphs.ts";
import { range } from "../support/matrices.ts";

const CASES = JSON.parse(readFileSync(new URL("../fixtures/pyg/fprompt.json", import.meta.url), "utf8"));
const ARCHITECTURE = { backbone: "gcn", width: 6, depth: 2 };

/** `step` takes one Adam step. Its loss function is borrowed to get the gradients first. */
function expectSameTraining(parameters, step, expected) {
  const minimise = vi.spyOn(Adam.prototype, "minimise").mockImplementationOnce((loss) => loss);
  const variables = parameters.trainable();
  const { gradients } = differentiate(variables, () => step()());
  minimise.mockRestore();
  expect(variables).toHaveLength(Object.keys(expected.gradients).length);
  for (const [name, { values }] of Object.entries(expected.gradients)) {
    const start = Float32Array.from(expected.start[name].values).join();
    const position = variables.findIndex((variable) => variable.toArray().join() === start);
    expectClose(gradients[position].toArray(), values, 2e-5, `gradient of ${name}`);
  }

  expectClose(
    expected.losses.map(() => step().item()),
    expected.losses,
    2e-5,
    "losses",
  );
  const trained = parameters.export();
  for (const [name, { values }] of Object.entries(expected.end))
    expectClose(trained[name].values, values, 2e-5, name);
}

describe.each(CASES)("$name", (fixture) => {
  const nodeCount = fixture.labels.length;
  const featureCount = fixture.features.length / nodeCount;
  const features = Float32Array.from(fixture.features);
  const links = neighbourLists(nodeCount, fixture.edges);
  const groups = Int32Array.from(fixture.groups);
  const asItIs = { kind: "number", name: "", scale: { log: false, centre: 0, factor: 1, missing: 0 } };
  const encoding = { scaling: "none", columns: range(featureCount).map(() => asItIs) };
  const scoped = (name, body) => test(name, () => scope(body));

  scoped("GCN outputs", () => {
    const parameters = Parameters.restored(new Random(0), fixture.backbone);
    const backbone = new Backbone(parameters.at("backbone"), featureCount, ARCHITECTURE);
    const embedding = backbone.forward(featureSignal(features, featureCount), adjacencyMatrix(links));
    expectClose(embedding.toArray(), fixture.embedding, 2e-6);
  });

  scoped("Infomax: loss, gradients and ten Adam steps", () => {
    const parameters = Parameters.fresh(new Random(0), fixture.infomax.start);
    const backbone = new Backbone(parameters.at("backbone"), featureCount, ARCHITECTURE);
    const bilinear = parameters.weight("bilinear", [6, 6], zero);
    const views = new WithShuffled(
      featureSignal(features, featureCount),
      Selection.of(fixture.infomax.shuffle, nodeCount),
    );
    const adjacency = adjacencyMatrix(links);
    const adam = new Adam(parameters.trainable(), { learningRate: 0.01, weightDecay: 1e-5 });
    const step = () =>
      adam.minimise(() => infomaxLoss(backbone.forward(views, adjacency), bilinear, tensor([1, 0])));
    expectSameTraining(parameters, step, fixture.infomax);
  });

  for (const preset of ["paper", "default"]) {
    scoped(`FPrompt, ${preset} recipe: loss, gradients and ten Adam steps`, () => {
      const penalised = preset === "default" && { table: false, lambda1: 0.2, lambda2: 1, gapPenalty: 0.5 };
      const methodOptions = { ...penalised, tokens: 3, epsilon: 1, groupsOverride: true };
      const recipe = resolveRecipe({ ...ARCHITECTURE, preset, learningRate: 0.001, methodOptions });
      const graph = new DeviceGraph({
        ids: range(nodeCount).map(String),
        links,
        cells: Float32Array.from(fixture.features.flatMap((value) => [value, 0])),
        encoding,
        groups,
      });
      const split = Uint8Array.from(fixture.split);
      const knownGroups = groups.map((group, node) => (split[node] === 2 ? -1 : group));
      const sizes = { classCount: 2, groupCount: 2 };
      const supervision = {
        ...sizes,
        split,
        knownGroups,
        labels: Int32Array.from(fixture.labels),
        favourable: 1,
        attributes: [],
        hidden: new Int32Array(),
      };
      const membership = new Membership(graph.order.arrange(knownGroups), 2);
      const task = createTask(
        graph,
        supervision,
        { ...recipe.settings, threshold: 0.5 },
        { random: new Random(0), membership: () => membership },
      );
      // The fixture takes the population's class shares from the validation nodes alone.
      const [trained, validated] = [task.train, task.validation].map(({ nodes }) =>
        classSharesOf(nodes, task.supervision),
      );
      const classWeights = validated.map((share, label) => share / trained[label]);
      const priorShift = classWeights.map((weight) => (preset === "default" ? Math.log(weight) : 0));
      const blueprint = { ...recipe, ...sizes, featureCount, encoding, seed: 0 };
      const { scorer, step } = startTraining(
        blueprint,
        { ...task, classWeights, priorShift },
        {
          ...fixture.backbone,
          ...fixture[preset].start,
        },
      );
      expectSameTraining(scorer.parameters, step, fixture[preset]);
    });
  }

  for (const kind of ["residual", "gaussian"]) {
    scoped(`the ${kind} group estimate`, () => {
      const estimate = new NearestGroup(Parameters.fresh(new Random(0)), 2, featureCount, kind, 20);
      const signal = featureSignal(features, featureCount);
      const firstHalf = groups.map((group, node) => (node < nodeCount / 2 ? group : -1));
      estimate.fit(signal, groupMembers(firstHalf, 2), zeros([2, featureCount]));
      expect([...estimate.assign(signal)]).toEqual(fixture.estimates[kind]);
    });
  }
});
