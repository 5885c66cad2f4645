// Real processes for end-to-end tests. Hold each with `await using`, so that none outlives its test.
import { fileURLToPath } from "node:url";
import type { RoomSummary } from "../../net/lobby/shard/messages.ts";

/** The checkout's folder, with a final separator. */
export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
/** Generous, because other test files share the machine. A test that passes never waits it out. */
const DEADLINE_MS = 60_000;

export interface SpawnOptions {
  /** Added to the environment, from which every TICKWIRE_ variable has been taken. */
  env?: Record<string, string>;
  cwd?: string;
}

type Arguments = readonly (string | number)[];

/** Asks `probe` again and again, and gives its first truthy answer. An error counts as a no. */
export async function until<T>(
  what: string,
  probe: () => T | Promise<T>,
  deadlineMs = DEADLINE_MS,
): Promise<NonNullable<Exclude<T, false>>> {
  let cause;
  for (const endMs = performance.now() + deadlineMs; performance.now() < endMs;) {
    try {
      const value = await probe();
      if (value) return value as NonNullable<Exclude<T, false>>;
    } catch (error) {
      cause = error;
    }
    await new Promise((go) => setTimeout(go, 25));
  }
  throw new Error(`Waited ${deadlineMs / 1000} s for ${what}.`, { cause });
}

/**
 * A port that is free in TCP and UDP, for a server that must come back on it. It lies below those
 * that the system hands out, and is a multiple of 32, since a server uses the next ones too.
 */
export function freePort(): number {
  for (;;) {
    const at = { hostname: "127.0.0.1", port: 10_240 + 32 * Math.floor(Math.random() * 680) };
    try {
      Deno.listen(at).close();
      Deno.listenDatagram({ ...at, transport: "udp" }).close();
      return at.port;
    } catch (error) {
      if (!(error instanceof Deno.errors.AddrInUse)) throw error;
    }
  }
}

/** A running program, and all that it has printed. */
export class Process implements AsyncDisposable {
  stdout = "";
  stderr = "";
  /** Its exit status, once it has ended and all its output has been read. */
  code: number | undefined;
  readonly exited: Promise<number>;
  readonly #child: Deno.ChildProcess;

  constructor(program: string, args: Arguments, { env, cwd = ROOT }: SpawnOptions = {}) {
    const inherited = Object.entries(Deno.env.toObject())
      .filter(([name]) => !name.startsWith("TICKWIRE_"));
    this.#child = new Deno.Command(program, {
      ...{ args: args.map(String), cwd, stdin: "null", stdout: "piped", stderr: "piped" },
      clearEnv: true,
      env: { ...Object.fromEntries(inherited), NO_COLOR: "1", ...env },
    }).spawn();
    this.exited = Promise.all([this.#child.status, this.#read("stdout"), this.#read("stderr")])
      .then(([{ code }]) => this.code = code);
  }

  get pid(): number {
    return this.#child.pid;
  }

  signal(signal: Deno.Signal): void {
    try {
      this.#child.kill(signal);
    } catch {
      // It has ended already.
    }
  }

  /** Sends a signal, and gives the exit status. */
  stop(signal: Deno.Signal = "SIGTERM"): Promise<number> {
    this.signal(signal);
    return this.exited;
  }

  /** As {@linkcode until}, but fails at once if the process ends, and shows what it printed. */
  async until<T>(what: string, probe: () => T): Promise<NonNullable<Exclude<T, false>>> {
    await until(what, () => this.code !== undefined || probe()).catch(() => {});
    const value = probe();
    if (value) return value as NonNullable<Exclude<T, false>>;
    const state = this.code === undefined ? "timed out" : `it ended with status ${this.code}`;
    throw new Error(`Waited for ${what}, but ${state}:\n${this.stdout}${this.stderr}`);
  }

  /** The first match of `pattern` in what it prints. */
  printed(pattern: RegExp): Promise<RegExpExecArray> {
    return this.until(String(pattern), () => pattern.exec(this.stdout + this.stderr));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.stop("SIGKILL");
  }

  async #read(stream: "stdout" | "stderr"): Promise<void> {
    for await (const text of this.#child[stream].pipeThrough(new TextDecoderStream())) {
      this[stream] += text;
    }
  }
}

