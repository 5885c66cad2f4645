import type { JoinRefusal } from "../../protocol/join.ts";
import type { Clock } from "../clock.ts";
import { endingOf, SPENT_MS } from "../endings.ts";
import { isServerMade } from "../match_id.ts";
import type { Mirror } from "./mirror.ts";
import type { Epitaph, Registry } from "./registry.ts";
import { CUT_OFF, type RegistryClient } from "./registry_client.ts";

/** How long the outcome of a match that no admission named is kept for those who were away. */
const OUTCOME_MS = 15 * 60_000;
/** What a server keeps for a registry that forgets. The oldest goes first. */
const MAX_KEPT = 4096;
/** Epitaphs in one call. Redis serves no one else during a script. */
const PER_CALL = 64;

/** Tells the fleet how this server's matches ended, and asks how the others' did. */
export class Epitaphs {
  readonly #client: RegistryClient;
  readonly #clock: Clock;
  readonly #kept = new Map<string, { readonly text: string; readonly untilMs: number }>();
  /** Those that the registry has not taken in its present era. */
  #unsent = new Set<string>();
  #era: string | undefined;

  constructor(client: RegistryClient, clock: Clock) {
    this.#client = client;
    this.#clock = clock;
  }

  /** Takes a match whose end is stored. */
  add({ match, outcome: whole, hasBegun }: Mirror): void {
    const { outcome } = endingOf(whole), isNamed = !isServerMade(match), kept = this.#kept;
    if (!outcome && !(isNamed && hasBegun)) return;
    const untilMs = this.#clock.now() + (isNamed ? SPENT_MS : OUTCOME_MS);
    kept.set(match, { text: outcome ? JSON.stringify(outcome) : "", untilMs });
    this.#unsent.add(match);
    for (const oldest of kept.keys().take(Math.max(kept.size - MAX_KEPT, 0))) {
      kept.delete(oldest);
      this.#unsent.delete(oldest);
    }
    this.#client.tell((registry, me) => this.send(registry, me));
  }

  /** Follows each beat. A registry in a new era may have lost them all. */
  keepUp(era: string): void {
    if (era !== this.#era) this.#unsent = new Set(this.#kept.keys());
    this.#era = era;
    if (this.#unsent.size > 0) this.#client.tell((registry, me) => this.send(registry, me));
  }

  /** Resolves once the registry has all that it lacked, and rejects as the registry does. */
  async send(registry: Registry, me: string): Promise<void> {
    const unsent = this.#unsent, due: Epitaph[] = [], nowMs = this.#clock.now();
    for (const match of unsent) {
      const { text, untilMs } = this.#kept.get(match)!, keepMs = Math.ceil(untilMs - nowMs);
      if (keepMs > 0) due.push({ match, text, keepMs });
      else unsent.delete(match);
    }
    while (due.length > 0) {
      const batch = due.splice(0, PER_CALL);
      await registry.inscribe(me, batch);
      for (const { match } of batch) unsent.delete(match);
    }
  }

  async recall(match: string): Promise<JoinRefusal | undefined> {
    const answer = await this.#client.ask(async (registry) => [await registry.epitaphOf(match)]);
    if (!answer) return CUT_OFF;
    const [text] = answer;
    return text === undefined ? undefined : endingOf(text ? JSON.parse(text) : undefined);
  }
}
