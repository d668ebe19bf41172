// What the process really holds. Garbage that awaits collection moves the resident size by over 20 MB,
// which would hide a leak as easily as fake one.
import { getHeapStatistics } from "node:v8";
import { expect, vi } from "vitest";
import { openDevice } from "../../src/autograd/index.ts";

const MEBIBYTE = 2 ** 20;

export function heldMemory() {
  // The second collection finishes the sweeping that the first one began.
  globalThis.gc();
  globalThis.gc();
  const { used_heap_size, total_physical_size } = getHeapStatistics();
  return {
    tensors: openDevice().memory(),
    inHeap: used_heap_size,
    inArrays: process.memoryUsage().arrayBuffers,
    besideHeap: process.memoryUsage.rss() - total_physical_size,
  };
}

export function expectLevel(earlier, later) {
  expect(later.tensors).toEqual(earlier.tensors);
  expect(later.inHeap - earlier.inHeap).toBeLessThan(2 * MEBIBYTE);
  expect(later.inArrays - earlier.inArrays).toBeLessThan(MEBIBYTE / 8);
  expect(later.besideHeap - earlier.besideHeap).toBeLessThan(10 * MEBIBYTE);
}

/** Finalizers run some time after a collection. */
export function untilCollected(device) {
  const check = () => {
    globalThis.gc();
    expect(device.memory().liveBytes).toBe(0);
  };
  return vi.waitFor(check, { timeout: 20_000 });
}
