// Starts the servers, workers and commands of a test, and ends them with it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { Redis } from "ioredis";
import { expect, onTestFinished, vi } from "vitest";
import { scratchFolder } from "../support/scratch.ts";

export const ROOT = join(import.meta.dirname, "..", "..");
export const VALKEY = process.env.VALKEY_SERVER ?? "valkey-server";

export const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 10 });

/** `within` holds the words that put a program in a network namespace. */
export function start(words, { within = [], env = {} } = {}) {
  const [program, ...rest] = [...within, ...words];
  const child = spawn(program, rest, { env: { ...process.env, ...env }, cwd: scratchFolder() });
  const started = {
    pid: child.pid,
    stdout: "",
    stderr: "",
    ended: once(child, "close").then(([status]) => ({
      status,
      stdout: started.stdout,
      stderr: started.stderr,
    })),
    kill(signal = "SIGKILL") {
      child.kill(signal);
      return started.ended;
    },
    async says(pattern) {
      await until(() => expect(started.stdout + started.stderr).toMatch(pattern));
      return started;
    },
  };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].on("data", (text) => {
      started[stream] += text;
    });
  }
  onTestFinished(() => started.kill());
  return started;
}

export function fprompt(line, { root = ROOT, ...options } = {}) {
  return start([process.execPath, join(root, "dist", "cli", "main.js"), ...line.split(" ")], options);
}

export const startWorker = (queue, flags = "", options = {}) =>
  fprompt(`worker --queue ${queue} --threads 1 ${flags}`.trim(), options).says(/Waiting for jobs/);

export async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

/** Keeps nothing on disk, as the docs advise. `redis` looks in through a socket file, from any namespace. */
export async function startServer({ port, flags = [], password, ...options } = {}) {
  port ??= await freePort();
  const socket = join(scratchFolder(), "socket");
  const words = [VALKEY, "--port", port, "--bind", "127.0.0.1", "--unixsocket", socket, "--save", ""];
  const secret = password ? ["--requirepass", password] : [];
  const server = await start([...words, ...secret, ...flags], options).says(
    /Ready to accept connections unix/,
  );
  const redis = new Redis({ path: socket, password, retryStrategy: () => null }).on("error", () => {});
  onTestFinished(() => redis.disconnect());
  return { kill: server.kill, port, redis, queue: `redis://127.0.0.1:${port}` };
}

/** All but the queue's own counters and the marks of studies that have ended. */
export async function leftOn({ redis }) {
  const bookkeeping = /^fprompt:(jobs:(id|meta|events|marker|stalled|stalled-check)|study:\w+:ended)$/;
  return (await redis.keys("*")).filter((key) => !bookkeeping.test(key));
}

/** The places of the jobs whose answers are on the server. */
export async function answeredOn({ redis }) {
  const [key] = await redis.keys("fprompt:study:*:results");
  return key ? (await redis.hkeys(key)).map(Number) : [];
}

/** Each training that these workers have finished, as "method seed". */
export const trainedBy = (...workers) =>
  workers.flatMap(({ stderr }) =>
    [...stderr.matchAll(/^Trained (\S+) with seed (\d+)/gm)].map(([, method, seed]) => `${method} ${seed}`),
  );
