import type { World } from "../../engine/game/contract.ts";
import type { Rules } from "../../engine/game/rules.ts";
import type { Simulation } from "../../engine/game/simulation.ts";

/** How far one match got. */
export interface Progress {
  /** Its scenario's. */
  readonly name: string;
  /** The first tick of each phase that it reached. */
  readonly phases: ReadonlyMap<World["phase"], number>;
  /** Its last tick, and that tick's hash. */
  readonly ticks: number;
  readonly hash: number;
  /** If it ended in the lobby, the reason that the game's `canStart` gave. */
  readonly waitingFor?: string;
}

/**
 * The values that a game's single `oneOf` fields have taken. A game that has phases of its own
 * usually keeps them in one.
 */
export class Stages {
  readonly fields: { name: string; choices: readonly string[]; seen: Set<unknown> }[] = [];

  constructor({ schema }: Rules) {
    for (const [name, spec] of Object.entries(schema.state ?? {})) {
      if (!("suffixes" in spec) || spec.type?.kind !== "oneOf") continue;
      this.fields.push({ name, choices: spec.type.choices, seen: new Set() });
    }
  }

  note({ state }: Simulation): void {
    for (const { name, seen } of this.fields) seen.add(state[name]);
  }
}
