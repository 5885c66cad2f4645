import { type BotControls, fx, vector } from "../../mod.ts";
import { type Football, type Footballer, type FootballWorld, forward } from "./schema.ts";
import { opponents, type Team } from "./schema.ts";
import { teamSize, wantsOut } from "./teams.ts";

/** How far behind the ball a bot wants to stand, in metres. */
const RUN_UP = 0.7;
/** How far ahead it guesses where the ball will be. */
const FORESIGHT_SECONDS = 0.25;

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

    const team = chooseTeam(world, me);
    if (team === me.wish) asked = undefined;
    else if (team !== asked && controls.sendCommand(`team ${team}`)) asked = team;

    // Along the pitch, with the goal that it attacks on the positive side.
    const { bodies } = world.physics, ahead = forward(me.team);
    const along = ({ x }: typeof scratch): number => fx.toFloat(x) * ahead;
    const ball = along(bodies.position(world.state.ball, scratch)), ballY = fx.toFloat(scratch.y);
    const ballSoon = ball + along(bodies.velocity(world.state.ball, scratch)) * FORESIGHT_SECONDS;
    const here = along(bodies.position(me.body, scratch)), height = ballY - fx.toFloat(scratch.y);
    const keepsGoal = [...world.state.footballers].some((mate) =>
      mate.team === me.team &&
      Math.abs(along(bodies.position(mate.body, scratch)) - ball) < Math.abs(here - ball)
    );
    const post = (ballSoon - 2 * fx.toFloat(world.data.goal.line)) / 3;
    const way = (keepsGoal ? Math.min(post, ballSoon - RUN_UP) : ballSoon - RUN_UP) - here;
    const near = Math.abs(ballSoon - here) < 2.2, mustPass = ball < here && height < 1;
    controls.setInput({ jump: false });
    controls.setInput({
      run: way * ahead,
      jump: near && (mustPass || height > 1.2 && height < 4) || random.int(1, 25) === 1,
      kick: near && ball > here,
      loft: ball > 4 ? random.int(0, 1) : random.int(1, 2),
    });
  };
}

/** It evens the teams, and gives up its place to an opponent who asks for it. */
function chooseTeam(world: FootballWorld, me: Footballer): Team {
  const other = opponents(me.team), mate = wantsOut(world, me.team);
  const isNeeded = teamSize(world, me.team) > teamSize(world, other) + 1 || wantsOut(world, other);
  return isNeeded && (!mate || mate === me) ? other : me.team;
}
