import { fixed, fx, type ShapeDefinition } from "../../mod.ts";
import { CATEGORY, type FootballWorld, forward, type Team } from "./schema.ts";

/** The `user` word of the sensor in the goal that each team attacks. A footballer's is a handle. */
export const NET: Readonly<Record<Team, number>> = { red: -1, blue: -2 };

/** Builds the ground, the nets, the windmill and the ball from the pitch's data. */
export function buildPitch(world: FootballWorld): void {
  const { data: { outline, windmill, ball, kickoff }, physics: { bodies, joints }, state } = world;
  const ground = bodies.create({
    type: "static",
    shapes: [{ type: "chain", points: outline, loop: true }, net(world, "red"), net(world, "blue")],
  });
  state.windmill = bodies.create({
    position: windmill.hub,
    shapes: [
      { type: "box", width: windmill.span, height: windmill.thickness },
      { type: "box", width: windmill.thickness, height: windmill.span },
    ],
  });
  joints.create({
    type: "revolute",
    bodyA: ground,
    bodyB: state.windmill,
    anchor: windmill.hub,
    motor: { speed: windmill.speed, maxForce: windmill.torque },
  });
  state.ball = bodies.create({
    position: kickoff.ball,
    linearDamping: ball.drag,
    angularDamping: fixed(0.5),
    bullet: true,
    shapes: [{
      type: "circle",
      radius: ball.radius,
      density: ball.density,
      restitution: ball.restitution,
      category: CATEGORY.ball,
      events: true,
    }],
  });
}

/** A sensor that the ball reaches only once all of it is over the line. */
function net({ data: { goal, ball } }: FootballWorld, attackers: Team): ShapeDefinition {
  const width = fx.sub(goal.depth, fx.scale(ball.radius, 2));
  const middle = fx.sub(fx.add(goal.line, goal.depth), fx.scale(width, 1, 2));
  return {
    type: "box",
    center: { x: fx.scale(middle, forward(attackers)), y: fx.scale(goal.height, 1, 2) },
    width,
    height: goal.height,
    sensor: true,
    mask: CATEGORY.ball,
    user: NET[attackers],
  };
}
