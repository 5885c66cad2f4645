/**
 * What a game hands to the physics. Units are metres, kilograms, seconds and radians, with y up.
 * The engine keeps no definition, so one object can be changed and used again. `N` is the type of a
 * fraction, which is `number` in a world of plain numbers.
 *
 * @module
 */
import type { Fixed } from "../math/fixed.ts";
import type { VectorOf } from "./fractions.ts";

/** A body's handle: an integer that fits a table's field. 0 is no body. */
export type BodyId = number & { readonly __body: true };
/** A shape's handle: an integer that fits a table's field. 0 is no shape. */
export type ShapeId = number & { readonly __shape: true };
/** A joint's handle: an integer that fits a table's field. 0 is no joint. */
export type JointId = number & { readonly __joint: true };

/** A world's capacities and settings. Only the rows in use are copied and hashed. */
export interface PhysicsOptions<N extends number = Fixed> {
  /** The most bodies, up to 32,768. 256 by default. */
  bodies?: number;
  /** The most shapes, up to 65,536. A chain takes one for each edge. Twice `bodies` by default. */
  shapes?: number;
  /** How many of the shapes may be polygons or tilted boxes. `bodies` by default. */
  polygons?: number;
  /** The most joints, up to 8,192. A quarter of `bodies` by default. */
  joints?: number;
  /** The most pairs of shapes that touch or nearly do, up to 65,536. 5 × `bodies` by default. */
  contacts?: number;
  /** The most events in a tick, up to 65,536. Twice `bodies` by default. */
  events?: number;
  /** In m/s². (0, -10) by default; a game seen from above wants (0, 0). */
  gravity?: Readonly<VectorOf<N>>;
  /** Whether bodies that rest for half a second stop costing time. True by default. */
  sleeping?: boolean;
  /** Slower impacts do not bounce. By default, the speed that gravity gives in 0.1 s. */
  bounceSpeed?: N;
  /** Slower impacts make no `hit` event. 1 m/s by default. */
  hitSpeed?: N;
}

/** A static body never moves, a kinematic one moves only as told, and a dynamic one is pushed. */
export type BodyType = "static" | "kinematic" | "dynamic";

/**
 * What `bodies.create` takes. With nothing set, it is a dynamic body of 1 kg at the origin. Damping,
 * `gravityScale` and `bullet` are kept by a body of any type, and act while it is dynamic.
 */
export interface BodyDefinition<N extends number = Fixed> {
  /** How it moves. `"dynamic"` by default. */
  type?: BodyType;
  /** Where its origin lies, within ±2,048 m. The world's origin by default. */
  position?: Readonly<VectorOf<N>>;
  /** In radians, anticlockwise. */
  angle?: N;
  /** Of its centre of mass, in m/s: up to 256 along each axis. */
  velocity?: Readonly<VectorOf<N>>;
  /** In rad/s, anticlockwise. */
  angularVelocity?: N;
  /** Its shapes, placed relative to its origin. */
  shapes?: readonly ShapeDefinition<N>[];
  /** The rate at which its velocity decays, in 1/s. */
  linearDamping?: N;
  /** The rate at which its spin decays, in 1/s. */
  angularDamping?: N;
  /** How much of gravity it feels. 1 by default. */
  gravityScale?: N;
  /** Whether it never turns. */
  lockRotation?: boolean;
  /** Whether it is kept from passing through moving bodies and sensors as well as static ones. */
  bullet?: boolean;
  /** Whether it may fall asleep. True by default. */
  canSleep?: boolean;
  /** True by default. While it is switched off it stays where it is, and meets nothing. */
  enabled?: boolean;
  /** Any 32-bit integer, such as the handle of the game's row. Events and queries report it. */
  user?: number;
}

/** Two shapes meet when each one's mask has a bit of the other's category, unless in one group. */
export interface Filter {
  /** What it is, as 16 bits. 1 by default. */
  category?: number;
  /** What it meets, as 16 bits. Everything by default. */
  mask?: number;
  /** Shapes with the same group from 1 to 65,535 never meet: a gun and its bullets, say. */
  group?: number;
}

