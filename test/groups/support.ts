// Graphs whose groups are partly hidden, and the task that a method gets on them.
import { Draws } from "../../src/draws.ts";
import { resolveRecipe } from "../../src/study/recipe.ts";
import { Run } from "../../src/study/run.ts";

export const SHORT = { pretrainEpochs: 5, epochs: 20, threads: 1 };

/** `codeOf` gives each row's new group, from its old one. */
export function regrouped(graph, codeOf, names = graph.groups.names) {
  const codes = graph.groups.codes.map(codeOf);
  return {
    ...graph,
    groups: { names, codes },
    sensitiveFeatures: [{ ...graph.sensitiveFeatures[0], names, codes }],
  };
}

/** Nothing in the features or the links foretells these groups. */
export function withRandomGroups(graph) {
  const random = new Draws(1, "groups");
  return regrouped(graph, () => random.below(2));
}

/** `body` gets the task, and the true groups in its order. */
export function withTask(graph, knownGroups, body, seed = 0) {
  return Run.with(graph, { seed, device: "cpu", threads: 1, knownGroups }, async (run) => {
    const { task } = run.prepare(resolveRecipe({}));
    return body(task, task.graph.order.arrange(graph.groups.codes));
  });
}
