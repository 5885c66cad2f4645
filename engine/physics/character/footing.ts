/**
 * What a character can stand on: a floor, which is no steeper than `maxSlope`; a ledge, which is
 * steep where it is touched but levels out within `stepHeight`; or a wedge, in which it can fall no
 * further and so had better be able to jump.
 *
 * @module
 */
import { HULL, SCRATCH_HULL } from "../collision/hull.ts";
import { clamp } from "../storage/numbers.ts";
import { NONE, SHAPE } from "../storage/tables.ts";
import { Transform } from "../storage/transform.ts";
import { type Caster, isAt } from "./caster.ts";
import { travel } from "./memory.ts";
import { type Obstacle, RANK } from "./obstacle.ts";
import { Support } from "./support.ts";
import { FLUSH, SKIN } from "./tolerances.ts";

/** A normal within 7° of level is a wall's to land on, and within 1° even to one that walks. */
const MIN_LANDING_NORMAL_Y = 1 / 8, MIN_WALKING_NORMAL_Y = 1 / 64;
/** The most shapes that a ledge is followed across. */
const MAX_LEDGE_PIECES = 16;
/** Farther than any point of contact is from a character's middle. */
const PREFERENCE = 1 << 24;

const support = /* @__PURE__ */ new Support();

/** The ground under a character. */
export class Footing {
  /** The steepest slope that is a floor. */
  readonly maxSlope = new Transform();
  stepHeight = 0;
  /** The address of the shape that it stands on, or `NONE`. The rest means nothing without one. */
  shape = NONE;
  normalX = 0;
  normalY = 0;
  /** Where along x it bears the character: as nearly under its middle as it reaches. */
  x = 0;
  /** The height from which the next step is measured. */
  height = 0;
  /** The velocity of its surface there. */
  velocityX = 0;
  velocityY = 0;
  /** The height of the ledge that `findLedge` found, and of the character's lowest point then. */
  ledgeHeight = 0;
  bottom = 0;
  readonly #caster: Caster;

  constructor(caster: Caster) {
    this.#caster = caster;
  }

  /** Whether it stands on a ledge or in a wedge. */
  get isSteep(): boolean {
    return this.normalY < this.maxSlope.cos;
  }

  /**
   * Stands on the best ground among the caster's contacts. If there is none it returns false, and
   * changes nothing. `walking` is whether it was on the ground a moment ago.
   */
  find(walking: boolean): boolean {
    const { contacts, surroundings: { hulls } } = this.#caster;
    const middle = hulls[SCRATCH_HULL.QUERY + HULL.CENTROID_X];
    let least = Infinity;
    for (let i = 0; i < contacts.count; i++) {
      const contact = contacts.items[i], { x1, x2, normalY, hiddenBy } = contact;
      if (normalY <= 0) continue;
      const x = clamp(middle, Math.min(x1, x2), Math.max(x1, x2));
      const isFloor = normalY >= this.maxSlope.cos;
      // A floor before anything steeper, then what cannot be pushed, then what is under its middle.
      const cost = Math.abs(x - middle) +
        PREFERENCE * ((isFloor ? 0 : 2) + (contact.rank > RANK.PLATFORM ? 1 : 0));
      if (cost >= least) continue;
      // The top of a tile that lies behind a wall is only a seam in that wall.
      if (hiddenBy !== undefined && !(isFloor && hiddenBy.normalY >= this.maxSlope.cos)) continue;
      const isLedge = !isFloor &&
        normalY > (walking ? MIN_WALKING_NORMAL_Y : MIN_LANDING_NORMAL_Y) &&
        this.findLedge(contact, walking);
      if (!isFloor && !isLedge && !this.#isWedged(contact)) continue;
      least = cost;
      this.#standOn(contact);
      this.x = x;
      this.height = isLedge ? this.ledgeHeight : contact.pointY;
    }
    return least < Infinity;
  }

  /**
   * Whether a steep contact levels out within a step of the character's feet. It does so at the
   * obstacle's support point for the steepest floor's normal, unless another shape goes on from there.
   */
  findLedge(contact: Obstacle, walking: boolean): boolean {
    const { items, count, hulls } = this.#caster.surroundings, step = this.stepHeight + SKIN;
    support.directionX = 0;
    support.directionY = -1;
    support.find(hulls, SCRATCH_HULL.QUERY);
    this.bottom = support.y;
    support.directionX = contact.normalX < 0 ? -this.maxSlope.sin : this.maxSlope.sin;
    support.directionY = this.maxSlope.cos;
    support.find(hulls, contact.place(hulls));
    for (let piece = 0; piece < MAX_LEDGE_PIECES; piece++) {
      const { x, y, reach } = support;
      // On steep stairs a round foot rests on one edge while its lowest point is under the last.
      const isOnEdge = walking && Math.abs(y - contact.pointY) <= SKIN;
      if (y - this.bottom > (isOnEdge ? 2 * step : step)) return false;
      if (Math.abs(x - contact.pointX) > step) return false;
      let next = 0;
      for (; next < count; next++) {
        const other = items[next];
        if (other.passable || other.oneWay && !contact.oneWay) continue;
        if (other.touching && other.normalY >= this.maxSlope.cos) continue;
        support.find(hulls, other.place(hulls));
        const goesOn = support.reach > reach + FLUSH && support.y > y;
        if (goesOn && isAt(hulls, other, x | 0, y | 0)) break;
      }
      this.ledgeHeight = y;
      if (next === count) return true;
    }
    return false;
  }

  /** Whether a plane on the other side keeps the character from sliding down a steep contact. */
  #isWedged({ normalX, normalY }: Obstacle): boolean {
    const planes = this.#caster.planes;
    for (let i = 0; i < planes.count; i++) {
      const other = planes.items[i];
      if (other.normalX * normalX >= 0) continue;
      const closing = normalY * Math.abs(other.normalX) + other.normalY * Math.abs(normalX);
      if (closing > 1 / 1024 && other.normalY < this.maxSlope.cos) return true;
    }
    return false;
  }

  #standOn(contact: Obstacle): void {
    const belt = travel(this.#caster.surroundings.scene, contact.shape + SHAPE.SURFACE_SPEED);
    this.shape = contact.shape;
    this.normalX = contact.normalX;
    this.normalY = contact.normalY;
    this.velocityX = contact.velocityX + belt * contact.normalY;
    this.velocityY = contact.velocityY - belt * contact.normalX;
  }
}
