import type { ShapeDefinition } from "../../mod.ts";
import { CATEGORY, type FootballWorld } from "./schema.ts";

/** Builds the ground, the nets, the windmill and the ball. */
export function buildPitch({ data, physics: { bodies, joints }, state }: FootballWorld): void {
  const { outline, goal, windmill: { hub, span, thickness, speed, torque } } = data;
  const { radius, density, restitution, drag } = data.ball;
  /** A sensor that the ball reaches only once all of it is over the line. */
  const net = (side: number): ShapeDefinition<number> => ({
    type: "box",
    center: { x: side * (goal.line + goal.depth / 2 + radius), y: goal.height / 2 },
    width: goal.depth - 2 * radius,
    height: goal.height,
    sensor: true,
    mask: CATEGORY.ball,
  });
  const bodyA = bodies.create({
    type: "static",
    shapes: [{ type: "chain", points: outline, loop: true }, net(1), net(-1)],
  });
  const bodyB = state.windmill = bodies.create({
    position: hub,
    shapes: [
      { type: "box", width: span, height: thickness },
      { type: "box", width: thickness, height: span },
    ],
  });
  joints.create({
    type: "revolute",
    bodyA,
    bodyB,
    anchor: hub,
    motor: { speed, maxForce: torque },
  });
  state.ball = bodies.create({
    position: data.kickoff.ball,
    linearDamping: drag,
    angularDamping: 0.5,
    bullet: true,
    shapes: [{
      type: "circle",
      radius,
      density,
      restitution,
      category: CATEGORY.ball,
      events: true,
    }],
  });
}
