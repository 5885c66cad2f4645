// Is only type-checked, by types_check.ts. Each line that expects an error must have one.
import {
  type BodyDefinition,
  createPhysics,
  type Fixed,
  fixed,
  type Hit,
  moveCharacter,
  type Movement,
  type Physics,
  type StandalonePhysics,
  type Vector,
  vector,
} from "../../mod.ts";

const plain = createPhysics({ numbers: "plain", gravity: { x: 0, y: -9.8 }, tickRate: 30 });
const crate: BodyDefinition<number> = { shapes: [{ type: "box", width: 1, height: 0.5 }] };
const body = plain.bodies.create(crate), position = plain.bodies.position(body);
position.x += 0.5;
moveCharacter(plain, body, position, { stepHeight: 0.2 }) satisfies Movement<number>;
plain.castRayAll(position, position, { mask: 1 }) satisfies Hit<number>[];
plain.numbers satisfies "plain";
// @ts-expect-error: a plain world is no fixed one,
plain satisfies Physics;
// @ts-expect-error: nor are its parts,
plain.bodies satisfies Physics["bodies"];
// @ts-expect-error: nor its results.
position satisfies Vector;

const inFixed = createPhysics({ gravity: vector(0, -9.8) });
inFixed.bodies.mass(body) satisfies Fixed;
moveCharacter(inFixed, body, vector(), { mass: fixed(70) }) satisfies Movement;
// @ts-expect-error: a fixed world is no plain one,
inFixed satisfies Physics<number>;
// @ts-expect-error: and takes no plain number,
inFixed.bodies.create(crate);
// @ts-expect-error: in its options
createPhysics({ hitSpeed: 2 });
// @ts-expect-error: or for a character.
moveCharacter(inFixed, body, { x: 1, y: 0 });

// Types that a program derives from the functions are those of fixed point.
export const derived = (
  physics: ReturnType<typeof createPhysics>,
  movement: ReturnType<typeof moveCharacter>,
  count: ReturnType<Physics["castRayAll"]>,
  options: Parameters<typeof createPhysics>[0],
): [StandalonePhysics, Movement, number, Physics] => [
  physics,
  movement,
  count,
  createPhysics(options),
];
