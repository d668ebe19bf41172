// The connection to a queue's server, and its failures in words that never hold the password.
import { Redis } from "ioredis";
import { InputError } from "../../../errors.ts";
import { PASSWORD_VARIABLE, parseQueueAddress } from "../options.ts";

const RETRY_MS = 250;
const CONNECT_MS = 10_000;
/** A server that owes an answer for this long is taken to be gone. */
const SILENCE_MS = 60_000;

export const QUEUE_NAME = "jobs";
export const KEY_PREFIX = "fprompt";

export interface Server {
  readonly redis: Redis;
  /** "the queue at redis://host:6379" */
  readonly name: string;
}

function remedyFor({ message, code = "" }: NodeJS.ErrnoException): string {
  if (/NOAUTH|WRONGPASS|AUTH/.test(message)) return `Set ${PASSWORD_VARIABLE} to the server's password.`;
  if (/CERT|SIGNATURE/.test(code))
    return "The certificate must name this host. For an authority of your own, set NODE_EXTRA_CA_CERTS to its file.";
  return "Start the server, or check the address: rediss:// is for a server with TLS, and redis:// for one without.";
}

/** The client's own error is left behind, because it lists the arguments of the command that failed. */
function refusal(name: string, error: NodeJS.ErrnoException): InputError {
  const password = process.env[PASSWORD_VARIABLE];
  const cause = (error.message || error.code || "no answer").trim().replace(/\.$/, "");
  const shown = password ? cause.replaceAll(password, "…") : cause;
  return new InputError(`Cannot use ${name}: ${shown}. ${remedyFor(error)}`);
}

/** The first attempt must succeed. After that, a lost connection is tried again and commands wait for it. */
export async function connect(address: string, onNotice?: (text: string) => void): Promise<Server> {
  const url = parseQueueAddress(address);
  const name = `the queue at ${url.protocol}//${url.host}`;
  const redis = new Redis({
    host: url.hostname.replace(/^\[|\]$/g, ""),
    port: Number(url.port || 6379),
    db: Number(url.pathname.slice(1)),
    username: decodeURIComponent(url.username) || undefined,
    password: process.env[PASSWORD_VARIABLE] || undefined,
    tls: url.protocol === "rediss:" ? {} : undefined,
    maxRetriesPerRequest: null,
    socketTimeout: SILENCE_MS,
    disconnectTimeout: 0,
    retryStrategy: () => RETRY_MS,
  });
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      // The listener for errors stays: later ones only mean another try.
      redis.once("ready", resolve).on("error", reject);
      timer = setTimeout(reject, CONNECT_MS, new Error("no answer"));
    });
  } catch (error) {
    redis.disconnect();
    throw refusal(name, error as Error);
  } finally {
    clearTimeout(timer);
  }

  const noteLoss = () => {
    onNotice?.(`Lost ${name}. Waiting for it to come back.`);
    redis.once("ready", () => {
      onNotice?.(`Reached ${name} again.`);
      redis.once("reconnecting", noteLoss);
    });
  };
  redis.once("reconnecting", noteLoss);
  return { redis, name };
}

/** A command to a server that is away waits for ever, so each wait has a way out. */
export function unlessAborted<Value>(promise: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const stop = () => reject(signal.reason);
    if (signal.aborted) stop();
    signal.addEventListener("abort", stop);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", stop));
  });
}
