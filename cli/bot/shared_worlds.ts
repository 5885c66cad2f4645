// Lockstep bots in one room would all compute the same world. A crowded thread computes it once.
// Each still gets its own State and frames, and checks every hash that the server sends it.
import type { Game } from "../../engine/game/contract.ts";
import type { FrameData } from "../../engine/game/frame.ts";
import { Match } from "../../engine/game/match.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { OwnRunner, type Runner } from "../../net/client/runner.ts";
import { MalformedError, NO_BYTES } from "../../net/protocol/bits.ts";
import { FRAME_HISTORY_MS } from "../../net/protocol/limits.ts";
import { TickRing } from "../../net/protocol/tick_ring.ts";
import type { Ticket } from "../../net/protocol/ticket.ts";

/** A thread can afford a world for each of this many bots, and those find more than shared ones. */
const MAX_UNSHARED_BOTS = 32;
/**
 * A bot steps its own world for this long after a State. What a game keeps outside its world is
 * missing from a State, and shows only in the ticks that follow.
 */
const TRIAL_MS = 1000;

/** What a bot that comes later needs of a tick. */
interface Step {
  bytes: Uint8Array;
  hash: number;
  /** A bit for each seat whose input was missed. */
  missed: number;
}

const blankStep = (): Step => ({ bytes: NO_BYTES, hash: 0, missed: 0 });

/** A world that began as a State, and the recent ticks that it has taken. */
class Trail {
  readonly runner: OwnRunner;
  readonly firstTick: number;
  readonly steps: TickRing<Step>;
  tick: number;
  /** What the game threw on the next tick, which has spoiled the world. */
  #fault: { readonly error: unknown } | undefined;

  constructor(match: Match, state: Simulation) {
    this.runner = new OwnRunner(match);
    this.runner.replace(state);
    this.steps = new TickRing(FRAME_HISTORY_MS / match.tickMs);
    this.firstTick = this.tick = state.tick;
    this.#note(NO_BYTES);
  }

  get isSpoiled(): boolean {
    return this.#fault !== undefined;
  }

  advance(bytes: Uint8Array): void {
    if (this.#fault) throw this.#fault.error;
    try {
      this.runner.advance(this.tick + 1, bytes);
    } catch (error) {
      this.#fault = { error };
      throw error;
    }
    this.tick++;
    this.#note(bytes);
  }

  #note(bytes: Uint8Array): void {
    const step = this.steps.recycle(this.tick, blankStep), { missed } = this.runner.frame;
    step.bytes = bytes;
    step.hash = this.runner.hash();
    step.missed = 0;
    for (let seat = 0; seat < missed.length; seat++) step.missed |= missed[seat] << seat;
  }
}

/** What the bots in one epoch of one match have in common. */
interface Common {
  readonly match: Match;
  /** The trail that they all make for. */
  trail?: Trail;
}

/** One bot's runner. It starts a trail at each State, and after a trial joins the common one. */
class Follower implements Runner {
  readonly match: Match;
  readonly isShared = true;
  readonly #common: Common;
  #trail: Trail;

  constructor(common: Common) {
    this.match = common.match;
    this.#common = common;
    // Any world will do until a State has come.
    this.#trail = common.trail ?? new Trail(common.match, common.match.start);
  }

  get world(): Simulation {
    return this.#trail.runner.world;
  }

  get frame(): FrameData {
    return this.#trail.runner.frame;
  }

  advance(tick: number, bytes: Uint8Array): boolean {
    const isTried = (tick - this.#trail.firstTick) * this.match.tickMs > TRIAL_MS;
    if (isTried && this.#trail !== this.#common.trail) this.#converge(tick - 1);
    const trail = this.#trail;
    if (trail.tick < tick) trail.advance(bytes);
    const taken = trail.steps.get(tick)?.bytes;
    if (taken && !isSame(taken, bytes)) throw new MalformedError("Another bot got another frame.");
    return taken !== undefined;
  }

  hash(tick: number): number {
    return this.#trail.steps.get(tick)!.hash;
  }

  missedTicks(tick: number, seat: number): number {
    const { runner, steps, tick: newest } = this.#trail;
    return tick === newest ? runner.missedTicks(tick, seat) : steps.get(tick)!.missed >>> seat & 1;
  }

  replace(state: Simulation): void {
    this.#trail = new Trail(this.match, state);
  }

  #converge(tick: number): void {
    const own = this.#trail,
      common = this.#common.trail,
      sharedTick = Math.min(tick, common?.tick ?? 0);
    const ours = own.steps.get(sharedTick), theirs = common?.steps.get(sharedTick);
    if (!common || common.isSpoiled) {
      if (!own.isSpoiled) this.#common.trail = own;
    } else if (ours && ours.hash === theirs?.hash) {
      while (common.tick < tick) common.advance(own.steps.get(common.tick + 1)!.bytes);
      this.#trail = common;
    } else if (own.firstTick > common.firstTick) {
      // The common trail has gone wrong, or has stood still for a second for want of bots.
      const isDead = (ours && theirs) || (tick - common.tick) * this.match.tickMs > 1000;
      if (isDead) this.#common.trail = own;
    }
  }
}

function isSame(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** Gives a function that makes runners for the lockstep bots of a thread that has so many `bots`. */
export function shareWorlds(game: Game, bots: number): (ticket: Ticket) => Runner {
  // With views, the bots in one room hold different worlds, and none is told whose it has.
  const isShared = bots > MAX_UNSHARED_BOTS && !rulesOf(game).views;
  if (!isShared) return ({ config }) => new OwnRunner(new Match(game, config));
  const rooms = new Map<string, WeakRef<Common>>();
  const forgetter = new FinalizationRegistry<string>((key) => {
    if (!rooms.get(key)?.deref()) rooms.delete(key);
  });
  return ({ match, epoch, config }) => {
    const key = `${match} ${epoch}`;
    let common = rooms.get(key)?.deref();
    if (!common) {
      common = { match: new Match(game, config) };
      rooms.set(key, new WeakRef(common));
      forgetter.register(common, key);
    }
    return new Follower(common);
  };
}
