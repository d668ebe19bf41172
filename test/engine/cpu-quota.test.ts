import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { cpuQuota } from "../../src/autograd/cpu-quota.ts";
import { scratchFolder } from "../support/scratch.ts";

const version1 = (group, quota) => ({
  [`cpu/${group}/cpu.cfs_quota_us`]: quota,
  [`cpu/${group}/cpu.cfs_period_us`]: 100000,
});

test.each([
  ["version 2, in a container", "0::/", { "cpu.max": "150000 100000" }, 1.5],
  ["version 2, with no quota", "0::/a", { "a/cpu.max": "max 100000" }, Infinity],
  ["a nested group", "0::/a/b", { "a/cpu.max": "800000 100000", "a/b/cpu.max": "200000 100000" }, 2],
  [
    "a group under a tighter one",
    "0::/a/b",
    { "a/cpu.max": "50000 100000", "a/b/cpu.max": "max 100000" },
    0.5,
  ],
  ["a neighbour's quota", "0::/a", { "b/cpu.max": "100000 100000" }, Infinity],
  ["version 1, on the host", "5:cpuset:/\n4:cpu,cpuacct:/docker/1\n0::/", version1("docker/1", 300000), 3],
  ["version 1, in a container", "4:cpuacct,cpu:/docker/1", version1("", 200000), 2],
  ["version 1, with no quota", "4:cpu:/", version1("", -1), Infinity],
])("the CPU quota: %s", (_, membership, groups, cores) => {
  const root = scratchFolder();
  const files = Object.entries(groups).map(([path, text]) => [`sys/fs/cgroup/${path}`, text]);
  for (const [path, text] of [["proc/self/cgroup", membership], ...files]) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), `${text}\n`);
  }
  expect(cpuQuota(root)).toBe(cores);
});

test("a system without control groups has no quota", () => {
  expect(cpuQuota(scratchFolder())).toBe(Infinity);
});
