// Decides how many jobs run side by side. The threads that this leaves over are shared within each job.
import { spareMemory } from "../../autograd/index.ts";
import { METHODS } from "../../methods/index.ts";
import type { Work } from "./work.ts";

/** The size of graph at which half of a job's time goes to kernels that threads can share. */
const HALF_SHARED_SIZE = 1e6;
/** Below this gain, another copy of the graph is not worth its memory. */
const LEAST_GAIN = 1.1;
/** Generous figures: a thread's own heap, and the bytes that training takes for each unit of size. */
const THREAD_BYTES = 100e6;
const BYTES_PER_SIZE = 64;

/** About how many values one step touches. */
function sizeOf({ setting: { graph }, pending }: Work): number {
  const widest = pending.reduce(
    (most, { job }) => Math.max(most, job.recipe.settings.width * job.recipe.settings.depth),
    0,
  );
  const columns = graph.features.reduce(
    (count, feature) => count + (feature.kind === "category" ? feature.names.length : 1),
    0,
  );
  return graph.nodeCount * (columns + widest) + graph.links.neighbours.length;
}

/** The count that ends soonest by Amdahl's law, among those that fit in memory. */
export function chooseLanes(work: Work, threads: number): number {
  const jobs = work.pending.filter(({ method }) => method !== METHODS.constant).length;
  if (jobs < 2 || work.setting.conditions.device !== "cpu") return 1;
  const size = sizeOf(work);
  const shared = size / (size + HALF_SHARED_SIZE);
  const timeWith = (lanes: number) =>
    Math.ceil(jobs / lanes) * (1 - shared + shared / Math.floor(threads / lanes));
  const most = Math.min(threads, jobs, spareMemory() / (THREAD_BYTES + BYTES_PER_SIZE * size));
  let best = 1;
  for (let lanes = 2; lanes <= most; lanes++) if (timeWith(lanes) * LEAST_GAIN < timeWith(best)) best = lanes;
  return best;
}
