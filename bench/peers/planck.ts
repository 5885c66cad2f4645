import * as planck from "planck";
import type { Engine, World } from "./engine.ts";
import type { Body, Scene, Shape } from "./scene.ts";

/** planck, with its usual 8 velocity and 3 position iterations. */
export const engine: Engine = { name: "planck", build };

function build(scene: Scene): World {
  const { gravity, sleeping, friction, restitution } = scene;
  let world = new planck.World({ gravity: { x: 0, y: -gravity }, allowSleep: sleeping });
  let saved: ReturnType<typeof planck.Serializer.toJson>;
  function create(body: Body, x: number, y: number): planck.Body {
    const made = world.createBody({
      type: body.type ?? "dynamic",
      position: { x, y },
      angle: body.angle ?? 0,
      linearVelocity: { x: body.vx ?? 0, y: body.vy ?? 0 },
      angularVelocity: body.spin ?? 0,
      fixedRotation: body.lockRotation ?? false,
    });
    for (const shape of body.shapes.flatMap(shapesOf)) {
      made.createFixture(shape, { density: 1, friction, restitution });
    }
    return made;
  }
  for (const wall of scene.walls) create(wall, wall.x, wall.y);
  const bodies = scene.bodies.map((body) => create(body, body.x, body.y));
  for (const { a, b, anchor, limit } of scene.hinges) {
    const options = limit ? { enableLimit: true, lowerAngle: limit[0], upperAngle: limit[1] } : {};
    world.createJoint(new planck.RevoluteJoint(options, bodies[a], bodies[b], anchor));
  }
  return {
    step: () => world.step(1 / scene.rate, 8, 3),
    poses: () => bodies.map((body) => ({ ...body.getPosition(), angle: body.getAngle() })),
    setVelocity: (i, x, y) => bodies[i].setLinearVelocity({ x, y }),
    respawn(i, x, y) {
      world.destroyBody(bodies[i]);
      bodies[i] = create(scene.bodies[i], x, y);
    },
    castRay(x, y, dx, dy) {
      let nearest = 1;
      world.rayCast({ x, y }, { x: x + dx, y: y + dy }, (_, _point, _normal, at) => nearest = at);
      return nearest;
    },
    // A restored world has other bodies, so only a scene that leaves them alone can go back.
    snapshot: scene.play ? undefined : {
      save: () => void (saved = planck.Serializer.toJson(world)),
      restore: () => void (world = planck.Serializer.fromJson(saved)),
    },
  };
}

function shapesOf(shape: Shape): planck.Shape[] {
  switch (shape.type) {
    case "disc":
      return [new planck.Circle(shape.radius)];
    case "box":
      return [new planck.Box(shape.width / 2, shape.height / 2, shape.center)];
    case "capsule": {
      // planck has no capsule: its users join a box and two discs.
      const { from, to, radius } = shape, dx = to.x - from.x, dy = to.y - from.y;
      const middle = { x: from.x + dx / 2, y: from.y + dy / 2 };
      const shaft = new planck.Box(Math.hypot(dx, dy) / 2, radius, middle, Math.atan2(dy, dx));
      return [shaft, new planck.Circle(from, radius), new planck.Circle(to, radius)];
    }
    case "polygon":
      return [new planck.Polygon([...shape.points])];
  }
}
