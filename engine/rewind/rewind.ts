/**
 * Puts bodies back where they were, for the length of one question. The physics' own queries then
 * answer it: its broad phase follows from the block, and takes this as it would a rollback.
 *
 * @module
 */
import { MAX_BODIES } from "../physics/storage/limits.ts";
import { Q30, round } from "../physics/storage/numbers.ts";
import type { Scene } from "../physics/storage/scene.ts";
import { BODY, BODY_IS, NONE } from "../physics/storage/tables.ts";
import { POSE, type PoseHistory } from "./pose_history.ts";

/** A body's flags and its pose lie together. */
const MOVED_WORDS = BODY.SIN + 1 - BODY.FLAGS;

/** Scratch: for each body that is out of its place, its address and then its words. */
let present: Int32Array | undefined;

/** The bodies of one world that are back in time. */
export class Rewind {
  readonly #scene: Scene;
  readonly #history: PoseHistory;
  #end = 0;

  constructor(scene: Scene, history: PoseHistory) {
    this.#scene = scene;
    this.#history = history;
  }

  /** Whether the body at an address has a past to go back to. Any other is taken as it is now. */
  follows(body: number): boolean {
    return this.#history.length > 0 && this.#history.follows(body);
  }

  /**
   * Moves such a body back by `age` ticks. As in a `View`, it is there if it was on the later of the
   * two nearest ticks, and otherwise is switched off.
   */
  move(body: number, age: number): void {
    const { words, bodies } = this.#scene, history = this.#history;
    const handle = words[body + BODY.HANDLE], known = Math.min(age, history.length - 1);
    const whole = Math.floor(known), later = history.find(handle, whole);
    const earlier = known > whole && later !== NONE ? history.find(handle, whole + 1) : NONE;

    present ??= new Int32Array(MAX_BODIES * (1 + MOVED_WORDS));
    present[this.#end++] = body;
    for (let i = 0; i < MOVED_WORDS; i++) present[this.#end++] = words[body + BODY.FLAGS + i];
    bodies.touch(body);
    if (later === NONE) words[body + BODY.FLAGS] |= BODY_IS.DISABLED;
    else blend(words, body, later, earlier === NONE ? later : earlier, known - whole);
  }

  /** Brings them all back to the present. */
  restore(): void {
    const { words, bodies } = this.#scene;
    for (let at = 0; at < this.#end;) {
      const body = present![at++];
      for (let i = 0; i < MOVED_WORDS; i++) words[body + BODY.FLAGS + i] = present![at++];
      bodies.touch(body);
    }
    this.#end = 0;
  }
}

/** Gives a body the pose that is a `share` of the way from `a` to `b`. */
function blend(words: Int32Array, body: number, a: number, b: number, share: number): void {
  for (let i = 0; i < 4; i++) {
    const from = words[a + POSE.X + i];
    words[body + BODY.X + i] = from + round((words[b + POSE.X + i] - from) * share);
  }
  const cos = words[body + BODY.COS], sin = words[body + BODY.SIN];
  if (cos === words[a + POSE.COS] && sin === words[a + POSE.SIN]) return;
  // Halfway through half a turn there is no direction left to scale.
  const length = Math.sqrt(cos * cos + sin * sin) / Q30;
  words[body + BODY.COS] = length > 0 ? round(cos / length) : words[a + POSE.COS];
  words[body + BODY.SIN] = length > 0 ? round(sin / length) : words[a + POSE.SIN];
}
