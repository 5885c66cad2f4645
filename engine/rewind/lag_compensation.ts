import type { Player } from "../game/contract.ts";
import { MAX_TICK_RATE } from "../game/match_config.ts";
import { PartPlan } from "../game/part_plan.ts";
import type { Simulation } from "../game/simulation.ts";
import { checkMembers } from "../members.ts";
import { type BodyId, sceneOf } from "../physics/physics.ts";
import { checkInteger } from "../physics/storage/validation.ts";
import type { WorldPart } from "../state/world_part.ts";
import { LAG, lagInput, LEAD } from "./lag_input.ts";
import { type HistoryLayout, layOutHistory, PoseHistory, slotsFor } from "./pose_history.ts";
import { Rewind } from "./rewind.ts";
import { type LagCompensation, type Predicted, RewoundBodies, type SeenBodies } from "./seen.ts";

export type { LagCompensation, SeenBodies };

/** Rises with every change to lag compensation that alters a world's bits. */
const VERSION = 1;
const MAX_LIMIT_MS = 1000;

/** What {@linkcode lagCompensation} takes. */
export interface LagCompensationOptions {
  /** How far back any player's picture may be taken, from 1 to 1,000. */
  readonly limitMs: number;
  /** The categories of the bodies to rewind: all by default. Others are hit where they are now. */
  readonly mask?: number;
}

/**
 * Lets `step` aim at bodies as each player saw them, so that a shot which hit on the screen counts.
 *
 * ```ts
 * import { defineGame, input, lagCompensation, math } from "@tickwire/tickwire";
 *
 * export default defineGame({
 *   name: "gallery",
 *   version: 1,
 *   maxPlayers: 4,
 *   numbers: "plain",
 *   input: { aim: input.angle(12), fire: input.button() },
 *   physics: {},
 *   lagCompensation: lagCompensation({ limitMs: 300 }),
 *   step(world) {
 *     for (const player of world.players) {
 *       const { aim, fire } = player.input;
 *       if (fire.presses === 0) continue;
 *       const reach = { x: 50 * math.cos(aim), y: 50 * math.sin(aim) };
 *       const hit = world.lagCompensation.seenBy(player).castRay({ x: 0, y: 0 }, reach);
 *       if (hit) world.physics.bodies.destroy(hit.body);
 *     }
 *     world.physics.step();
 *   },
 * });
 * ```
 */
export function lagCompensation(options: LagCompensationOptions): PartPlan {
  checkMembers(options, { of: "the options of lagCompensation", names: ["limitMs", "mask"] }, true);
  const limitMs = checkInteger("lagCompensation's limitMs", options?.limitMs, 1, MAX_LIMIT_MS);
  const mask = checkInteger("lagCompensation's mask", options.mask ?? -1, -0x10000, 0xffff) &
    0xffff;
  return new PartPlan("lagCompensation", ({ physics }): WorldPart<Compensator, Simulation> => {
    if (!physics) {
      throw new TypeError("lagCompensation rewinds bodies. Add physics: {} to the definition.");
    }
    return {
      name: "lagCompensation",
      version: VERSION,
      options: { limitMs, mask },
      layOut(layout) {
        const bodies = layout.regions.find(({ name }) => name === "physics.bodies")!.capacity;
        const slots = slotsFor(limitMs, MAX_TICK_RATE);
        const history = layOutHistory(layout, { slots, bodies, mask });
        return (_block, _tickRate, world) => new Compensator(world, history, limitMs);
      },
      // A world that lacks things has no past. One would tell where a body was while it was hidden,
      // and have to be patched whenever a body came or went.
      narrow: (compensator) => compensator.history.clear(),
      // What the last tick left is what a player with no lag has seen.
      beforeStep({ isPartial, lagCompensation }) {
        if (!isPartial) (lagCompensation as Compensator).history.record();
      },
    };
  }, lagInput(limitMs));
}

class Compensator implements LagCompensation {
  readonly history: PoseHistory;
  readonly #world: Simulation;
  readonly #limitMs: number;
  readonly #rewind: Rewind;

  constructor(world: Simulation, layout: HistoryLayout, limitMs: number) {
    const scene = sceneOf(world.physics);
    this.#world = world;
    this.#limitMs = limitMs;
    this.history = new PoseHistory(scene, layout, slotsFor(limitMs, world.tickRate));
    this.#rewind = new Rewind(scene, this.history);
  }

  seenBy(player: Pick<Player, "seat">, predicted?: Predicted): SeenBodies {
    const world = this.#world, { words } = world.block, seat = player?.seat;
    if (!Number.isInteger(seat) || !world.players.at(seat)) {
      throw new RangeError("seenBy takes one of world.players, who is still in the match.");
    }
    const end = world.inputAt(seat) + world.inputFormat.size;
    // The room refuses a word beyond the limit, but a replay may come from anywhere.
    const lagMs = Math.min(words[end + LAG], this.#limitMs);
    const predictedLagMs = Math.max(lagMs - words[end + LEAD], 0);
    return new RewoundBodies(world.physics, this.#rewind, { lagMs, predictedLagMs, predicted });
  }

  forget(body: BodyId): void {
    // It throws for a handle that names no body.
    sceneOf(this.#world.physics).bodies.find(body);
    this.history.forget(body);
  }
}
