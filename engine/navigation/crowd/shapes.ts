/**
 * The physics' shapes as an agent meets them: it walks round them, is shoved by them, and moves none.
 *
 * @module
 */
import { AABB } from "../../physics/collision/aabb.ts";
import { collide, NO_POINTS } from "../../physics/collision/collide.ts";
import { HULL, hullAt, SCRATCH_HULL, setCircle, VERTEX } from "../../physics/collision/hull.ts";
import { Manifold } from "../../physics/collision/manifold.ts";
import { Q30 } from "../../physics/storage/numbers.ts";
import { BODY } from "../../physics/storage/tables.ts";
import { AGENT } from "./agent.ts";
import { BERTH, type Detour } from "./detour.ts";
import type { Stage } from "./stage.ts";
import { METRE, toSteps } from "./units.ts";
import { MAX_SHAPES, MOVER, work } from "./workspace.ts";

/** A shape near an agent. The normal points at it, and `APPROACH` is its body's speed along that. */
export const NEAR = { INDEX: 0, GAP: 1, NORMAL_X: 2, NORMAL_Y: 3, APPROACH: 4, STRIDE: 5 } as const;

const manifold = new Manifold(), box = new Int32Array(AABB.STRIDE);

/** The shapes nearest to one agent, by gap and then by index. */
export class NearShapes {
  count = 0;
  readonly found = new Float64Array((MAX_SHAPES + 1) * NEAR.STRIDE);

  /** Finds those within `look` of the agent at an address, in Q16. The broad phase must be fresh. */
  find({ scene, words, solids }: Stage, row: number, look: number): void {
    const { broadPhase, shapes } = scene, { hulls } = broadPhase;
    const x = words[row + AGENT.POSITION], y = words[row + AGENT.POSITION + 1];
    const radius = words[row + AGENT.RADIUS], reach = radius + look;
    box[AABB.LEFT] = x - reach;
    box[AABB.BOTTOM] = y - reach;
    box[AABB.RIGHT] = x + reach;
    box[AABB.TOP] = y + reach;
    solids.user = words[row + AGENT.USER];
    this.count = 0;
    for (let i = broadPhase.query(box) - 1; i >= 0; i--) {
      const index = broadPhase.grid.found[i], shape = shapes.at(index);
      if (!solids.accepts(scene, shape)) continue;
      setCircle(hulls, SCRATCH_HULL.QUERY, x, y, radius);
      collide(manifold, hulls, SCRATCH_HULL.QUERY, hullAt(index), NO_POINTS);
      if (manifold.separation < look) this.#insert(words, row, index, scene.bodyOf(shape));
    }
  }

  /** Hides from a mover the directions of the shape at an address in `found`. */
  cover({ scene }: Stage, at: number, mover: number, detour: Detour): void {
    const { hulls } = scene.broadPhase,
      { movers } = work,
      hull = hullAt(this.found[at + NEAR.INDEX]);
    const first = hull + HULL.VERTICES, end = hull + hulls[hull + HULL.END];
    detour.discRadius = hulls[hull + HULL.RADIUS] * METRE;
    for (let vertex = first; vertex < end; vertex += VERTEX.STRIDE) {
      detour.discX = hulls[vertex + VERTEX.X] * METRE - movers[mover + MOVER.X];
      detour.discY = hulls[vertex + VERTEX.Y] * METRE - movers[mover + MOVER.Y];
      detour.cover(mover, vertex === first);
    }
  }

  /** Whether the shape at an address in `found` keeps a mover from the end of its leg. */
  coversEnd({ scene }: Stage, at: number, mover: number): boolean {
    const { hulls } = scene.broadPhase, { movers } = work, leg = movers[mover + MOVER.LEG];
    const x = toSteps(movers[mover + MOVER.X] + movers[mover + MOVER.HEADING_X] * leg);
    const y = toSteps(movers[mover + MOVER.Y] + movers[mover + MOVER.HEADING_Y] * leg);
    setCircle(hulls, SCRATCH_HULL.QUERY, x, y, toSteps((1 + BERTH) * movers[mover + MOVER.RADIUS]));
    collide(manifold, hulls, SCRATCH_HULL.QUERY, hullAt(this.found[at + NEAR.INDEX]), NO_POINTS);
    return manifold.separation < 0;
  }

  /** Sorts in the shape that the manifold is of. */
  #insert(words: Int32Array, row: number, index: number, body: number): void {
    const { found } = this, { normalX, normalY } = manifold, gap = manifold.separation * METRE;
    let at = this.count * NEAR.STRIDE;
    for (; at > 0; at -= NEAR.STRIDE) {
      const before = at - NEAR.STRIDE;
      if ((found[before + NEAR.GAP] - gap || found[before + NEAR.INDEX] - index) < 0) break;
      found.copyWithin(at, before, at);
    }
    found[at + NEAR.INDEX] = index;
    found[at + NEAR.GAP] = gap;
    found[at + NEAR.NORMAL_X] = normalX;
    found[at + NEAR.NORMAL_Y] = normalY;
    // v + ω × r. Along the normal it is the same at the agent's centre as where the two touch.
    const cos = words[body + BODY.COS] / Q30, sin = words[body + BODY.SIN] / Q30;
    const centerX = words[body + BODY.CENTER_X], centerY = words[body + BODY.CENTER_Y];
    const rx = words[row + AGENT.POSITION] - words[body + BODY.X] - cos * centerX + sin * centerY;
    const ry = words[row + AGENT.POSITION + 1] - words[body + BODY.Y] - sin * centerX -
      cos * centerY;
    const spin = words[body + BODY.ANGULAR_VELOCITY] * METRE;
    found[at + NEAR.APPROACH] = METRE * (normalX * (words[body + BODY.VELOCITY_X] - spin * ry) +
      normalY * (words[body + BODY.VELOCITY_Y] + spin * rx));
    if (this.count < MAX_SHAPES) this.count++;
  }
}
