// Times a comparison on one core and on two, and what a queue adds to each job. Linux only: it pins with taskset.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { Command } from "commander";
import { syntheticLending } from "#lib/data/synthetic";
import { compare } from "#lib/study/compare";
import { COMMAND, run } from "./support/processes.ts";
import { figure, times } from "./support/results.ts";
import { median, timed } from "./support/timing.ts";

const parser = new Command()
  .argument("[parts...]", "cores, queue, or both", ["cores", "queue"])
  .option("--rounds <count>", "timings of each side, taken in turn", Number, 3)
  .option("--study <flags>", "the comparison for cores", "--dataset german --runs 5")
  .option("--sharing", "also time two cores that share one job at a time")
  .parse();
const { rounds, study, sharing } = parser.opts<{ rounds: number; study: string; sharing?: boolean }>();

/** The median milliseconds of each side. The sides must agree on their results. */
async function inTurn(sides: readonly (() => unknown)[]): Promise<number[]> {
  const timings = sides.map((): number[] => []);
  const results = new Set<string>();
  for (let round = 0; round < rounds; round++) {
    for (const [index, side] of sides.entries()) {
      const [ms, result] = await timed(side);
      timings[index].push(ms);
      results.add(JSON.stringify(result));
    }
  }
  if (results.size > 1) throw new Error("The sides gave different results.");
  return timings.map(median);
}

async function cores(): Promise<void> {
  const pinned = (cpus: string, flags: string) => () =>
    JSON.parse(run("taskset", ["-c", cpus, process.execPath, COMMAND, ...flags.split(" ")])).methods;
  const line = `compare ${study} --json`;
  const sides = [
    pinned("0", line),
    pinned("0,1", line),
    ...(sharing ? [pinned("0,1", `${line} --jobs 1`)] : []),
  ];
  const [one, ...others] = await inTurn(sides);
  console.log(`fprompt compare ${study}\n  one core: ${figure(one / 1000, " s")}`);
  for (const [index, ms] of others.entries())
    console.log(
      `  two cores${index > 0 ? ", one job at a time" : ""}: ${figure(ms / 1000, " s")}, ${times(one / ms)}`,
    );
}

/** Runs until this process ends. It is ready when it has printed `ready`. */
async function service(program: string, words: readonly string[], ready: string): Promise<() => void> {
  const child = spawn(program, words);
  await new Promise((resolve, reject) => {
    child.on("error", reject).on("exit", () => reject(new Error(`${program} ended.`)));
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (text) => String(text).includes(ready) && resolve(undefined));
  });
  const stop = () => void child.kill();
  process.once("exit", stop);
  return stop;
}

async function queueCost(): Promise<void> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const port = String((listener.address() as AddressInfo).port);
  await once(listener.close(), "close");
  const queue = `redis://127.0.0.1:${port}`;
  const valkey = process.env.VALKEY_SERVER ?? "valkey-server";
  const stops = [
    await service(valkey, ["--port", port, "--bind", "127.0.0.1", "--save", ""], "Ready to accept"),
    await service(process.execPath, [COMMAND, "worker", "--queue", queue, "--threads", "1"], "Waiting"),
  ];

  const graph = syntheticLending({ nodes: 200 });
  const jobs = 1000;
  // The constant model is the second job of each run.
  const options = { methods: ["mlp" as const], runs: jobs / 2, epochs: 1, threads: 1 };
  const [local, queued] = await inTurn([
    () => compare(graph, options),
    () => compare(graph, { ...options, queue }),
  ]);
  console.log(`${figure(jobs)} small jobs on a synthetic graph, one thread`);
  console.log(
    `  here: ${figure(local / 1000, " s")}\n  one worker on a queue: ${figure(queued / 1000, " s")}`,
  );
  console.log(`  the queue adds ${figure((queued - local) / jobs, " ms")} a job`);
  for (const stop of stops) stop();
}

const [parts] = parser.processedArgs as [string[]];
if (parts.includes("cores")) await cores();
if (parts.includes("queue")) await queueCost();
