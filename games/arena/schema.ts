import {
  type BodyId,
  field,
  fixed,
  input,
  type Player,
  type Row,
  table,
  type World,
} from "../../mod.ts";
import { buildMaze } from "./maze.ts";

/** Seats in a match. */
export const MAX_PLAYERS = 8;

/** The rules' numbers, in metres and seconds. */
export const TUNING = {
  tankRadius: fixed(0.35),
  tankSpeed: fixed(4.5),
  health: 100,
  bulletRadius: fixed(0.15),
  bulletSpeed: fixed(12),
  bulletSeconds: fixed(1.5),
  damage: 10,
  cooldownSeconds: fixed(1 / 6),
  stunSeconds: fixed(2 / 15),
  respawnSeconds: fixed(1.5),
  safeDistance: fixed(5),
  breakSeconds: fixed(4),
} as const;

const tank = {
  /** `NONE` while it is wrecked. */
  body: field.handle<BodyId>(),
  /** Where the body was after the last tick, or where it was wrecked. */
  position: field.vector,
  aim: field.fixed,
  health: field.int,
  /** How often it has spawned. When this changes, a view jumps and does not blend. */
  lives: field.int,
  /** Timers, in seconds left. */
  cooldown: field.fixed,
  stun: field.fixed,
  respawn: field.fixed,
  /** Presses that wait for the gun to cool. */
  queuedShots: field.int,
  shots: field.int,
  /** Kills in this round. */
  kills: field.int,
  /** Kills in the match. */
  score: field.int,
  /** Rounds won. */
  wins: field.int,
};

const bullet = {
  /** Who fired it and which of their shots it was: the same however a rollback moves it. */
  key: field.int,
  seat: field.int,
  position: field.vector,
  velocity: field.vector,
  /** Seconds in flight. Negative until the moment within its first tick at which it is fired. */
  age: field.fixed,
};

/** What the arena declares. */
export const schema = {
  input: { moveX: input.axis(8), moveY: input.axis(8), aim: input.angle(10), fire: input.button() },
  state: {
    /** A tank's index is its player's seat. */
    tanks: table(MAX_PLAYERS, tank),
    /** A gun has at most 10 in the air. */
    bullets: table(MAX_PLAYERS * 10, bullet),
    /** From 1. */
    round: field.int,
    /** Between rounds the tanks drive on, but bullets do no harm. */
    stage: field.oneOf("fight", "break"),
    /** Seconds left in the stage. */
    clock: field.fixed,
    /** The seat that won the last round, or -1. */
    winner: field.int,
  },
  events: {
    shot: { seat: field.int, position: field.vector, aim: field.fixed },
    /** A bullet struck something and did no harm. */
    impact: { seat: field.int, position: field.vector },
    hit: { seat: field.int, victim: field.int, position: field.vector },
    kill: { seat: field.int, victim: field.int, position: field.vector },
    spawn: { seat: field.int, position: field.vector },
    roundOver: { round: field.int, winner: field.int },
  },
  settings: {
    /** The match ends after this many. With 0 it never does. */
    rounds: { min: 0, max: 99, default: 0 },
    killsToWin: { min: 1, max: 999, default: 10 },
    roundSeconds: { min: 1, max: 3600, default: 120 },
  },
  level: (match: { seed: number }) => buildMaze(match.seed),
};

/** The type of what the arena declares. */
export type Arena = typeof schema;
/** The arena's world. */
export type ArenaWorld = World<Arena>;
/** One tick of a player's input. */
export type ArenaInput = Player<Arena>["input"];
/** A row of `state.tanks`. */
export type Tank = Row<typeof tank>;
/** A row of `state.bullets`. */
export type Bullet = Row<typeof bullet>;

/** An event's key, from a count of what a seat has done. No tick is in it, so rollbacks keep it. */
export function keyOf(count: number, seat: number): number {
  return (count & 0xffffff) * MAX_PLAYERS + seat;
}
