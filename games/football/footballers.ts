import { math, vec2 } from "../../mod.ts";
import { CATEGORY, type FootballWorld, FORWARD, SEATS } from "./schema.ts";

const JUMP_GRACE_SECONDS = 0.12;

/**
 * Runs, jumps and kicks as each player asks. A kick takes all the ball's speed, so a fast shot can
 * be returned; two on one tick add up, so no seat has the last word.
 */
export function play(world: FootballWorld): void {
  const { data: { footballer: tuning }, physics, state, dt } = world, { bodies } = physics;
  const ball = bodies.position(state.ball);
  let shot;
  for (const { seat, input: { run, jump, kick, loft } } of world.players) {
    const me = state.footballers.at(seat)!;
    const position = bodies.position(me.body), velocity = bodies.velocity(me.body);
    velocity.x = math.moveToward(velocity.x, run * tuning.speed, tuning.acceleration * dt);

    if (jump.presses > 0) me.jumpGrace = JUMP_GRACE_SECONDS;
    // From the ground or another's head. The feet are narrower than the body: a wall is no footing.
    const jumps = me.jumpGrace > 0 && physics.castShape({
      shape: { type: "circle", radius: 0.9 * tuning.radius },
      position,
      mask: CATEGORY.scenery | CATEGORY.footballer,
      ignore: me.body,
    }, { x: 0, y: -0.12 });
    if (jumps) {
      velocity.y = tuning.jumpSpeed;
      world.emit("jump", ++me.jumps * SEATS + seat, { seat });
    }
    me.jumpGrace = jumps ? 0 : Math.max(me.jumpGrace - dt, 0);
    bodies.setVelocity(me.body, velocity);

    me.cooldown = Math.max(me.cooldown - dt, 0);
    const kicks = me.cooldown === 0 && (kick.down || kick.presses > 0);
    if (!kicks || !vec2.within(position, ball, tuning.reach)) continue;
    // Away from the footballer, but a ball that is nearly overhead goes forward.
    const push = vec2.fromAngle(tuning.kickAngles[loft], tuning.kickSpeed);
    if (ball.x < position.x - tuning.radius * FORWARD[me.team]) push.x *= -1;
    shot = shot ? vec2.add(shot, push) : push;
    me.cooldown = tuning.kickSeconds;
    state.lastTouch = me.handle;
    world.emit("kick", ++me.kicks * SEATS + seat, { seat, position: ball });
  }
  if (shot) bodies.setVelocity(state.ball, shot);
}
