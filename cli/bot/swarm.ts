import { setImmediate } from "node:timers";
import { setTimeout as delay } from "node:timers/promises";
import type { Rules } from "../../engine/game/rules.ts";
import { Bot, type SwarmContext } from "./bot.ts";
import type { Plan } from "./plan.ts";
import { shareWorlds } from "./shared_worlds.ts";
import { Strain } from "./strain.ts";
import { countCause, Tally, type TallyData } from "./tally.ts";

/**
 * Deno serves only so many socket operations in one turn of its loop. Bots that spent them all on
 * sending would never read, and a moment's overload would become a collapse.
 */
const UPDATES_PER_TURN = 100;
/** A crowd is woken less often and in larger batches, which costs less than the lag it adds. */
const BOTS_PER_BEAT_MS = 32;
const MAX_BEAT_MS = 4;
const PROGRESS_MS = 500;
/** At the end a bot that is not live gets a moment, and one that churn has sent away gets longer. */
const GRACE_MS = 2000;
const RETURN_MS = 12_000;
const GRACE_POLL_MS = 20;
/** Time for the goodbyes to leave, before the thread ends. */
const GOODBYE_MS = 100;

/** What one thread of a run is given. */
export interface Assignment {
  readonly plan: Plan;
  /** Which of the plan's threads it is. */
  readonly thread: number;
  /** The resume tokens of all bots. */
  readonly tokens: readonly (string | undefined)[];
}

/** What a swarm tells the main thread. `isSpent` says that none of its bots will play again. */
export type SwarmEvent =
  | { readonly type: "token"; readonly bot: number; readonly token: string | undefined }
  | { readonly type: "progress"; readonly tally: TallyData; readonly isSpent: boolean }
  | { readonly type: "stopped"; readonly tally: TallyData };

/** One thread's bots, woken by one timer. */
export class Swarm {
  readonly #context: SwarmContext;
  readonly #bots: Bot[] = [];
  readonly #tell: (event: SwarmEvent) => void;
  #timer: ReturnType<typeof setTimeout>;
  #progressAtMs = 0;
  #beatenMs = performance.now();
  #lastVisited = 0;
  #hasMore = false;

  constructor(
    game: Rules,
    { plan, thread, tokens }: Assignment,
    tell: (event: SwarmEvent) => void,
  ) {
    this.#tell = tell;
    this.#context = {
      ...{ game, plan, tally: new Tally(), startMs: performance.now(), isChurning: true },
      strain: new Strain(),
      createRunner: shareWorlds(game),
      saveToken: (bot, token) => tell({ type: "token", bot, token }),
    };
    // Bots that join one after another fill a room, and on one thread they can share its world.
    const run = Math.min(game.maxPlayers, Math.floor(plan.bots / plan.threads));
    for (let i = 0; i < plan.bots; i++) {
      if (Math.floor(i / run) % plan.threads !== thread) continue;
      this.#bots.push(new Bot(this.#context, i, tokens[i]));
    }
    // A steady beat, since a datagram can bring any bot's time forward.
    const beatMs = Math.min(Math.ceil(this.#bots.length / BOTS_PER_BEAT_MS), MAX_BEAT_MS);
    this.#timer = setInterval(() => this.#beat(), beatMs);
  }

  async stop(): Promise<void> {
    this.#context.isChurning = false;
    const endMs = performance.now();
    const isAwaited = ({ failure, wakeAtMs, isResting }: Bot): boolean =>
      failure !== undefined && wakeAtMs < Infinity &&
      performance.now() < endMs + (isResting ? RETURN_MS : GRACE_MS);
    while (this.#bots.some(isAwaited)) await delay(GRACE_POLL_MS);
    clearInterval(this.#timer);
    const tally = this.#count();
    for (const bot of this.#bots) bot.stop();
    await delay(GOODBYE_MS);
    this.#tell({ type: "stopped", tally });
  }

  #beat(): void {
    const nowMs = performance.now(), bots = this.#bots;
    const elapsedMs = nowMs - this.#beatenMs;
    let updates = 0, lagMs = elapsedMs;
    for (let seen = 0; seen < bots.length && updates < UPDATES_PER_TURN; seen++) {
      this.#lastVisited = (this.#lastVisited + 1) % bots.length;
      const bot = bots[this.#lastVisited];
      if (bot.wakeAtMs > nowMs) continue;
      lagMs = Math.max(lagMs, nowMs - bot.wakeAtMs);
      bot.update(performance.now());
      updates++;
    }
    this.#beatenMs = nowMs;
    this.#context.strain.add(lagMs, elapsedMs);
    if (updates === UPDATES_PER_TURN && !this.#hasMore) {
      this.#hasMore = true;
      setImmediate(() => {
        this.#hasMore = false;
        this.#beat();
      });
    }
    if (nowMs < this.#progressAtMs) return;
    this.#progressAtMs = nowMs + PROGRESS_MS;
    const isSpent = this.#bots.every((bot) => bot.wakeAtMs === Infinity);
    this.#tell({ type: "progress", tally: this.#count(), isSpent });
  }

  #count(): Tally {
    const tally = new Tally().merge(this.#context.tally);
    for (const { ledger, failure, hasPlayed } of this.#bots) {
      tally.addRun(ledger.run);
      if (hasPlayed) tally.joined++;
      if (failure) countCause(tally.failures, this.#context.strain.blame(failure));
      else tally.connected++;
    }
    return tally;
  }
}
