import { type BodyId, field, input, type Row, type RowHandle, table } from "../../mod.ts";
import type { Schema, World } from "../../mod.ts";
import pitch from "./pitch.json" with { type: "json" };

export const TEAM_SIZE = 2, SEATS = 2 * TEAM_SIZE;

/** Red defends the left goal, and blue the right. */
export const TEAMS = ["red", "blue"] as const;
export type Team = typeof TEAMS[number];
const team = field.oneOf(...TEAMS);
/** The way along x in which each team attacks. */
export const FORWARD = { red: 1, blue: -1 };

/** For collision filters. */
export const CATEGORY = { scenery: 1, footballer: 2, ball: 4 };

const footballer = {
  body: field.handle<BodyId>(),
  team,
  /** The team that a command last asked for. */
  wish: team,
  /** Seconds until it can kick again. */
  cooldown: field.fixed,
  /** Seconds for which a jump that was pressed in the air still waits for the ground. */
  jumpGrace: field.fixed,
  /** How often it has been put on its spot, which a view must not blend. */
  placings: field.int,
  jumps: field.int,
  kicks: field.int,
  goals: field.int,
};

export const schema = {
  numbers: "plain",
  room: { teams: TEAMS, teamSize: TEAM_SIZE, standIn: true },
  input: {
    run: input.axis(4),
    jump: input.button(),
    kick: input.button(),
    /** 0 drives the ball along the ground, and 2 lobs it. */
    loft: input.integer(0, 2, { neutral: 1 }),
  },
  /** Unlike `chooseTeam`, it waits for a place or a kickoff. So do `team red` and `team blue`. */
  commands: { team: { wish: team } },
  state: {
    /** A footballer's index is its player's seat. */
    footballers: table(SEATS, footballer),
    ball: field.handle<BodyId>(),
    windmill: field.handle<BodyId>(),
    /** In `warmUp`, which is the lobby, goals do not count. In `kickoff`, all stand still. */
    stage: field.oneOf("warmUp", "kickoff", "play", "goal"),
    /** Seconds left of a `kickoff` or a `goal`. */
    pause: field.fixed,
    /** Seconds of `play` left in the match. */
    clock: field.fixed,
    red: field.int,
    blue: field.int,
    /** How often the ball has been put on its spot. */
    kickoffs: field.int,
    bounces: field.int,
    /** The footballer who played the ball last. */
    lastTouch: field.handle<RowHandle>(),
  },
  events: {
    jump: { seat: field.int },
    kick: { seat: field.int, position: field.vector },
    bounce: { position: field.vector, speed: field.fixed },
    /** `seat` played the ball last: it may be of the other team, or -1. */
    goal: { team, seat: field.int },
    whistle: {},
  },
  settings: {
    goalsToWin: { min: 1, max: 99, default: 5 },
    seconds: { min: 1, max: 3600, default: 180 },
  },
  data: pitch,
} satisfies Schema;

export type Football = typeof schema;
export type FootballWorld = World<Football>;
export type Footballer = Row<typeof footballer, number>;
