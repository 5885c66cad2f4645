/**
 * An agent: what a game sees of it, and the row of an ordinary table that holds all its state.
 *
 * @module
 */
import type { Fixed } from "../../math/fixed.ts";
import type { VectorOf } from "../../physics/fractions.ts";
import * as field from "../../state/field.ts";
import { sizeOf } from "../../state/row.ts";
import type { RowHandle } from "../../state/table.ts";

/** Names an agent, and goes stale when it is removed. Keep it in a `field.handle<AgentId>()`. */
export type AgentId = RowHandle;

/** A live view of one member of a crowd: a disc that walks. */
export interface Agent<N extends number = Fixed> {
  /** What names it on a later tick. */
  readonly handle: AgentId;
  /** Its place in the crowd. A later agent may have the same one. */
  readonly index: number;
  /** Its centre. Only the crowd may change it: see `teleport`. */
  readonly position: Readonly<VectorOf<N>>;
  /** How it moved in the last step, in metres a second. */
  readonly velocity: Readonly<VectorOf<N>>;
  /** In metres. */
  readonly radius: N;
  /** How fast it walks, in metres a second. */
  speed: N;
  /** The game's own word, usually the handle of its row. */
  user: number;
  /** Another word of the game's, for filters to compare. */
  team: number;
  /** What it was last told to do. */
  readonly order: "stop" | "hold" | "move" | "chase" | "steer";
  /** Whether it has come to rest after `moveTo` or `chase`, as near as it can get. */
  readonly arrived: boolean;
  /** The agent that it chases, or `NONE`. */
  readonly target: AgentId;
  /** For how many more steps a `push` carries it. */
  readonly pushTicks: number;
}

/** What `crowd.add` takes. */
export interface AgentDefinition<N extends number = Fixed> {
  /** Where it starts. In a wall, it takes the nearest free place. */
  readonly position: Readonly<VectorOf<N>>;
  /** At most the greatest of the navigation's `radii`. The least of them by default. */
  readonly radius?: N;
  /** In metres a second. 4 by default. */
  readonly speed?: N;
  /** Usually the handle of the game's row. The agent passes through shapes with the same `user`. */
  readonly user?: number;
  /** 0 by default. */
  readonly team?: number;
  /** For a tower: it is a target and is walked round, but never moves, and may have any radius. */
  readonly static?: boolean;
}

/** How many corners of its route an agent keeps. It searches again when they run out. */
export const MAX_CORNERS = 6;

export const ORDER = { STOP: 0, HOLD: 1, MOVE: 2, CHASE: 3, STEER: 4 } as const;

/** What the corners lead to. */
export const ROUTE = {
  /** There are none, and the agent heads straight for its destination. */
  DIRECT: 0,
  /** There are more than it keeps. */
  PARTIAL: 1,
  WHOLE: 2,
  /** The last is the nearest place to a goal that cannot be reached. */
  SHORT: 3,
} as const;

export const AGENT_FIELDS = {
  position: field.vector,
  velocity: field.vector,
  radius: field.fixed,
  speed: field.fixed,
  user: field.handle(),
  team: field.int,
  static: field.bool,
  order: field.oneOf("stop", "hold", "move", "chase", "steer"),
  arrived: field.bool,
  target: field.handle(),
  /** Where it is sent, where its target was at the last search, or the stick's direction. */
  goal: field.vector,
  /** How near is near enough. */
  range: field.fixed,
  /** At rest, how far from its goal it may be jostled before it walks back. */
  leash: field.fixed,
  pushTicks: field.int,
  pushVelocity: field.vector,
  /** Rises on each tick without headway, and falls on the others. */
  stuckTicks: field.int,
  /** The way that it is going round something: 1 to the left, or -1. */
  side: field.int,
  wantsRoute: field.bool,
  route: field.oneOf("direct", "partial", "whole", "short"),
  /** The terrain's, when the route was found. */
  revision: field.int,
  nextCorner: field.int,
  cornerCount: field.int,
  corners: field.array(MAX_CORNERS, field.vector),
} as const;

/** A row's first word is its handle's. */
function offsetOf(name: keyof typeof AGENT_FIELDS): number {
  const before = Object.values(AGENT_FIELDS).slice(0, Object.keys(AGENT_FIELDS).indexOf(name));
  return before.reduce((offset, member) => offset + sizeOf(member), 1);
}

/** The words of a row. A vector's y follows its x. */
export const AGENT = {
  POSITION: offsetOf("position"),
  VELOCITY: offsetOf("velocity"),
  RADIUS: offsetOf("radius"),
  SPEED: offsetOf("speed"),
  USER: offsetOf("user"),
  TEAM: offsetOf("team"),
  STATIC: offsetOf("static"),
  ORDER: offsetOf("order"),
  ARRIVED: offsetOf("arrived"),
  TARGET: offsetOf("target"),
  GOAL: offsetOf("goal"),
  RANGE: offsetOf("range"),
  LEASH: offsetOf("leash"),
  PUSH_TICKS: offsetOf("pushTicks"),
  PUSH_VELOCITY: offsetOf("pushVelocity"),
  STUCK_TICKS: offsetOf("stuckTicks"),
  SIDE: offsetOf("side"),
  WANTS_ROUTE: offsetOf("wantsRoute"),
  ROUTE: offsetOf("route"),
  REVISION: offsetOf("revision"),
  NEXT_CORNER: offsetOf("nextCorner"),
  CORNER_COUNT: offsetOf("cornerCount"),
  CORNERS: offsetOf("corners"),
  STRIDE: offsetOf("corners") + 2 * MAX_CORNERS,
} as const;
