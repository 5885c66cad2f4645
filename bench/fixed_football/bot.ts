import { type BotControls, fx, type Vector, vector } from "../../mod.ts";
import { type Football, type Footballer, type FootballWorld, forward } from "./schema.ts";
import { opponents, type Team } from "./schema.ts";
import { teamSize, wantsOut } from "./teams.ts";

/** How far behind the ball a bot wants to stand, in metres. */
const RUN_UP = 0.7;
/** How far ahead it guesses where the ball will be. */
const FORESIGHT_SECONDS = 0.25;
/** From this near, it plays the ball. */
const NEAR = 2.2;
/** An opponent this close in front of the ball is worth lobbing. */
const BLOCKING_RANGE = 4;

const scratch = vector();

/**
 * A bot that gets behind the ball and kicks it forward, or keeps goal while its mate is nearer. It
 * is outside the world, so ordinary numbers will do.
 */
export function createBot(controls: BotControls<Football>): (world: FootballWorld) => void {
  const { seat, random } = controls;
  let ticksToWait = 0, asked: Team | undefined;
  return (world) => {
    const me = world.state.footballers.at(seat);
    if (--ticksToWait > 0 || !me) return;
    ticksToWait = world.ticks(random.int(110, 220) / 1000);

    const team = world.players.at(seat)?.connected ? chooseTeam(world, me) : me.wish;
    if (team === me.wish) asked = undefined;
    else if (team !== asked && controls.sendCommand(`team ${team}`)) asked = team;

    play(world, me, controls);
  };
}

function play(world: FootballWorld, me: Footballer, controls: BotControls<Football>): void {
  const { physics: { bodies }, state } = world, { random } = controls;
  // Along the pitch, with the goal that it attacks on the positive side.
  const ahead = forward(me.team), along = ({ x }: Vector): number => fx.toFloat(x) * ahead;
  const placeOf = ({ body }: Footballer): number => along(bodies.position(body, scratch));
  const ball = along(bodies.position(state.ball, scratch)), ballY = fx.toFloat(scratch.y);
  const ballSoon = ball + along(bodies.velocity(state.ball, scratch)) * FORESIGHT_SECONDS;
  const here = placeOf(me), height = ballY - fx.toFloat(scratch.y);

  let keepsGoal = false, isBlocked = false;
  for (const other of state.footballers) {
    const gap = placeOf(other) - ball;
    if (other.team === me.team) keepsGoal ||= Math.abs(gap) < Math.abs(here - ball);
    else isBlocked ||= gap > 0 && gap < BLOCKING_RANGE;
  }
  const post = (ballSoon - 2 * fx.toFloat(world.data.goal.line)) / 3;
  const way = (keepsGoal ? Math.min(post, ballSoon - RUN_UP) : ballSoon - RUN_UP) - here;
  const isNear = Math.abs(ballSoon - here) < NEAR;
  // Running back through a low ball would carry it towards its own goal.
  const mustHurdle = ball < here && height < 1, canHead = height > 1.2 && height < 4;
  // Let go first, so that a jump is a new press.
  controls.setInput({ jump: false });
  controls.setInput({
    run: way * ahead,
    jump: isNear && (mustHurdle || canHead) || random.int(1, 25) === 1,
    kick: isNear && ball > here,
    loft: (ballY > 2 ? 0 : 1) + (isBlocked ? random.int(0, 1) : 0),
  });
}

/** It evens the teams, and gives up its place to an opponent who asks for it. */
function chooseTeam(world: FootballWorld, me: Footballer): Team {
  const other = opponents(me.team), mate = wantsOut(world, me.team);
  const isNeeded = teamSize(world, me.team) > teamSize(world, other) + 1 || wantsOut(world, other);
  return isNeeded && (!mate || mate === me) ? other : me.team;
}
