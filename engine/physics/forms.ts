/**
 * The members of every object that a game hands to the physics. Each table must name all of its
 * type's members and no others, or it does not compile.
 *
 * @module
 */
import type { Vec2 } from "../math/numbers.ts";
import type * as Definitions from "./definitions.ts";
import { type Form, form, type Kinds, type KindsOf } from "./form.ts";
import type * as Joints from "./joint_definitions.ts";
import type { QueryFilter, ShapeQuery } from "./query_definitions.ts";

/** For each `type` of a union, its own members. */
type KindsByType<T extends { type: string }, Base> = {
  readonly [Type in T["type"]]: KindsOf<Extract<T, { type: Type }>, Base & { type: Type }>;
};

const OPTIONS: KindsOf<Definitions.PhysicsOptions> = {
  bodies: "integer",
  shapes: "integer",
  polygons: "integer",
  joints: "integer",
  contacts: "integer",
  events: "integer",
  gravity: "vector",
  sleeping: "boolean",
  bounceSpeed: "number",
  hitSpeed: "number",
};
const FILTER: KindsOf<Definitions.Filter> = {
  category: "integer",
  mask: "integer",
  group: "integer",
};
const SHAPE: KindsOf<Definitions.ShapeOptions> = {
  ...FILTER,
  density: "number",
  friction: "number",
  restitution: "number",
  surfaceSpeed: "number",
  enabled: "boolean",
  sensor: "boolean",
  events: "boolean",
  oneWay: "boolean",
  user: "integer",
};
const GEOMETRIES: KindsByType<Definitions.ShapeDefinition, Definitions.ShapeOptions> = {
  circle: { radius: "number", center: "vector" },
  box: { width: "number", height: "number", center: "vector", angle: "number" },
  capsule: { from: "vector", to: "vector", radius: "number" },
  polygon: { points: { list: "vector" }, radius: "number" },
  segment: { from: "vector", to: "vector" },
  chain: { points: { list: "vector" }, loop: "boolean" },
};

/** What `shapes.add` takes. */
export const SHAPE_FORM: Form<Definitions.ShapeDefinition> = shapeForm(SHAPE);
/** The same where only the geometry is read, so that one definition serves a body and a query. */
export const GEOMETRY_FORM: Form<Definitions.ShapeDefinition> = shapeForm(
  Object.fromEntries(Object.keys(SHAPE).map((name) => [name, "unread"])),
);

const BODY: KindsOf<Definitions.BodyDefinition> = {
  type: "name",
  position: "vector",
  angle: "number",
  velocity: "vector",
  angularVelocity: "number",
  shapes: { list: SHAPE_FORM },
  linearDamping: "number",
  angularDamping: "number",
  gravityScale: "number",
  lockRotation: "boolean",
  bullet: "boolean",
  canSleep: "boolean",
  enabled: "boolean",
  user: "integer",
};

const JOINT: KindsOf<Joints.JointOptions> = {
  bodyA: "integer",
  bodyB: "integer",
  collide: "boolean",
  breakForce: "bound",
  breakTorque: "bound",
};
const SPRING: KindsOf<Joints.Spring> = { hertz: "number", dampingRatio: "number" };
const LIMIT: KindsOf<Required<Joints.JointDrive>["limit"]> = { lower: "number", upper: "number" };
const MOTOR: KindsOf<Required<Joints.JointDrive>["motor"]> = {
  speed: "number",
  maxForce: "number",
};
const DRIVE: KindsOf<Joints.JointDrive> = {
  limit: form("a limit", LIMIT, { required: ["lower", "upper"] }),
  motor: form("a motor", MOTOR, { required: ["speed", "maxForce"] }),
  spring: form("a spring", SPRING, { required: ["hertz"] }),
};
const JOINTS: KindsByType<Joints.JointDefinition, Joints.JointOptions> = {
  distance: { anchorA: "vector", anchorB: "vector", length: "number", ...DRIVE },
  revolute: { anchor: "vector", ...DRIVE },
  prismatic: { anchor: "vector", axis: "vector", ...DRIVE },
  weld: { anchor: "vector", spring: DRIVE.spring },
  wheel: { anchor: "vector", axis: "vector", ...DRIVE },
  drag: { anchor: "vector", target: "vector", spring: DRIVE.spring, maxForce: "bound" },
};

const QUERY_FILTER: KindsOf<QueryFilter> = {
  mask: "integer",
  ignore: "integer",
  sensors: "boolean",
};
const QUERY: KindsOf<ShapeQuery> = {
  shape: GEOMETRY_FORM,
  position: "vector",
  angle: "number",
  ...QUERY_FILTER,
};

