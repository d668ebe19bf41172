// Studies on a queue that works, and the refusals on the way to one.
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { compare, InputError, loadMethod, pretrain, search, syntheticLending } from "fprompt";
import { expect, test } from "vitest";
import { METHODS } from "../../src/methods/index.ts";
import { writeOwnMethod } from "../support/own-method.ts";
import { runProgram } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";
import { fprompt, freePort, leftOn, ROOT, startServer, startWorker, trainedBy, until } from "./support.ts";

const graph = syntheticLending({ nodes: 300 });
const quick = { epochs: 20, pretrainEpochs: 10, runs: 2, threads: 1 };
const QUICK = "compare --dataset synthetic --epochs 10 --runs 1 --threads 1";
const ENDLESS = `${QUICK} --epochs 1000000000 --patience 1000000000 --methods mlp,gnn`;

const expectEmpty = (server) => until(async () => expect(await leftOn(server)).toEqual([]));

test("local, threaded and queued studies give the same bits, and leave nothing on the server", async () => {
  const server = await startServer();
  const { queue } = server;
  const workers = await Promise.all([1, 2].map(() => startWorker(queue)));
  const pretrained = await pretrain(graph, { pretrainEpochs: 2 });
  const methods = [
    ...Object.keys(METHODS).map((method) => ({ method, pretrainEpochs: 10 })),
    { label: "transferred", method: "adapter", pretrained },
  ];
  const options = { epochs: 20, runs: 2, threads: 1, knownGroups: 100, methods };
  const local = await compare(graph, options);
  expect(await compare(graph, { ...options, jobs: 2 })).toEqual(local);
  expect(await compare(graph, { ...options, queue })).toEqual(local);
  await until(() => expect(trainedBy(...workers)).toHaveLength(2 * methods.length));

  const searching = { ...quick, method: "gpf", trials: 2 };
  expect(await search(graph, { ...searching, queue })).toEqual(await search(graph, searching));
  await expectEmpty(server);
});

test("a worker tunes on the backbone that another has pre-trained", async () => {
  const { queue, redis } = await startServer();
  const first = await startWorker(queue);
  const endless = { method: "mlp", epochs: 1e9, patience: 1e9 };
  const stop = new AbortController();
  const options = { ...quick, runs: 1, methods: ["adapter", endless, "gpf"], queue, signal: stop.signal };
  const study = compare(graph, options).catch((error) => error.name);
  await first.says(/Trained adapter/);
  const [key] = await until(async () => {
    const keys = await redis.keys("*:backbones");
    expect(keys).toHaveLength(1);
    return keys;
  });

  // A worker that pre-trained for itself would put its backbone on the server too.
  const monitor = await redis.monitor();
  const commands = [];
  monitor.on("monitor", (_, [command, target]) => target === key && commands.push(command.toLowerCase()));
  await (await startWorker(queue)).says(/Trained gpf/);
  await until(() => expect(commands).toContain("hmget"));
  expect(commands).not.toContain("hset");
  monitor.disconnect();
  stop.abort();
  expect(await study).toBe("AbortError");
});

test("Ctrl-C takes the data off the server and frees the worker; a kill leaves only keys that expire", async () => {
  const server = await startServer();
  await startWorker(server.queue);
  const underWay = () => until(async () => expect(await server.redis.keys("*:progress")).toHaveLength(1));
  const interrupted = fprompt(`${ENDLESS} --queue ${server.queue}`);
  await underWay();
  expect((await interrupted.kill("SIGINT")).status).toBe(130);
  await expectEmpty(server);

  const killed = fprompt(`${ENDLESS} --seed 1 --queue ${server.queue}`);
  await underWay();
  await killed.kill();
  const keys = await server.redis.keys("fprompt:study:*");
  expect(keys).toContainEqual(expect.stringMatching(/:data$/));
  for (const key of keys) expect(await server.redis.ttl(key), key).toBeGreaterThan(0);
});

test("a worker that is interrupted hands its job back at once", async () => {
  const server = await startServer();
  const worker = await startWorker(server.queue);
  fprompt(`${ENDLESS} --queue ${server.queue}`);
  await until(async () => expect(await server.redis.keys("*:progress")).toHaveLength(1));
  expect((await worker.kill("SIGINT")).status).toBe(0);
  expect(await server.redis.llen("fprompt:jobs:wait")).toBe(3);
});

test("a worker runs only the modules that it was started with, and a job's error stays what it was", async () => {
  const server = await startServer();
  const { queue } = server;
  const [path, other] = [writeOwnMethod(), writeOwnMethod()];
  writeFileSync(join(dirname(other), "rate.mjs"), "export const learningRate = 0.5;");
  const study = (module) => fprompt(`${QUICK} --methods ${module} --queue ${queue}`).ended;

  const bare = await startWorker(queue);
  expect((await study(path)).stderr).toMatch(
    /error: A worker has no method "mine"\. Start every worker with --method/,
  );
  await bare.kill("SIGINT");
  await startWorker(queue, `--method ${path}`);
  expect((await study(other)).stderr).toMatch(/error: A worker has other code for the method "mine"/);
  expect((await study(writeOwnMethod())).status).toBe(0);

  const diverging = compare(graph, { ...quick, methods: ["mlp"], learningRate: 1e30, queue });
  await expect(diverging).rejects.toThrow(InputError);
  await expect(diverging).rejects.toThrow(/diverged/);
  const object = { ...(await loadMethod(path)) };
  await expect(compare(graph, { methods: [object], queue })).rejects.toThrow(/A queue carries no code/);
  await expectEmpty(server);
});