/**
 * The arguments of a task in deno.json that is one `deno run`, so that a test has the permissions
 * that a user has. `deno task` itself would put a parent between the test and the process.
 */
function argumentsOf(task: string): string[] {
  const entry = JSON.parse(Deno.readTextFileSync(`${ROOT}deno.json`)).tasks[task];
  return (entry.command ?? entry).split(" ").slice(1).toSpliced(1, 0, "--quiet");
}

/** Starts a task, such as `bot`, `relay` or `replay`. */
export function spawnTask(task: string, args: Arguments = [], options?: SpawnOptions): Process {
  return new Process(Deno.execPath(), [...argumentsOf(task), ...args], options);
}

/** Runs a task to its end. One that outlasts two deadlines is killed. */
export async function runTask(
  task: string,
  args: Arguments = [],
  options?: SpawnOptions,
): Promise<Process> {
  const process = spawnTask(task, args, options);
  const timer = setTimeout(() => process.signal("SIGKILL"), 2 * DEADLINE_MS);
  await process.exited;
  clearTimeout(timer);
  return process;
}

/** A line of a server's JSON log. */
export interface Logged {
  level: string;
  event: string;
  message: string;
  [field: string]: unknown;
}

/** A server's process, which logs in JSON. */
export class ServerProcess extends Process {
  port = 0;
  /** The bearer token for `/rooms` and `/metrics`, where the server has a secret. */
  token: string | undefined;

  /** For a bot's `--server`. */
  get address(): string {
    return `127.0.0.1:${this.port}`;
  }

  get url(): string {
    return `http://${this.address}`;
  }

  get log(): Logged[] {
    return this.stdout.split("\n").slice(0, -1).filter((line) => line.startsWith("{"))
      .map((line) => JSON.parse(line));
  }

  /** Waits for the `count`th line of an event, and gives it. */
  logged(event: string, count = 1): Promise<Logged> {
    return this.until(event, () => this.log.filter((line) => line.event === event)[count - 1]);
  }

  rooms(): ReturnType<typeof readRooms> {
    return readRooms(this.url, this.token);
  }

  metrics(): ReturnType<typeof readMetrics> {
    return readMetrics(this.url, this.token);
  }
}

/** Starts a server, on any free port unless `args` name one, and waits until it takes joins. */
export async function spawnServer(
  args: Arguments = [],
  options?: SpawnOptions & { task?: "server" | "dev" },
): Promise<ServerProcess> {
  const all = [...argumentsOf(options?.task ?? "server"), "--port", 0, "--log", "json", ...args];
  const server = new ServerProcess(Deno.execPath(), all, options);
  try {
    server.token = options?.env?.TICKWIRE_SECRET;
    server.port = (await server.logged("listening")).port as number;
    return server;
  } catch (error) {
    await server.stop("SIGKILL");
    throw error;
  }
}

/** What `/rooms` says. */
export async function readRooms(url: string, token?: string): Promise<RoomSummary[]> {
  return JSON.parse(await inspect(`${url}/rooms`, token));
}

/** What `/metrics` says, by name and labels: `tickwire_joins_total{outcome="granted"}`. */
export async function readMetrics(url: string, token?: string): Promise<Record<string, number>> {
  const samples = (await inspect(`${url}/metrics`, token)).matchAll(/^([^#\s]\S*) (\S+)$/gm);
  return Object.fromEntries(Array.from(samples, ([, name, value]) => [name, Number(value)]));
}

async function inspect(url: string, token: string | undefined): Promise<string> {
  const response = await fetch(url, { headers: token ? { authorization: `Bearer ${token}` } : {} });
  const text = await response.text();
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${text}`);
  return text;
}
