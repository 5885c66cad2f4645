/**
 * Checks what a game hands to its crowd, and turns it into Q16.
 *
 * @module
 */
import { outOfRange, type Vec2 } from "../../math/numbers.ts";
import { checkMembers } from "../../members.ts";
import type { VectorOf } from "../../physics/fractions.ts";
import { MAX_EXTENT, MAX_SPEED, MIN_SIZE, WORLD_EDGE } from "../../physics/storage/limits.ts";
import {
  checkBoolean,
  checkFixed,
  checkInteger,
  checkObject,
  checkUser,
} from "../../physics/storage/validation.ts";
import type { Units } from "../../physics/units.ts";
import { AGENT, type Agent, type AgentDefinition, type AgentId } from "./agent.ts";
import type { Stage } from "./stage.ts";
import { METRE, toSteps } from "./units.ts";

/** A minute at the highest tick rate. */
export const MAX_PUSH_TICKS = 7200;

const DEFAULT_SPEED = toSteps(4);
const DEFINITION = {
  of: "an agent's definition",
  names: ["position", "radius", "speed", "user", "team", "static"],
};

export class Arguments<N extends number> {
  readonly #stage: Stage;
  readonly #units: Units<N>;
  /** What `point` and `seeker` give, until the next call. */
  readonly #disc = { x: 0, y: 0, radius: 0, index: 0 };

  constructor(stage: Stage, units: Units<N>) {
    this.#stage = stage;
    this.#units = units;
  }

  definition(given: AgentDefinition<N>): Required<AgentDefinition<number>> {
    const { terrain } = this.#stage;
    checkObject("An agent's definition", given);
    checkMembers(given, DEFINITION, true);
    const isStatic = checkBoolean("add: static", given.static ?? false);
    const radius = given.radius === undefined
      ? toSteps(terrain.radii[0])
      : this.#number("add: radius", given.radius, MIN_SIZE >> 1, MAX_EXTENT);
    if (!isStatic) terrain.sizeOf(radius * METRE);
    return {
      position: this.point("add: position", given.position),
      radius,
      speed: given.speed === undefined
        ? DEFAULT_SPEED
        : this.#number("add: speed", given.speed, 0, MAX_SPEED),
      user: checkUser(given.user),
      team: checkInteger("add: team", given.team ?? 0, -0x80000000, 0x7fffffff),
      static: isStatic,
    };
  }

  handle(call: string, agent: Agent<N> | AgentId): number {
    if (typeof agent === "number") return agent;
    if (typeof agent === "object" && agent !== null && "pushTicks" in agent) return agent.handle;
    throw new TypeError(`${call} takes an agent or its handle, such as crowd.add gives.`);
  }

  /** The address of an agent, which must be there. */
  row(call: string, agent: Agent<N> | AgentId): number {
    const { table } = this.#stage, found = table.get(this.handle(call, agent));
    if (found) return table.start(found.index);
    throw new RangeError(
      `${call}: there is no such agent. If it may be gone, ask crowd.get first.`,
    );
  }

  point(place: string, point: Readonly<VectorOf<N>>): Readonly<Vec2> {
    if (typeof point?.x !== "number" || typeof point.y !== "number") {
      throw outOfRange(place, "a vector, as in { x: 1, y: 0 }", point);
    }
    const disc = this.#disc;
    disc.x = this.#number(place, point.x as N, -WORLD_EDGE, WORLD_EDGE);
    disc.y = this.#number(place, point.y as N, -WORLD_EDGE, WORLD_EDGE);
    return disc;
  }

  range(place: string, range: N): number {
    return range === Infinity ? 3 * WORLD_EDGE : this.#number(place, range, 0, WORLD_EDGE);
  }

  /** Where a search starts: at an agent, or at a point, which has no radius and the index -1. */
  seeker(
    call: string,
    from: Agent<N> | Readonly<VectorOf<N>>,
  ): Readonly<Vec2 & { radius: number; index: number }> {
    const { words } = this.#stage, disc = this.#disc;
    if (typeof from === "object" && from !== null && "index" in from) {
      const row = this.row(call, from);
      disc.x = words[row + AGENT.POSITION];
      disc.y = words[row + AGENT.POSITION + 1];
      disc.radius = words[row + AGENT.RADIUS];
      disc.index = from.index;
    } else {
      this.point("A search's start", from);
      disc.radius = 0;
      disc.index = -1;
    }
    return disc;
  }

  #number(place: string, value: N, low: number, high: number): number {
    return checkFixed(place, this.#units.number(place, value, low, high), low, high) | 0;
  }
}