test("a worker refuses a job from another version", async () => {
  const root = scratchFolder();
  cpSync(join(ROOT, "dist"), join(root, "dist"), { recursive: true });
  for (const name of ["node_modules", "build"]) symlinkSync(join(ROOT, name), join(root, name));
  const manifest = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  writeFileSync(join(root, "package.json"), JSON.stringify({ ...manifest, version: "99.0.0" }));
  // The bundle holds its own copy of the version.
  for (const name of readdirSync(join(root, "dist")).filter((file) => file.endsWith(".js"))) {
    const path = join(root, "dist", name);
    writeFileSync(
      path,
      readFileSync(path, "utf8").replace(`version: "${manifest.version}"`, 'version: "99.0.0"'),
    );
  }

  const server = await startServer();
  const worker = await startWorker(server.queue, "", { root });
  const study = () => compare(graph, { ...quick, methods: ["mlp"], queue: server.queue });
  await expect(study()).rejects.toThrow(`runs fprompt 99.0.0, and refused a job from "${manifest.version}"`);
  expect(trainedBy(worker)).toEqual([]);
  await worker.kill("SIGINT");
  await startWorker(server.queue);
  expect((await study()).methods.mlp.runs).toHaveLength(2);
});

test("an absent server, no worker, and a server that stays away each get a message", async () => {
  const absent = `redis://127.0.0.1:${await freePort()}`;
  for (const line of [`${QUICK} --methods mlp`, "worker"]) {
    const { status, stderr } = await fprompt(`${line} --queue ${absent}`).ended;
    expect(status).toBe(1);
    expect(stderr).toMatch(
      /error: Cannot use the queue at redis:\S+ connect ECONNREFUSED .* Start the server/,
    );
  }

  const server = await startServer();
  const waiting = (seconds) =>
    fprompt(`${QUICK} --methods mlp --queue ${server.queue} --queue-wait ${seconds}`);
  expect((await waiting(0.1).ended).stderr).toContain(
    `error: No worker is on the queue at ${server.queue}. Start one with fprompt worker --queue`,
  );
  await expectEmpty(server);

  await startWorker(server.queue);
  const left = fprompt(`${ENDLESS} --queue ${server.queue} --queue-wait 1`);
  await until(async () => expect(await server.redis.keys("*:progress")).toHaveLength(1));
  await server.kill();
  expect((await left.ended).stderr).toMatch(/expires within an hour.*error: Lost the queue at \S+ for 1 s/s);
});

test("rediss:// checks the certificate, and the password is never printed or saved", async () => {
  const [folder, out] = [scratchFolder(), scratchFolder()];
  const [key, certificate] = ["key.pem", "certificate.pem"].map((name) => join(folder, name));
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test";
  const names = "-addext subjectAltName=IP:127.0.0.1";
  runProgram("openssl", `${request} ${names} -keyout ${key} -out ${certificate}`.split(" "));
  const port = await freePort();
  const password = "open-sesame";
  const flags = `--tls-port ${port} --tls-cert-file ${certificate} --tls-key-file ${key} --tls-auth-clients no`;
  await startServer({ port: 0, password, flags: flags.split(" ") });

  const queue = `rediss://127.0.0.1:${port}`;
  const env = { FPROMPT_QUEUE_PASSWORD: password, NODE_EXTRA_CA_CERTS: certificate };
  const worker = await startWorker(queue, "", { env });
  const refused = (address, changes) =>
    fprompt(`worker --queue ${address}`, { env: { ...env, ...changes } }).ended;
  const outputs = await Promise.all([
    fprompt(`${QUICK} --methods mlp --queue ${queue} --json --out ${out}`, { env }).ended,
    refused(queue, { NODE_EXTRA_CA_CERTS: undefined }),
    refused(queue, { FPROMPT_QUEUE_PASSWORD: `${password}-not` }),
    refused(queue, { FPROMPT_QUEUE_PASSWORD: undefined }),
    refused(`rediss://:${password}@127.0.0.1:${port}`, {}),
  ]);
  expect(outputs.map(({ status }) => status)).toEqual([0, 1, 1, 1, 1]);
  expect(outputs.slice(1).map(({ stderr }) => stderr)).toEqual([
    expect.stringMatching(/certificate.*NODE_EXTRA_CA_CERTS/),
    expect.stringMatching(/WRONGPASS.*Set FPROMPT_QUEUE_PASSWORD/),
    expect.stringMatching(/NOAUTH.*Set FPROMPT_QUEUE_PASSWORD/),
    expect.stringMatching(/--queue takes no password/),
  ]);
  const saved = readdirSync(out, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"));
  expect(JSON.stringify([outputs, worker.stderr, saved])).not.toContain(password);
});