/** A game's `physics` member. */
export const OPTIONS_FORM: Form<Definitions.PhysicsOptions> = form("a game's physics", OPTIONS, {
  advise: (key) => belongs(key, { "the game itself": { numbers: "name", tickRate: "integer" } }),
});
/** What `createPhysics` takes. */
export const STANDALONE_FORM: Form<Definitions.PhysicsOptions> = form("the physics' options", {
  ...OPTIONS,
  numbers: "name",
  tickRate: "integer",
});
/** What `bodies.create` takes. */
export const BODY_FORM: Form<Definitions.BodyDefinition> = form("a body", BODY, {
  advise: adviseOnBodies,
});
/** What `setFilter` takes. */
export const FILTER_FORM: Form<Definitions.Filter> = form("a shape's filter", FILTER);
/** What `joints.create` takes. */
export const JOINT_FORM: Form<Joints.JointDefinition> = byType(JOINTS, (type, own) => {
  return form(`a ${type} joint`, { type: "name", ...JOINT, ...own }, {
    required: ["bodyA", "bodyB", "anchor", "anchorA", "anchorB", "axis"],
    advise: (key) =>
      belongs(key, {
        ...{ "a limit": LIMIT, "a motor": MOTOR, "a spring": SPRING },
        ...named(JOINTS, (type) => `a ${type} joint`),
      }),
  });
});
/** The filter of a ray or a point. */
export const QUERY_FILTER_FORM: Form<QueryFilter> = form("a query's filter", QUERY_FILTER, {
  isHot: true,
});
/** What `castShape` and `overlap` take. */
export const QUERY_FORM: Form<ShapeQuery> = form("a query", QUERY, {
  required: ["shape", "position"],
  isHot: true,
  advise: (key) => belongs(key, named(GEOMETRIES, () => "its shape")),
  // A body's definition may be lent to a query, mask and all, if the query has a mask of its own.
  fault: ({ mask, shape }) =>
    mask === undefined && (shape as Definitions.Filter | undefined)?.mask !== undefined
      ? `The "mask" in a query's shape is not read. It belongs to the query, beside "shape".`
      : undefined,
});

/**
 * A description may be spread into a definition. It is known by its `body`, and brings `points` and
 * a `radius` whatever the type.
 */
function shapeForm(options: Kinds): Form<Definitions.ShapeDefinition> {
  const make = (spare: Kinds, fault?: typeof lostCenter): Form =>
    byType(GEOMETRIES, (type, own) => {
      const required = ["width", "height", "from", "to", type === "polygon" ? "" : "radius"];
      return form(`a ${type}`, { type: "name", ...spare, ...own, ...options }, {
        required: [...required, "points"],
        advise: adviseOnBodies,
        fault,
      });
    });
  const defined = make({});
  const described = make({ body: "unread", points: "unread", radius: "unread" }, lostCenter);
  return {
    choose: (value) => ("body" in value && "points" in value ? described : defined).choose(value),
  };
}

function lostCenter({ type, center, points }: Record<string, unknown>): string | undefined {
  const point = (points as Vec2[] | undefined)?.[0];
  if (type !== "circle" || center !== undefined || !(point?.x || point?.y)) return undefined;
  return `The "points" of a described circle are not read. Give it center: points[0].`;
}

function byType<T>(
  types: Readonly<Record<string, Kinds>>,
  make: (type: string, own: Kinds) => Form,
): Form<T> {
  const forms = new Map<unknown, Form>();
  for (const type in types) forms.set(type, make(type, types[type]));
  return { choose: (value) => forms.get(value.type)?.choose(value) };
}

function adviseOnBodies(key: string): string | undefined {
  if (key === "mass") return `A body's mass follows from the "density" of its shapes.`;
  return belongs(key, {
    ...{ "a body": BODY, "a shape": SHAPE, "a query": { ignore: "integer" } },
    ...named(GEOMETRIES, (type) => `a ${type}`),
  });
}

/** Says which of `owners` have a member. */
function belongs(key: string, owners: Readonly<Record<string, Kinds>>): string | undefined {
  const names = Object.keys(owners).filter((name) => Object.hasOwn(owners[name], key));
  const last = names.pop();
  return last && `It belongs to ${names.length > 0 ? `${names.join(", ")} or ` : ""}${last}.`;
}

function named(
  types: Readonly<Record<string, Kinds>>,
  name: (type: string) => string,
): Record<string, Kinds> {
  const owners: Record<string, Kinds> = {};
  for (const type in types) owners[name(type)] = { ...owners[name(type)], ...types[type] };
  return owners;
}
