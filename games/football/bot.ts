import type { BotControls } from "../../mod.ts";
import { type Football, type Footballer, type FootballWorld, FORWARD } from "./schema.ts";
import { squad, wantsOut } from "./teams.ts";

/** In metres: how far behind the ball it stands, from where it plays it, and whom it lobs. */
const RUN_UP = 0.7, NEAR = 2.2, BLOCKING_RANGE = 4;
/** How far ahead it guesses where the ball will be. */
const FORESIGHT_SECONDS = 0.25;

/** A bot that gets behind the ball and kicks it forward, or keeps goal while its mate is nearer. */
export function createBot(controls: BotControls<Football>) {
  const { seat, random } = controls;
  let ticksToWait = 0;
  return (world: FootballWorld) => {
    const { data, physics: { bodies }, state } = world, me = state.footballers.at(seat);
    if (--ticksToWait > 0 || !me) return;
    ticksToWait = world.ticks(random.int(110, 220) / 1000);

    // Unless it stands in for someone, it evens the teams and trades with whoever asks.
    const other = me.team === "red" ? "blue" : "red";
    const ours = squad(world, me.team), theirs = squad(world, other);
    const isNeeded = ours.length > theirs.length + 1 || theirs.some(wantsOut);
    const wish = isNeeded && (ours.find(wantsOut) ?? me) === me ? other : me.team;
    if (wish !== me.wish && world.players.at(seat)?.connected) {
      controls.sendCommand("team", { wish });
    }

    // Along the pitch, with the goal that it attacks on the positive side.
    const ahead = FORWARD[me.team], { x, y } = bodies.position(state.ball), ball = x * ahead;
    const soon = ball + bodies.velocity(state.ball).x * ahead * FORESIGHT_SECONDS;
    const gap = ({ body }: Footballer) => bodies.position(body).x * ahead - ball;
    const here = ball + gap(me), height = y - bodies.position(me.body).y;
    const keepsGoal = ours.some((it) => Math.abs(gap(it)) < Math.abs(gap(me)));
    const isBlocked = theirs.some((it) => gap(it) > 0 && gap(it) < BLOCKING_RANGE);
    const post = keepsGoal ? (soon - 2 * data.goal.line) / 3 : Infinity;
    const isNear = Math.abs(soon - here) < NEAR;
    // Running back through a low ball would carry it towards its own goal.
    const mustHurdle = ball < here && height < 1, canHead = height > 1.2 && height < 4;
    // Let go first, so that a jump is a new press.
    controls.setInput({ jump: false });
    controls.setInput({
      run: (Math.min(post, soon - RUN_UP) - here) * ahead,
      jump: isNear && (mustHurdle || canHead) || random.int(1, 25) === 1,
      kick: isNear && ball > here,
      loft: (y > 2 ? 0 : 1) + (isBlocked ? random.int(0, 1) : 0),
    });
  };
}
