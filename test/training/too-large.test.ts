// A container's limit is pretended here, so that the test needs no large graph.
import { afterEach, expect, test, vi } from "vitest";
import { full, openDevice, scope } from "../../src/autograd/index.ts";
import { encode } from "../../src/data/encode.ts";
import { syntheticLarge } from "../../src/data/index.ts";
import { train } from "../../src/study/train.ts";

vi.mock("../../src/data/encode.ts", { spy: true });

afterEach(() => {
  vi.restoreAllMocks();
  encode.mockClear();
});

function leaveSpare(bytes) {
  const held = process.memoryUsage.rss();
  vi.spyOn(process.memoryUsage, "rss").mockReturnValue(held);
  vi.spyOn(process, "constrainedMemory").mockReturnValue((held + bytes) / 0.9);
}

test("a graph that cannot fit is refused before it is copied", async () => {
  const graph = syntheticLarge({ nodes: 20_000, edges: 50_000, features: 64 });
  leaveSpare(10e6);
  await expect(train(graph)).rejects.toThrow(/too large for memory: it needs at least 32 MB/);
  expect(encode).not.toHaveBeenCalled();
});

test("a graph that cannot fit is not scored", async () => {
  const sized = (nodes) => syntheticLarge({ nodes, edges: 2.5 * nodes, features: 64 });
  const { model } = await train(sized(400), { method: "gnn", epochs: 1 });
  const graph = sized(20_000);
  leaveSpare(10e6);
  expect(encode).toHaveBeenCalled();
  encode.mockClear();
  await expect(model.predict(graph)).rejects.toThrow(/too large for memory: it needs at least 32 MB/);
  expect(encode).not.toHaveBeenCalled();
});

test("a tensor that would take the process past its limit is refused", () => {
  const device = openDevice();
  leaveSpare(30e6);
  expect(scope(() => full([5e6], 0).size, device)).toBe(5e6);
  expect(() => scope(() => full([10e6], 0), device)).toThrow(/Out of cpu memory/);
});
