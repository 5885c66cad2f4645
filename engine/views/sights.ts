import type { Simulation } from "../game/simulation.ts";
import { Sight } from "./sight.ts";
import { type Audience, isAudience } from "./spec.ts";

const ofTruths = /* @__PURE__ */ new WeakMap<Simulation, Sights>();

/** The sights of a true world of a game with views, which its room, bots and tools share. */
export function sightsOf(truth: Simulation): Sights {
  if (!ofTruths.has(truth)) ofTruths.set(truth, new Sights(truth));
  return ofTruths.get(truth)!;
}

/** A true world as the player in a seat sees it. In a game without views, that is the world itself. */
export function worldSeenBy(truth: Simulation, seat: number): Simulation {
  return truth.match.rules.views ? sightsOf(truth).seenBy([seat]).world : truth;
}

/** Whether two lists, each with no audience twice, name the same ones. */
export function isSameAudiences(a: readonly Audience[], b: readonly Audience[]): boolean {
  return a.length === b.length && a.every((audience) => b.includes(audience));
}

/**
 * Narrows a true world for whoever asks, once on each tick. Every method may run the game's `views`.
 * It keeps only the sights that were asked for on this tick or the one before.
 */
export class Sights {
  readonly #truth: Simulation;
  readonly #audiences: (Audience | undefined)[] = [];
  #entries: { readonly sight: Sight; tick: number | undefined }[] = [];
  #tick: number | undefined;

  constructor(truth: Simulation) {
    this.#truth = truth;
  }

  /** The audience of the player in a seat, if there is one. */
  audienceOf(seat: number): Audience | undefined {
    this.#follow();
    return this.#audiences[seat];
  }

  /** What some audiences may know between them. */
  see(audiences: readonly Audience[]): Sight {
    this.#follow();
    if (audiences.length > 1) audiences = [...new Set(audiences)];
    let entry = this.#entries.find(({ sight }) => isSameAudiences(sight.audiences, audiences));
    if (!entry) {
      const sight = new Sight(this.#truth, [...audiences], (seat) => this.#audiences[seat]);
      this.#entries.push(entry = { sight, tick: undefined });
    }
    if (entry.tick !== this.#tick) entry.sight.update();
    entry.tick = this.#tick;
    return entry.sight;
  }

  /** What the players in some seats may know between them. */
  seenBy(seats: readonly number[]): Sight {
    return this.see(seats.flatMap((seat) => this.audienceOf(seat) ?? []));
  }

  #follow(): void {
    const truth = this.#truth, { rules } = truth.match;
    if (this.#tick === truth.tick) return;
    const isRecent = ({ tick }: { tick: number | undefined }): boolean => tick === this.#tick;
    if (!this.#entries.every(isRecent)) this.#entries = this.#entries.filter(isRecent);
    for (let seat = 0; seat < rules.maxPlayers; seat++) {
      const player = truth.players.at(seat);
      const audience = this.#audiences[seat] = player && rules.views!.spec.audience(player, truth);
      if (!player || isAudience(audience)) continue;
      throw new TypeError(
        `views.audience gave ${audience} for seat ${seat}. An audience is a number or a string.`,
      );
    }
    this.#tick = truth.tick;
  }
}
