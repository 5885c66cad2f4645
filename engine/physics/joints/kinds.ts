import type { JointDefinition } from "../joint_definitions.ts";
import { distance } from "./distance.ts";
import { drag } from "./drag.ts";
import type { JointKind } from "./kind.ts";
import { prismatic } from "./prismatic.ts";
import { revolute } from "./revolute.ts";
import { weld } from "./weld.ts";
import { wheel } from "./wheel.ts";

/** The names of the kinds of joint, in the order of their numbers in a joint's flags. */
export const KIND_NAMES = ["distance", "revolute", "prismatic", "weld", "wheel", "drag"] as const;

/** The kinds, in the same order. */
export const KINDS: readonly JointKind<JointDefinition>[] = [
  distance,
  revolute,
  prismatic,
  weld,
  wheel,
  drag,
];
