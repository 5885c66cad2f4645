import { fixed, fx, vector } from "../../mod.ts";
import { place } from "./footballers.ts";
import { NET } from "./pitch.ts";
import { type FootballWorld, forward, type Team } from "./schema.ts";

const KICKOFF_SECONDS = fixed(1.5);
const CELEBRATION_SECONDS = fixed(2);
const AT_REST = Object.freeze(vector());

const velocity = vector();

/** How a match ended. */
export interface FootballResult {
  /** Null for a draw. */
  readonly winner: Team | null;
  readonly red: number;
  readonly blue: number;
  readonly players: { id: string; name: string; team: Team; goals: number }[];
}

/** Reads what the ball met in this tick: a footballer, something hard, or a net. */
export function watchBall(world: FootballWorld): void {
  const { physics: { events }, state } = world;
  for (let i = 0; i < events.count; i++) {
    const event = events.at(i), other = event.bodyA === state.ball ? event.userB : event.userA;
    if (event.type === "hit") {
      const bounce = world.emit("bounce", ++state.bounces);
      bounce.position = event.point;
      bounce.speed = event.speed;
    } else if (event.type === "begin" && event.sensor) {
      score(world, other === NET.red ? "red" : "blue");
    } else if (event.type === "begin") noteTouch(world, other);
  }
}

/** A header counts as playing the ball. A shot that only glances off a defender stays the shooter's. */
function noteTouch({ state, physics }: FootballWorld, user: number): void {
  const footballer = state.footballers.get(user);
  const { x } = physics.bodies.velocity(state.ball, velocity);
  if (footballer && x * forward(footballer.team) > 0) state.lastTouch = footballer.index;
}

/** Runs the clocks, and moves the match from stage to stage. */
export function keepTime(world: FootballWorld): void {
  const { state, dt } = world;
  if (state.stage === "warmUp") {
    if (world.phase === "playing") lineUp(world);
  } else if (state.stage === "play") {
    state.clock = fx.max(fx.sub(state.clock, dt), fx.ZERO);
    if (state.clock === 0) world.finish();
  } else if ((state.pause = fx.sub(state.pause, dt)) > 0) {
    if (state.stage === "kickoff") spotBall(world);
  } else if (state.stage === "kickoff") {
    state.stage = "play";
    world.emit("whistle", state.kickoffs);
  } else if (Math.max(state.red, state.blue) >= world.settings.goalsToWin) world.finish();
  else lineUp(world);
}

/** The score, and who played. */
export function result(
  { state: { red, blue, footballers }, players }: FootballWorld,
): FootballResult {
  return {
    winner: red === blue ? null : red > blue ? "red" : "blue",
    red,
    blue,
    players: [...players].map(({ id, name, seat }) => {
      const { team, goals } = footballers.at(seat)!;
      return { id, name, team, goals };
    }),
  };
}

function score(world: FootballWorld, team: Team): void {
  const { state } = world;
  if (state.stage === "warmUp") {
    state.kickoffs++;
    spotBall(world);
  }
  if (state.stage !== "play") return;
  state[team]++;
  state.stage = "goal";
  state.pause = CELEBRATION_SECONDS;
  const scorer = state.footballers.at(state.lastTouch);
  if (scorer?.team === team) scorer.goals++;
  const event = world.emit("goal", state.kickoffs * 2 + (team === "red" ? 0 : 1));
  event.team = team;
  event.seat = state.lastTouch;
}

function lineUp(world: FootballWorld): void {
  const { state } = world;
  state.stage = "kickoff";
  state.pause = KICKOFF_SECONDS;
  state.lastTouch = -1;
  state.kickoffs++;
  spotBall(world);
  for (const footballer of state.footballers) place(world, footballer);
}

function spotBall({ data, physics: { bodies }, state: { ball } }: FootballWorld): void {
  bodies.setPosition(ball, data.kickoff.ball);
  bodies.setVelocity(ball, AT_REST);
  bodies.setAngularVelocity(ball, fx.ZERO);
}
