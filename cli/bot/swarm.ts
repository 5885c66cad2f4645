import { setTimeout as delay } from "node:timers/promises";
import { clamp } from "../../net/client/clamp.ts";
import { Bot, type SwarmContext } from "./bot.ts";
import type { Plan } from "./plan.ts";
import { shareWorlds } from "./shared_worlds.ts";
import { Strain } from "./strain.ts";
import { countCause, Tally, type TallyData } from "./tally.ts";

/**
 * Deno serves about 128 socket operations in one turn of its loop. Turns that were long, or spent
 * on sending, would leave datagrams unread, and a moment's overload would become a collapse. What
 * is left waits for the timer: between turns of `setImmediate`, sockets are seldom polled.
 */
const SENDS_PER_TURN = 96;
const TURN_MS = 6;
/** A thread this far behind reads first, and sends with what is left of these operations. */
const SWAMPED_MS = 20, SWAMPED_OPERATIONS = 112, LEAST_SENDS = 16;
/** A crowd is woken less often and in larger batches, which costs less than the lag it adds. */
const BOTS_PER_BEAT_MS = 32;
const MAX_BEAT_MS = 3;
const PROGRESS_MS = 500;
/** At the end a bot that is not live gets a moment, and one that churn has sent away gets longer. */
const GRACE_MS = 2000;
const RETURN_MS = 12_000;
const GRACE_POLL_MS = 20;
/** Time for the goodbyes to leave, before the thread ends. */
const GOODBYE_MS = 100;

/** How often a thread with so many bots wakes. */
export function beatMsOf(bots: number): number {
  return Math.min(Math.ceil(bots / BOTS_PER_BEAT_MS), MAX_BEAT_MS);
}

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
  #timer: ReturnType<typeof setTimeout> | undefined;
  #progressAtMs = 0;
  #beatenMs = performance.now();
  #lagMs = 0;
  #lastVisited = 0;

  constructor(
    { game, cipher }: Pick<SwarmContext, "game" | "cipher">,
    { plan, thread, tokens }: Assignment,
    tell: (event: SwarmEvent) => void,
  ) {
    this.#tell = tell;
    this.#context = {
      ...{ game, cipher, plan, tally: new Tally(), startMs: performance.now(), isChurning: true },
      hasPlayed: false,
      reads: 0,
      hasUnread: false,
      strain: new Strain(),
      createRunner: shareWorlds(game, plan.bots / plan.threads),
      saveToken: (bot, token) => tell({ type: "token", bot, token }),
    };
    // Bots that join one after another fill a room, and on one thread they can share its world.
    const run = Math.min(game.maxPlayers, Math.floor(plan.bots / plan.threads));
    for (let i = 0; i < plan.bots; i++) {
      if (Math.floor(i / run) % plan.threads !== thread) continue;
      this.#bots.push(new Bot(this.#context, i, tokens[i]));
    }
    this.#awaitBeat(0);
  }

  async stop(): Promise<void> {
    this.#context.isChurning = false;
    const endMs = performance.now();
    const isAwaited = ({ failure, wakeAtMs, isResting }: Bot): boolean =>
      failure !== undefined && wakeAtMs < Infinity &&
      performance.now() < endMs + (isResting ? RETURN_MS : GRACE_MS);
    while (this.#bots.some(isAwaited)) await delay(GRACE_POLL_MS);
    clearTimeout(this.#timer);
    const tally = this.#count();
    for (const bot of this.#bots) bot.stop();
    await delay(GOODBYE_MS);
    this.#tell({ type: "stopped", tally });
  }

  #beat(): void {
    const nowMs = performance.now(), bots = this.#bots;
    const elapsedMs = nowMs - this.#beatenMs;
    const leftOver = clamp(SWAMPED_OPERATIONS - this.#context.reads, LEAST_SENDS, SENDS_PER_TURN);
    const maxSends = this.#lagMs > SWAMPED_MS ? leftOver : SENDS_PER_TURN;
    this.#context.hasUnread = maxSends === LEAST_SENDS;
    let sends = 0, lagMs = elapsedMs, atMs = nowMs;
    for (
      let seen = 0;
      seen < bots.length && sends < maxSends && atMs < nowMs + TURN_MS;
      seen++
    ) {
      this.#lastVisited = (this.#lastVisited + 1) % bots.length;
      const bot = bots[this.#lastVisited], { wakeAtMs } = bot;
      if (wakeAtMs > atMs) continue;
      lagMs = Math.max(lagMs, atMs - wakeAtMs);
      if (bot.update(atMs)) sends++;
      atMs = performance.now();
    }
    const isLeftOver = sends >= maxSends || atMs >= nowMs + TURN_MS;
    this.#awaitBeat(isLeftOver ? 1 : nowMs + beatMsOf(bots.length) - atMs);
    this.#beatenMs = nowMs;
    this.#lagMs = lagMs;
    this.#context.reads = 0;
    this.#context.strain.add(lagMs, elapsedMs);
    if (nowMs < this.#progressAtMs) return;
    this.#progressAtMs = nowMs + PROGRESS_MS;
    const isSpent = this.#bots.every((bot) => bot.wakeAtMs === Infinity);
    this.#tell({ type: "progress", tally: this.#count(), isSpent });
  }

  /** A steady beat, since a datagram can bring any bot's time forward. */
  #awaitBeat(delayMs: number): void {
    this.#timer = setTimeout(() => this.#beat(), Math.max(Math.round(delayMs), 1));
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
