// Two workers, each in a network namespace of its own, while one part after another is killed.
import { expect, test } from "vitest";
import { writeOwnMethod } from "../support/own-method.ts";
import { runProgram } from "../support/processes.ts";
import {
  answeredOn,
  fprompt,
  freePort,
  leftOn,
  start,
  startServer,
  startWorker,
  trainedBy,
  until,
} from "./support.ts";

const mayMakeNamespaces =
  runProgram("sh", ["-c", "unshare --net ip link add name near type veth peer name far"]).status === 0;

const RUNS = 24;
const PAUSE =
  "if (process.argv[2] === 'worker') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 150);";

async function namespace() {
  const holder = await start(["unshare", "--net", "sh", "-c", "echo made; exec sleep 600"]).says(/made/);
  const within = ["nsenter", `--net=/proc/${holder.pid}/ns/net`];
  const ip = (line) => expect(runProgram(within[0], [within[1], "ip", ...line.split(" ")]).stderr).toBe("");
  ip("link set lo up");
  return { pid: holder.pid, within, ip };
}

/** The server and the command share a namespace, to which each worker's has one link. */
async function namespacedHosts() {
  const hub = await namespace();
  const workers = [];
  for (const number of [1, 2]) {
    const own = await namespace();
    hub.ip(`link add name to${number} type veth peer name hub netns ${own.pid}`);
    hub.ip(`address add 10.0.${number}.1/24 dev to${number}`);
    hub.ip(`link set to${number} up`);
    own.ip(`address add 10.0.${number}.2/24 dev hub`);
    own.ip("link set hub up");
    workers.push({ within: own.within, server: `10.0.${number}.1` });
  }
  return { within: hub.within, workers };
}

const loopbackHosts = () => ({
  within: [],
  workers: [1, 2].map(() => ({ within: [], server: "127.0.0.1" })),
});

test(`no finished job is lost (${mayMakeNamespaces ? "in namespaces" : "on loopback: namespaces need root"})`, async () => {
  const { within, workers: hosts } = await (mayMakeNamespaces ? namespacedHosts() : loopbackHosts());
  const port = await freePort();
  const password = "open-sesame";
  const env = { FPROMPT_QUEUE_PASSWORD: password };
  const flags = ["--bind", ...new Set(["127.0.0.1", ...hosts.map((host) => host.server)])];
  const newServer = () => startServer({ port, within, password, flags });
  let server = await newServer();

  const path = writeOwnMethod({ atStart: PAUSE });
  const workers = [];
  const addWorker = async ({ within, server }, stallAfter) => {
    const own = `--method ${path} --stall-after ${stallAfter}`;
    workers.push(await startWorker(`redis://${server}:${port}`, own, { within, env }));
  };
  await addWorker(hosts[0], 8);
  await addWorker(hosts[1], 3);

  // Each study is another, so that none is answered from what the workers remember of the last.
  let epochs = 10;
  const line = () =>
    `compare --dataset synthetic --methods ${path} --epochs ${epochs} --runs ${RUNS} --threads 1 --json`;
  const newCommand = () => fprompt(`${line()} --queue ${server.queue}`, { within, env });
  const finishedJobs = (least) =>
    until(async () => {
      const places = await answeredOn(server);
      expect(places.length).toBeGreaterThanOrEqual(least);
      return places.map((place) => `${["mine", "constant"][place % 2]} ${Math.floor(place / 2)}`);
    });

  /** `disturb` gives the jobs that were finished when it struck, and the command that is to complete the study. */
  async function survives(disturb) {
    epochs++;
    const expected = JSON.parse((await fprompt(line()).ended).stdout);
    for (const worker of workers) worker.stderr = "";
    const { finished, command } = await disturb(newCommand());
    const { stdout, stderr } = await command.ended;
    expect(stderr).not.toContain("error");
    expect(JSON.parse(stdout)).toEqual(expected);
    const trained = trainedBy(...workers);
    expect(trained.filter((job) => finished.includes(job)).sort()).toEqual(finished.sort());
    await until(async () => expect(await leftOn(server)).toEqual([]));
  }

  await survives(async (first) => {
    await finishedJobs(4);
    await first.kill();
    // The workers go on alone, and the new command has no folder to resume from.
    return { finished: await finishedJobs(16), command: newCommand() };
  });

  await survives(async (command) => {
    const finished = await finishedJobs(8);
    await server.kill();
    server = await newServer();
    await command.says(/Reached the queue at \S+ again/);
    return { finished, command };
  });

  await survives(async (command) => {
    await workers[1].says(/Trained constant/);
    const finished = await finishedJobs(8);
    await workers[1].kill();
    return { finished, command };
  });
});
