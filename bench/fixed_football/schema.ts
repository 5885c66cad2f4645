import { type BodyId, field, input, type Player, type Row, table, type World } from "../../mod.ts";
import pitch from "../../games/football/pitch.json" with { type: "json" };

/** Footballers in a full team. */
export const TEAM_SIZE = 2;
/** Seats in a match. */
export const MAX_PLAYERS = 2 * TEAM_SIZE;

/** Red defends the left goal, and blue the right. */
export type Team = "red" | "blue";
const teams = ["red", "blue"] as const, team = field.oneOf(...teams);

/** What each kind of shape is, for collision filters. */
export const CATEGORY = { scenery: 1, footballer: 2, ball: 4 } as const;

const footballer = {
  body: field.handle<BodyId>(),
  team,
  /** The team that the player last asked for, with the command `team red` or `team blue`. */
  wish: team,
  /** Seconds until it can kick again. */
  cooldown: field.fixed,
  /** Seconds for which a jump that was pressed in the air still waits for the ground. */
  jumpGrace: field.fixed,
  /** How often it has been put on its spot. When this changes, a view jumps and does not blend. */
  placings: field.int,
  jumps: field.int,
  kicks: field.int,
  goals: field.int,
};

/** What football declares. */
export const schema = {
  room: { teams, teamSize: TEAM_SIZE, standIn: true },
  input: {
    run: input.axis(4),
    jump: input.button(),
    kick: input.button(),
    /** 0 drives the ball along the ground, and 2 lobs it. */
    loft: input.integer(0, 2, { neutral: 1 }),
  },
  state: {
    /** A footballer's index is its player's seat. */
    footballers: table(MAX_PLAYERS, footballer),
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
    /** The seat that played the ball last, or -1. */
    lastTouch: field.int,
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
};

/** The type of what football declares. */
export type Football = typeof schema;
/** Football's world. */
export type FootballWorld = World<Football>;
/** One tick of a player's input. */
export type FootballInput = Player<Football>["input"];
/** A row of `state.footballers`. */
export type Footballer = Row<typeof footballer>;

/** 1 for the team that attacks rightward, and -1 for the other. */
export function forward(team: Team): number {
  return team === "red" ? 1 : -1;
}

/** The other team. */
export function opponents(team: Team): Team {
  return team === "red" ? "blue" : "red";
}