/** What every kind of shape may have. */
export interface ShapeOptions<N extends number = Fixed> extends Filter {
  /** In kg/m². 1 by default, and 0 for a sensor. */
  density?: N;
  /** From 0 to 15, and 0.6 by default. A contact uses the geometric mean of its two shapes'. */
  friction?: N;
  /** From 0, the default, to 1. A contact uses the greater of its two shapes'. */
  restitution?: N;
  /** For a conveyor: how fast its surface runs clockwise, in m/s. Its top then carries toward +x. */
  surfaceSpeed?: N;
  /** True by default. While it is switched off it meets nothing, and weighs nothing. */
  enabled?: boolean;
  /** Whether it only reports what overlaps it, and stops nothing. */
  sensor?: boolean;
  /** Whether its contacts make events. One of the two shapes is enough. Sensors always do. */
  events?: boolean;
  /** Whether it stops only what lands on it from its body's +y side. */
  oneWay?: boolean;
  /** Any 32-bit integer. Unless it is 0, events and queries report it in place of the body's. */
  user?: number;
}

/** Everything within `radius` of a point. */
export interface CircleDefinition<N extends number = Fixed> extends ShapeOptions<N> {
  /** Selects a disc, which is the cheapest shape to collide. */
  type: "circle";
  /** In metres, at least 0.025. */
  radius: N;
  /** In the body's local space. Its origin by default. */
  center?: Readonly<VectorOf<N>>;
}

/** A rectangle with sharp corners. For round ones, give a polygon a `radius`. */
export interface BoxDefinition<N extends number = Fixed> extends ShapeOptions<N> {
  /** Selects a rectangle. With an `angle` it takes a row of `polygons`. */
  type: "box";
  /** The whole width, at least 0.05. */
  width: N;
  /** The whole height, at least 0.05. */
  height: N;
  /** In the body's local space. Its origin by default. */
  center?: Readonly<VectorOf<N>>;
  /** Its tilt on the body. */
  angle?: N;
}

/** Everything within `radius` of a line. */
export interface CapsuleDefinition<N extends number = Fixed> extends ShapeOptions<N> {
  /** Selects a capsule, the usual shape of a character. */
  type: "capsule";
  /** The centre of one end. */
  from: Readonly<VectorOf<N>>;
  /** The centre of the other end. If it equals `from`, the shape is a circle. */
  to: Readonly<VectorOf<N>>;
  /** Half its thickness, at least 0.025 m. */
  radius: N;
}

/** A convex polygon. For a concave outline, give the body several. */
export interface PolygonDefinition<N extends number = Fixed> extends ShapeOptions<N> {
  /** Selects a convex polygon, which takes a row of `polygons`. */
  type: "polygon";
  /** 3 to 8 corners, in order, either way round. */
  points: readonly Readonly<VectorOf<N>>[];
  /** Grows it by this much, which rounds its corners. */
  radius?: N;
}

/** A line that is solid from both sides. It has no mass, so it is not for dynamic bodies. */
export interface SegmentDefinition<N extends number = Fixed> extends ShapeOptions<N> {
  /** Selects one two-sided edge. */
  type: "segment";
  /** One end, in the body's local space. */
  from: Readonly<VectorOf<N>>;
  /** The other end, at least 0.05 m away. */
  to: Readonly<VectorOf<N>>;
}

/**
 * Terrain: joined edges with no seams to snag on. Not for dynamic bodies. It stops what comes from
 * the left of its direction, so draw ground from left to right, and a room anticlockwise.
 */
export interface ChainDefinition<N extends number = Fixed> extends ShapeOptions<N> {
  /** Selects a run of one-sided edges, each of which takes a row of `shapes`. */
  type: "chain";
  /** Its vertices in order: at least 2, or 3 for a loop, and 0.05 m or more apart. */
  points: readonly Readonly<VectorOf<N>>[];
  /** Whether the last point is joined to the first. */
  loop?: boolean;
}

/** Any shape but a chain: those that a query can cast or test. */
export type ConvexDefinition<N extends number = Fixed> =
  | CircleDefinition<N>
  | BoxDefinition<N>
  | CapsuleDefinition<N>
  | PolygonDefinition<N>
  | SegmentDefinition<N>;

/** What a body's `shapes` and `shapes.add` take. */
export type ShapeDefinition<N extends number = Fixed> = ConvexDefinition<N> | ChainDefinition<N>;
