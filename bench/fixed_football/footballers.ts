import { type BodyId, fixed, fx, vec, vector } from "../../mod.ts";
import { CATEGORY, type Footballer, type FootballInput, type FootballWorld } from "./schema.ts";
import { forward, MAX_PLAYERS, type Team } from "./schema.ts";

const JUMP_GRACE_SECONDS = fixed(0.12);
const FOOTING = vector(0, -0.12);

// Scratch, written before each use, so that a tick allocates nothing.
const position = vector();
const ball = vector();
const velocity = vector();
const shot = vector();
const feet = {
  shape: { type: "circle" as const, radius: fx.ZERO },
  position,
  mask: CATEGORY.scenery | CATEGORY.footballer,
  ignore: 0 as BodyId,
};

/** Brings a new player's footballer on. */
export function addFootballer(world: FootballWorld, seat: number, team: Team): void {
  const footballer = world.state.footballers.spawn(seat)!;
  footballer.team = footballer.wish = team;
  footballer.body = world.physics.bodies.create({
    lockRotation: true,
    user: footballer.handle,
    shapes: [{
      type: "circle",
      radius: world.data.footballer.radius,
      friction: fx.ZERO,
      category: CATEGORY.footballer,
    }],
  });
  place(world, footballer);
}

/** Stands a footballer on a spot in its own half: the front one, unless a lower seat has that. */
export function place(world: FootballWorld, footballer: Footballer): void {
  const { data, physics: { bodies } } = world;
  let rank = 0;
  for (const mate of world.state.footballers) {
    if (mate.team === footballer.team && mate.index < footballer.index) rank++;
  }
  const x = fx.scale(data.kickoff.spots[rank], -forward(footballer.team));
  bodies.setPosition(footballer.body, vec.set(position, x, data.footballer.radius));
  bodies.setVelocity(footballer.body, vec.set(velocity, fx.ZERO, fx.ZERO));
  footballer.placings++;
}

/** Runs and jumps as the player asks. */
export function move(world: FootballWorld, footballer: Footballer, input: FootballInput): void {
  const { data: { footballer: tuning }, physics: { bodies }, dt } = world;
  bodies.velocity(footballer.body, velocity);
  const most = fx.mul(tuning.acceleration, dt);
  const wanted = fx.sub(fx.mul(input.run, tuning.speed), velocity.x);
  velocity.x = fx.add(velocity.x, fx.clamp(wanted, fx.neg(most), most));

  if (input.jump.presses > 0) footballer.jumpGrace = JUMP_GRACE_SECONDS;
  if (footballer.jumpGrace > 0 && hasFooting(world, footballer)) {
    velocity.y = tuning.jumpSpeed;
    footballer.jumpGrace = fx.ZERO;
    world.emit("jump", ++footballer.jumps * MAX_PLAYERS + footballer.index).seat = footballer.index;
  }
  footballer.jumpGrace = fx.max(fx.sub(footballer.jumpGrace, dt), fx.ZERO);
  bodies.setVelocity(footballer.body, velocity);
}

/**
 * Lets every footballer kick who asks to and is in reach. A kick takes all the ball's speed, so a
 * fast shot can be returned; two on one tick add up, so no seat has the last word.
 */
export function takeKicks(world: FootballWorld): void {
  const { data: { footballer: tuning }, physics: { bodies }, state, dt } = world;
  let kicked = false;
  bodies.position(state.ball, ball);
  vec.set(shot, fx.ZERO, fx.ZERO);
  for (const { seat, input: { kick, loft } } of world.players) {
    const footballer = state.footballers.at(seat)!;
    footballer.cooldown = fx.max(fx.sub(footballer.cooldown, dt), fx.ZERO);
    if (footballer.cooldown > 0 || !(kick.down || kick.presses > 0)) continue;
    if (!vec.within(bodies.position(footballer.body, position), ball, tuning.reach)) continue;

    // Away from the footballer, but a ball that is nearly overhead goes forward.
    const lead = fx.add(
      fx.sub(ball.x, position.x),
      fx.scale(tuning.radius, forward(footballer.team)),
    );
    vec.fromAngle(velocity, tuning.kickAngles[loft], tuning.kickSpeed);
    if (lead < 0) velocity.x = fx.neg(velocity.x);
    vec.add(shot, shot, velocity);
    kicked = true;
    footballer.cooldown = tuning.kickSeconds;
    state.lastTouch = seat;
    const event = world.emit("kick", ++footballer.kicks * MAX_PLAYERS + seat);
    event.seat = seat;
    event.position = ball;
  }
  if (kicked) bodies.setVelocity(state.ball, shot);
}

/** Whether it stands on the ground or on another's head. */
function hasFooting({ data, physics }: FootballWorld, footballer: Footballer): boolean {
  // A little narrower than the body, so that a wall beside it is no footing.
  feet.shape.radius = fx.scale(data.footballer.radius, 9, 10);
  feet.ignore = footballer.body;
  physics.bodies.position(footballer.body, position);
  return physics.castShape(feet, FOOTING) !== undefined;
}
