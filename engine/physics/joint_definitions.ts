/**
 * What a game hands to `joints.create`, in the units of `definitions.ts`.
 *
 * @module
 */
import type { Fixed } from "../math/fixed.ts";
import type { BodyId } from "./definitions.ts";
import type { VectorOf } from "./fractions.ts";

/** A spring, described so that it behaves alike whatever the masses. */
export interface Spring<N extends number = Fixed> {
  /** Its natural frequency, up to 120. */
  hertz: N;
  /** 0, the default, rings on; 1 settles without overshoot. */
  dampingRatio?: N;
}

/** What every kind of joint has. Anchors and axes are given in the world, as the bodies now lie. */
export interface JointOptions<N extends number = Fixed> {
  /** The body that angles and travel are measured from. At least one of the two is dynamic. */
  bodyA: BodyId;
  /** The body that moves against it, which cannot be the same one. */
  bodyB: BodyId;
  /** Whether the two still collide with each other. False by default. */
  collide?: boolean;
  /** It breaks in a step in which its force is over this many newtons. By default it never does. */
  breakForce?: N;
  /** The same for its torque about the anchor, in newton-metres. */
  breakTorque?: N;
}

/** What may act on the one way in which a joint moves: metres along it, or radians about it. */
export interface JointDrive<N extends number = Fixed> {
  /** Stops at each end. */
  limit?: { lower: N; upper: N };
  /** Drives at `speed`, with at most `maxForce` newtons, or newton-metres about a hinge. */
  motor?: { speed: N; maxForce: N };
  /** Pulls it back to where it rests. */
  spring?: Spring<N>;
}

/** A rod between two points. With a limit, a motor or a spring, a rope, a ram or a spring. */
export interface DistanceJointDefinition<N extends number = Fixed>
  extends JointOptions<N>, JointDrive<N> {
  /** Selects a joint whose position is the distance between its anchors, in metres. */
  type: "distance";
  /** The point on `bodyA`. */
  anchorA: Readonly<VectorOf<N>>;
  /** The point on `bodyB`. */
  anchorB: Readonly<VectorOf<N>>;
  /** Its length at rest. By default, how far apart the anchors are. */
  length?: N;
}

/** A hinge. Its angle starts at 0, and its limits lie within ±3.09. */
export interface RevoluteJointDefinition<N extends number = Fixed>
  extends JointOptions<N>, JointDrive<N> {
  /** Selects a joint whose position is B's angle against A, in radians. */
  type: "revolute";
  /** The pivot that both bodies turn about, in the world. */
  anchor: Readonly<VectorOf<N>>;
}

/** A slider. Its travel starts at 0. */
export interface PrismaticJointDefinition<N extends number = Fixed>
  extends JointOptions<N>, JointDrive<N> {
  /** Selects a joint whose position is B's travel along the axis, in metres. */
  type: "prismatic";
  /** A point on the rail. */
  anchor: Readonly<VectorOf<N>>;
  /** The rail's direction, which turns with `bodyA`. Any length but zero. */
  axis: Readonly<VectorOf<N>>;
}

/** Holds two bodies as one. */
export interface WeldJointDefinition<N extends number = Fixed> extends JointOptions<N> {
  /** Selects a joint that leaves no freedom, unless it has a spring. */
  type: "weld";
  /** Where they are joined. */
  anchor: Readonly<VectorOf<N>>;
  /** Lets it bend about the anchor. */
  spring?: Spring<N>;
}

/** A wheel on its suspension. `bodyB` spins freely, and slides along an axis of `bodyA`. */
export interface WheelJointDefinition<N extends number = Fixed>
  extends JointOptions<N>, JointDrive<N> {
  /** Selects a joint whose position, limit and spring are along the axis, and whose motor turns. */
  type: "wheel";
  /** The axle, in the world. */
  anchor: Readonly<VectorOf<N>>;
  /** The suspension's direction, which turns with `bodyA`. Any length but zero. */
  axis: Readonly<VectorOf<N>>;
}

/** Drags a point of `bodyB` to a target, as a mouse or a hand does. The two bodies still collide. */
export interface DragJointDefinition<N extends number = Fixed> extends JointOptions<N> {
  /** Selects a joint whose position is the distance left to the target, in metres. */
  type: "drag";
  /** The point by which `bodyB` is held, in the world. */
  anchor: Readonly<VectorOf<N>>;
  /** Where it is dragged to, which moves with `bodyA`. By default the anchor. See `setTarget`. */
  target?: Readonly<VectorOf<N>>;
  /** How it pulls. By default at 5 Hz, with no overshoot. */
  spring?: Spring<N>;
  /** The most that it pulls with, in newtons. By default there is no bound. */
  maxForce?: N;
}

/** What `joints.create` takes. */
export type JointDefinition<N extends number = Fixed> =
  | DistanceJointDefinition<N>
  | RevoluteJointDefinition<N>
  | PrismaticJointDefinition<N>
  | WeldJointDefinition<N>
  | WheelJointDefinition<N>
  | DragJointDefinition<N>;
