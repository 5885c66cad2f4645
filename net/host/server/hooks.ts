import { oneLine } from "../errors.ts";
import type { HookReport } from "../../lobby/lobby.ts";
import type { Log, LogFields } from "../../lobby/log.ts";
import type { MatchResult } from "../../lobby/store.ts";
import { type Clock, within } from "../../lobby/clock.ts";
import { systemClock } from "../system_clock.ts";
import type { DesyncReport, ServerHooks, ViolationReport } from "./options.ts";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 30_000;
/** A call that has not settled by then counts as failed, though it may yet succeed. */
export const CALL_TIMEOUT_MS = 30_000;
/** Reports that may wait for one hook. Past this a result gets one try, and any other none. */
export const MAX_WAITING = 10_000;
/** How long a stopping server waits for result hooks that are running. */
const STOP_MS = 5000;

type Hook = keyof ServerHooks;

/** Calls the operator's hooks, so that none can harm a match. */
export class Hooks {
  readonly #hooks: ServerHooks;
  readonly #log: Log;
  readonly #clock: Clock;
  readonly #counts = { waiting: noCounts(), failed: noCounts(), dropped: noCounts() };
  readonly #deliveries = new Set<Promise<boolean>>();
  /** Each ends one delivery's wait for its next try. */
  readonly #wakers = new Set<() => void>();
  /** Each ends the wait for one call. */
  readonly #timeouts = new Set<() => void>();
  #isStopping = false;
  #isStopped = false;

  constructor(hooks: ServerHooks, log: Log, clock = systemClock) {
    this.#hooks = hooks;
    this.#log = log;
    this.#clock = clock;
  }

  report(): HookReport {
    return this.#counts;
  }

  /** Offers a result until the hook takes it. False if it never did. */
  result(result: MatchResult): Promise<boolean> {
    const delivery = this.#deliver(result).finally(() => this.#deliveries.delete(delivery));
    this.#deliveries.add(delivery);
    return delivery;
  }

  violation(report: ViolationReport): void {
    this.#notify("onViolation", report.match, () => this.#hooks.onViolation?.(report));
  }

  desync(report: DesyncReport): void {
    const { match, room, seat, player, tick, differences } = report;
    const found = differences.map(({ field, left, right }) =>
      ` ${field} is ${left} there and ${right} here.`
    );
    const message = `Room ${room}: Seat ${seat} reports a desync on tick ${tick}.${found.join("")}`;
    const fields = { room, match, seat, player, tick, differences: JSON.stringify(differences) };
    this.#log({ level: "warn", event: "desync", message, fields });
    this.#notify("onDesync", match, () => this.#hooks.onDesync?.(report));
  }

  /** Gives each waiting result one last try. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    for (const wake of this.#wakers) wake();
    await within(this.#clock, STOP_MS, Promise.all(this.#deliveries));
    this.#isStopped = true;
    for (const timeOut of this.#timeouts) timeOut();
    await Promise.all(this.#deliveries);
  }

  async #deliver(result: MatchResult): Promise<boolean> {
    const { match } = result, { waiting, dropped } = this.#counts, json = JSON.stringify(result);
    let isTaken = false, wake = (): void => {};
    // A call that was given up for lost may yet succeed, and then ends whatever wait came after it.
    const call = (): Promise<void> =>
      new Promise((resolve, reject) => {
        wake = resolve;
        Promise.resolve(this.#hooks.onResult?.(structuredClone(result))).then(() => {
          isTaken = true;
          wake();
        }, reject);
      });
    // One too many still gets a try, so that a backend which is well again is not kept waiting.
    const mayWait = ++waiting.onResult <= MAX_WAITING;
    for (let waitMs = FIRST_RETRY_MS; !isTaken; waitMs = Math.min(2 * waitMs, LONGEST_RETRY_MS)) {
      // If the process is killed before the next try, the log may have the only copy.
      const fields = waitMs === FIRST_RETRY_MS ? { match, result: json } : { match };
      await this.#call("onResult", fields, call);
      if (isTaken || this.#isStopping || !mayWait) break;
      await within(this.#clock, waitMs, new Promise<void>((it) => this.#wakers.add(wake = it)));
      this.#wakers.delete(wake);
    }
    waiting.onResult--;
    if (isTaken) return true;
    dropped.onResult++;
    const message = `The result of ${match} was not delivered: ${json}`;
    this.#log({ level: "error", event: "result-undelivered", message, fields: { match } });
    return false;
  }

  async #notify(hook: Hook, match: string, call: () => unknown): Promise<void> {
    const { waiting, dropped } = this.#counts;
    if (waiting[hook] >= MAX_WAITING) return void dropped[hook]++;
    waiting[hook]++;
    await this.#call(hook, { match }, call);
    waiting[hook]--;
  }

  async #call(hook: Hook, facts: LogFields, call: () => unknown): Promise<void> {
    const { promise: late, reject } = Promise.withResolvers<never>();
    const timeOut = (): void => reject("it has not answered in time");
    const cancel = this.#clock.after(this.#isStopped ? STOP_MS : CALL_TIMEOUT_MS, timeOut);
    this.#timeouts.add(timeOut);
    try {
      await Promise.race([call(), late]);
    } catch (error) {
      this.#counts.failed[hook]++;
      const fields = { hook, ...facts, stack: stackOf(error) };
      const message = `${hook} failed for ${facts.match}: ${oneLine(error)}`;
      this.#log({ level: "error", event: "hook-failed", message, fields });
    }
    cancel();
    this.#timeouts.delete(timeOut);
  }
}

function stackOf(error: unknown): string | undefined {
  try {
    const { stack } = error as Error;
    return typeof stack === "string" ? stack : undefined;
  } catch {
    return undefined;
  }
}

function noCounts(): Record<Hook, number> {
  return { onResult: 0, onViolation: 0, onDesync: 0 };
}
