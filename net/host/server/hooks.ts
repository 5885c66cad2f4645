import { oneLine } from "../errors.ts";
import type { Log, LogFields } from "../../lobby/log.ts";
import type { MatchResult } from "../../lobby/store.ts";
import { within } from "../../lobby/clock.ts";
import { systemClock } from "../system_clock.ts";
import type { DesyncReport, ServerHooks, ViolationReport } from "./options.ts";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 30_000;
/** Results that may wait for a failing hook. Past this, one that fails is not tried again. */
const MAX_WAITING_RESULTS = 10_000;
/** How long a stopping server waits for result hooks that are running. */
const STOP_MS = 5000;

/** Calls the operator's hooks, so that none can harm a match. */
export class Hooks {
  readonly #hooks: ServerHooks;
  readonly #log: Log;
  readonly #deliveries = new Set<Promise<boolean>>();
  /** Each ends one delivery's wait for its next try. */
  readonly #wakers = new Set<() => void>();
  #isStopping = false;

  constructor(hooks: ServerHooks, log: Log) {
    this.#hooks = hooks;
    this.#log = log;
  }

  /** Offers a result until the hook takes it. False if it never did. */
  result(result: MatchResult): Promise<boolean> {
    const delivery = this.#deliver(result).finally(() => this.#deliveries.delete(delivery));
    this.#deliveries.add(delivery);
    return delivery;
  }

  violation(report: ViolationReport): void {
    this.#call("onViolation", report.match, () => this.#hooks.onViolation?.(report));
  }

  desync(report: DesyncReport): void {
    const { match, room, seat, player, tick, differences } = report;
    const found = differences.map(({ field, left, right }) =>
      ` ${field} is ${left} there and ${right} here.`
    );
    const message = `Room ${room}: Seat ${seat} reports a desync on tick ${tick}.${found.join("")}`;
    const fields = { room, match, seat, player, tick, differences: JSON.stringify(differences) };
    this.#log({ level: "warn", event: "desync", message, fields });
    this.#call("onDesync", match, () => this.#hooks.onDesync?.(report));
  }

  /** Gives each waiting result one last try. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    for (const wake of this.#wakers) wake();
    await within(systemClock, STOP_MS, Promise.all(this.#deliveries));
  }

  async #deliver(result: MatchResult): Promise<boolean> {
    const { match } = result;
    for (let waitMs = FIRST_RETRY_MS;; waitMs = Math.min(2 * waitMs, LONGEST_RETRY_MS)) {
      if (await this.#call("onResult", match, () => this.#hooks.onResult?.(result))) return true;
      if (this.#isStopping || this.#deliveries.size > MAX_WAITING_RESULTS) break;
      const { promise, resolve } = Promise.withResolvers<void>();
      this.#wakers.add(resolve);
      await within(systemClock, waitMs, promise);
      this.#wakers.delete(resolve);
    }
    const message = `The result of ${match} was not delivered: ${JSON.stringify(result)}`;
    this.#log({ level: "error", event: "result-undelivered", message, fields: { match } });
    return false;
  }

  async #call(hook: keyof ServerHooks, match: string, call: () => unknown): Promise<boolean> {
    try {
      await call();
      return true;
    } catch (error) {
      const fields: LogFields = { hook, match, stack: (error as Error | undefined)?.stack };
      const message = `${hook} failed for ${match}: ${oneLine(error)}`;
      this.#log({ level: "error", event: "hook-failed", message, fields });
      return false;
    }
  }
}
