// The share of the processor that a container or a service manager allows this process.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const textOf = (file: string) => (existsSync(file) ? readFileSync(file, "utf8") : "");

/** In cores. "max", -1 and a missing file all mean that there is none. */
function quotaIn(folder: string): number {
  const version1 = () => ["cpu.cfs_quota_us", "cpu.cfs_period_us"].map((name) => textOf(join(folder, name)));
  const version2 = textOf(join(folder, "cpu.max"));
  const [quota, period] = (version2 ? version2.split(" ") : version1()).map(Number);
  return quota > 0 && period > 0 ? quota / period : Infinity;
}

/**
 * The tightest quota on the process's control group or any above it, under either version of cgroups.
 * A container may see its own group as the topmost, so that the folders below do not exist.
 */
export function cpuQuota(root = "/"): number {
  const memberships = [...textOf(join(root, "proc/self/cgroup")).matchAll(/^\d+:([^:]*):(.*)$/gm)];
  const folders = memberships
    .filter(([, controllers]) => controllers === "" || controllers.split(",").includes("cpu"))
    .flatMap(([, controllers, path]) => {
      const mount = join(root, "sys/fs/cgroup", controllers && "cpu");
      return path.split("/").map((_, depth, names) => join(mount, ...names.slice(0, depth + 1)));
    });
  return Math.min(...folders.map(quotaIn));
}
