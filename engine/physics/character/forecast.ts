import { hullAt } from "../collision/hull.ts";
import type { Sweep } from "../collision/time_of_impact.ts";
import { ANGULAR_SPEED_CAP } from "../storage/limits.ts";
import { clamp, round, UNIT } from "../storage/numbers.ts";
import type { Scene } from "../storage/scene.ts";
import { BODY, NONE, SHAPE } from "../storage/tables.ts";
import { centerX, centerY } from "../storage/transform.ts";
import {
  groundOf,
  isCharacter,
  isDynamic,
  isPlanned,
  isRiding,
  MAX_STACK,
  travel,
} from "./memory.ts";
import { Support } from "./support.ts";

const feet = /* @__PURE__ */ new Support();

/**
 * Writes how the body of the shape with an index is expected to move in the coming tick. A
 * character that has not been moved yet is expected to stand still on whatever carries it.
 */
export function forecast(out: Sweep, scene: Scene, index: number): void {
  const words = scene.words;
  let body = scene.bodyOf(scene.shapes.at(index)), belt = 0;
  if (!isCharacter(words, body)) return loadSweep(out, scene, body);
  out.dx =
    out.dy =
    out.angle =
    out.pivotX =
    out.pivotY =
      0;
  for (let i = 0; isCharacter(words, body) && !isPlanned(words, body); i++) {
    const ground = groundOf(scene, body);
    if (ground === NONE || i === MAX_STACK) return;
    const carrier = scene.bodyOf(ground);
    if (isDynamic(words, carrier) && !isRiding(words, body)) return;
    if (isCharacter(words, carrier)) index = scene.shapes.indexAt(ground);
    belt += travel(scene, ground + SHAPE.SURFACE_SPEED);
    body = carrier;
  }
  loadSweep(out, scene, body);
  feet.directionX = 0;
  feet.directionY = -1;
  feet.find(scene.broadPhase.hulls, hullAt(index));
  out.dx += belt - round(out.angle * (feet.y - out.pivotY));
  out.dy += round(out.angle * (feet.x - out.pivotX));
  out.angle = 0;
}

function loadSweep(out: Sweep, scene: Scene, body: number): void {
  const words = scene.words, spin = words[body + BODY.ANGULAR_VELOCITY];
  out.dx = travel(scene, body + BODY.VELOCITY_X);
  out.dy = travel(scene, body + BODY.VELOCITY_Y);
  out.angle = clamp(spin, -ANGULAR_SPEED_CAP, ANGULAR_SPEED_CAP) / (UNIT * scene.tickRate);
  out.pivotX = spin === 0 ? 0 : centerX(words, body);
  out.pivotY = spin === 0 ? 0 : centerY(words, body);
}
