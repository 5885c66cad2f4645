// A build may come from anyone, so it runs in a process that can do nothing but answer.
import { Buffer } from "node:buffer";
import { fileURLToPath } from "node:url";
import type { Frame } from "../../engine/game/frame.ts";
import { ReplayError } from "../../net/record/error.ts";
import type { Examiner } from "../../net/record/examiner.ts";
import type { TickDescription } from "../../net/record/inspect.ts";
import type { Question } from "./sandboxed.ts";

/** The longest answer. Every word of the largest checkpoint, by name, is about half of it. */
const MAX_ANSWER_BYTES = 256 * 2 ** 20;
const NEWLINE = 10;

const FLAGS = [
  "--no-prompt",
  "--deny-import",
  "--no-remote",
  "--no-npm",
  "--no-config",
  "--no-lock",
];

/** An examiner in a process with no permissions. What it says is a stranger's word. */
export class Sandbox implements Examiner, AsyncDisposable {
  /** How long each answer may take. */
  timeoutSeconds: number;
  readonly #child: Deno.ChildProcess;
  readonly #input: WritableStreamDefaultWriter<Uint8Array>;
  readonly #output: ReadableStreamDefaultReader<Uint8Array>;

  constructor(timeoutSeconds: number) {
    const script = fileURLToPath(new URL("./sandboxed.ts", import.meta.url));
    // Deno lets any code keep things in localStorage and caches. Nothing can be made under a file.
    const nowhere = `${script}/nowhere`;
    this.timeoutSeconds = timeoutSeconds;
    this.#child = new Deno.Command(Deno.execPath(), {
      args: ["run", "--quiet", ...FLAGS, script],
      clearEnv: true,
      env: {
        ...{ DENO_DIR: nowhere, TMPDIR: nowhere, TMP: nowhere },
        ...{ DENO_NO_UPDATE_CHECK: "1", DENO_NO_PACKAGE_JSON: "1", NO_COLOR: "1" },
      },
      stdin: "piped",
      stdout: "piped",
      stderr: "null",
    }).spawn();
    this.#input = this.#child.stdin.getWriter();
    this.#output = this.#child.stdout.getReader();
  }

  /** Loads a build, and gives it a replay. It comes before any other call. */
  open(name: string, script: string, file: Uint8Array): Promise<void> {
    return this.#ask({
      method: "open",
      args: [name, script, Buffer.from(file).toString("base64")],
    });
  }

  async verify(fromTick: number): Promise<string | undefined> {
    const stack = await this.#ask({ method: "verify", args: [fromTick] });
    return typeof stack === "string" ? stack : undefined;
  }

  describe(tick: number, frame?: Frame, seat?: number): Promise<TickDescription> {
    return this.#ask({ method: "describe", args: [tick, frame, seat] });
  }

  words(tick: number): Promise<Record<string, number> | undefined> {
    return this.#ask({ method: "words", args: [tick] });
  }

  digests(...args: Parameters<Examiner["digests"]>): Promise<number[]> {
    return this.#ask({ method: "digests", args });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#kill();
    await Promise.allSettled([this.#input.close(), this.#output.cancel(), this.#child.status]);
  }

  async #ask<V>(question: Question): Promise<V> {
    let failure = "stopped without an answer";
    const timer = setTimeout(() => {
      failure = `gave no answer in ${this.timeoutSeconds} s. If it is only slow, raise --timeout`;
      this.#kill();
    }, this.timeoutSeconds * 1000);
    let answer: { value: V; error?: unknown };
    try {
      await this.#input.write(new TextEncoder().encode(`${JSON.stringify(question)}\n`));
      answer = Object(JSON.parse(await this.#readLine()));
    } catch (error) {
      if (error instanceof RangeError) failure = `gave an answer of over ${MAX_ANSWER_BYTES} bytes`;
      this.#kill();
      throw new ReplayError(`The replay's build ${failure}.`);
    } finally {
      clearTimeout(timer);
    }
    if (answer.error === undefined) return answer.value;
    throw new ReplayError(typeof answer.error === "string" ? answer.error : "Its build failed.");
  }

  async #readLine(): Promise<string> {
    const parts: Uint8Array[] = [];
    for (let length = 0; !parts.at(-1)?.includes(NEWLINE);) {
      const { value } = await this.#output.read();
      if (!value) break;
      if ((length += value.length) > MAX_ANSWER_BYTES) throw new RangeError();
      parts.push(value);
    }
    return Buffer.concat(parts).toString();
  }

  #kill(): void {
    try {
      this.#child.kill("SIGKILL");
    } catch {
      // It has ended already.
    }
  }
}
