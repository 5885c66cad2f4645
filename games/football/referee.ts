import { NONE } from "../../mod.ts";
import { type FootballWorld, FORWARD, type Team } from "./schema.ts";
import { place } from "./teams.ts";

const KICKOFF_SECONDS = 1.5, CELEBRATION_SECONDS = 2;

/** Reads what the ball met: a footballer, something hard, or a net. */
export function watchBall(world: FootballWorld): void {
  const { physics: { bodies, events }, state } = world;
  for (const { type, sensor, point, speed, bodyA, userA, userB } of events) {
    const met = state.footballers.get(bodyA === state.ball ? userB : userA);
    if (type === "hit") world.emit("bounce", ++state.bounces, { position: point, speed });
    if (type !== "begin") continue;
    if (sensor) score(world, bodies.position(state.ball).x > 0 ? "red" : "blue");
    // A header counts as playing the ball. A shot that only glances off a defender stays the shooter's.
    if (met && bodies.velocity(state.ball).x * FORWARD[met.team] > 0) state.lastTouch = met.handle;
  }
}

/** Runs the clocks, and moves the match from stage to stage. */
export function keepTime(world: FootballWorld): void {
  const { state, dt } = world;
  if (state.stage === "warmUp") {
    if (world.phase === "playing") lineUp(world);
  } else if (state.stage === "play") {
    state.clock = Math.max(state.clock - dt, 0);
    if (state.clock === 0) world.finish();
  } else if ((state.pause -= dt) > 0) {
    if (state.stage === "kickoff") spotBall(world);
  } else if (state.stage === "kickoff") {
    state.stage = "play";
    world.emit("whistle", state.kickoffs);
  } else if (Math.max(state.red, state.blue) >= world.settings.goalsToWin) world.finish();
  else lineUp(world);
}

/** The winner is null for a draw. */
export function result({ state: { red, blue, footballers }, players: seated }: FootballWorld) {
  const players = [...seated]
    .map(({ id, name, seat, team }) => ({ id, name, team, goals: footballers.at(seat)!.goals }));
  return { winner: red === blue ? null : red > blue ? "red" : "blue", red, blue, players };
}

function score(world: FootballWorld, team: Team): void {
  const { state } = world, scorer = state.footballers.get(state.lastTouch);
  if (state.stage === "warmUp") {
    state.kickoffs++;
    spotBall(world);
  }
  if (state.stage !== "play") return;
  state[team]++;
  state.stage = "goal";
  state.pause = CELEBRATION_SECONDS;
  if (scorer?.team === team) scorer.goals++;
  const key = state.kickoffs * 2 + (team === "red" ? 0 : 1);
  world.emit("goal", key, { team, seat: scorer?.index ?? -1 });
}

function lineUp(world: FootballWorld): void {
  const { state } = world;
  state.stage = "kickoff";
  state.pause = KICKOFF_SECONDS;
  state.lastTouch = NONE;
  state.kickoffs++;
  spotBall(world);
  for (const footballer of state.footballers) place(world, footballer);
}

function spotBall({ data, physics: { bodies }, state: { ball } }: FootballWorld): void {
  bodies.setPosition(ball, data.kickoff.ball);
  bodies.setVelocity(ball, { x: 0, y: 0 });
  bodies.setAngularVelocity(ball, 0);
}
