import { field, input, type Row, type RowHandle, type Schema, table } from "../../mod.ts";
import type { World } from "../../mod.ts";
import type { AgentId } from "../../navigation.ts";
import { ROLES } from "./tuning.ts";
import map from "./valley.map.ts";

export const SEATS = 10;
/** The rules know a team by its index here. */
export const TEAMS = ["blue", "red"] as const;
/** A wave, the last one's survivors, the heroes and the buildings. */
export const MAX_UNITS = 560;

const team = field.range(0, 1), role = field.oneOf(...ROLES);
const kind = field.oneOf("soldier", "archer", ...ROLES, "tower", "core");

/** All that fights. Times are ticks. */
const unit = {
  agent: field.handle<AgentId>(),
  kind,
  team,
  /** A hero's seat, and -1 for any other unit. */
  seat: field.int,
  lane: field.int,
  health: field.int,
  /** Multiplies its kind's health and damage. */
  might: field.fixed,
  target: field.handle<RowHandle>(),
  /** The building that must fall before this one can be hurt. */
  shield: field.handle<RowHandle>(),
  attackedAt: field.int,
  hurtAt: field.int,
  /** Until when the other team sees it. */
  spottedUntil: field.int,
};

/** What outlasts a hero's unit. Its index is the player's seat. */
const hero = {
  unit: field.handle<RowHandle>(),
  role,
  team,
  xp: field.int,
  kills: field.int,
  deaths: field.int,
  shots: field.int,
  respawnAt: field.int,
  shootAt: field.int,
  dashAt: field.int,
};

/** A skill shot in flight. Its index is the shooter's seat. */
const bolt = {
  role,
  position: field.vector,
  aim: field.fixed,
  metresLeft: field.fixed,
  struck: field.list(24, field.handle<RowHandle>(), { whenFull: "drop" }),
};

export const schema = {
  numbers: "plain",
  room: { teams: TEAMS, teamSize: SEATS / 2, standIn: true },
  input: {
    moveX: input.axis(5),
    moveY: input.axis(5),
    aim: input.angle(8),
    shoot: input.button(),
    dash: input.button(),
  },
  commands: { pick: { role } },
  state: {
    units: table(MAX_UNITS, unit),
    heroes: table(SEATS, hero),
    bolts: table(SEATS, bolt),
    /** Ticks since the pick phase. */
    clock: field.int,
    winner: field.oneOf("none", ...TEAMS),
  },
  events: {
    shot: { seat: field.int, position: field.vector },
    blast: { role, position: field.vector },
    /** Only of a blow to or from a hero. Both are seats, or -1. */
    hit: { by: field.int, victim: field.int, damage: field.int, position: field.vector },
    fell: { by: field.int, victim: field.int, kind, team, position: field.vector },
  },
  settings: { minutes: { min: 1, max: 60, default: 10 } },
  data: { map },
} satisfies Schema;

export type Lanes = typeof schema;
export type LanesWorld = World<Lanes>;
export type Unit = Row<typeof unit, number>;
export type Hero = Row<typeof hero, number>;
export type Bolt = Row<typeof bolt, number>;
