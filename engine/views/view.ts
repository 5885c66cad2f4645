import type { FrameData } from "../game/frame.ts";
import { Simulation } from "../game/simulation.ts";
import { Block } from "../state/block.ts";
import { invariant, InvariantError, invariants } from "../state/invariant.ts";
import type { Region } from "../state/layout.ts";
import { PatchEncoder, type PatchMeter } from "./patch/encoder.ts";
import type { Sight } from "./sight.ts";
import type { Audience } from "./spec.ts";
import { learnVeils, veiledRegionsOf } from "./veils.ts";

/** What takes a client's world to the next tick. */
export interface Passage {
  /** What the client may know of the frame, and the repeat against which that is coded. */
  readonly frame: FrameData;
  readonly repeat: FrameData;
  /** What the tick needs beside its frame. Most often that is no bytes. */
  readonly patch: Uint8Array;
}

/**
 * A server's copy of the world that an audience's clients hold. It takes the same frames as they
 * do, so it goes wrong just as they will, and the patch that mends it mends theirs.
 */
export class View implements Passage {
  readonly audiences: readonly Audience[];
  /** Between ticks it equals the narrowed truth, and has the events that the audience hears. */
  readonly world: Simulation;
  /** It has a frame for each tick after this one. */
  readonly openedTick: number;
  readonly frame: FrameData;
  readonly repeat: FrameData;
  patch: Uint8Array = new Uint8Array(0);
  /** Set if the game's `step` threw on the last tick, so that the patch made all of it. */
  failure: { readonly error: unknown } | undefined;
  /** Told what each patch spends its bits on. */
  meter: PatchMeter | undefined;
  #sight: Sight;
  #encoder: PatchEncoder;
  readonly #veiled: readonly Region[];
  readonly #before: Block;
  #beforeTick: number | undefined;
  #isSaving = false;

  constructor(sight: Sight) {
    const { match, tick, events } = sight.world;
    this.audiences = sight.audiences;
    this.world = new Simulation(match);
    this.world.copyFrom(sight.world);
    this.world.events.copyFrom(events);
    this.openedTick = tick;
    this.frame = match.rules.createFrame();
    this.repeat = match.rules.createFrame();
    this.#sight = sight;
    this.#encoder = new PatchEncoder(this.world);
    this.#veiled = veiledRegionsOf(match.rules);
    this.#before = new Block(match.rules.layout);
  }

  hasMember(seat: number): boolean {
    return this.#sight.hasMember(seat);
  }

  /** Takes the truth's last frame, after which the audience may know `sight`. */
  advance(frame: FrameData, sight: Sight): void {
    const { world } = this;
    this.#sight = sight;
    if (this.#beforeTick === sight.world.tick - 1) this.#startOver();
    else this.#save();
    world.repeatInto(this.repeat);
    sight.narrowFrame(frame, this.frame);
    this.#encoder.begin();
    this.failure = undefined;
    try {
      world.advance(this.frame);
    } catch (error) {
      if (error instanceof InvariantError) throw error;
      // How far it got may differ between engines, so no one keeps any of it.
      this.failure = { error };
      world.block.copyFrom(this.#before);
    }
    const lesson = { before: this.#before, stepped: world.block, target: sight.world.block };
    for (const region of this.#veiled) learnVeils(lesson, region);
    this.patch = this.#encoder.mend(sight.world, !this.failure, this.meter);
    if (invariants.enabled) invariant(world.hash() === sight.world.hash(), "a patch mends a view");
  }

  /** The way from this view, as it was before the truth took `trueFrame`, to another's sight. */
  bridgeTo(sight: Sight, trueFrame: FrameData): Passage {
    const target = sight.world, world = new Simulation(target.match), { rules } = target.match;
    world.block.copyFrom(this.world.tick < target.tick ? this.world.block : this.#before);
    if (invariants.enabled) invariant(world.tick === target.tick - 1, "a bridge spans one tick");
    const frame = rules.createFrame(), repeat = rules.createFrame();
    world.repeatInto(repeat);
    sight.narrowFrame(trueFrame, frame);
    const encoder = new PatchEncoder(world);
    encoder.begin();
    return { frame, repeat, patch: encoder.mend(target, false) };
  }

  #save(): void {
    // A copy that was cut off may have taken stamps without their rows.
    if (this.#isSaving) this.#before.touchAll();
    this.#isSaving = true;
    this.#before.copyFrom(this.world.block);
    this.#beforeTick = this.world.tick;
    this.#isSaving = false;
  }

  /** Takes back a tick that was cut off at any instruction, so it trusts no stamp and no cache. */
  #startOver(): void {
    const { world } = this;
    world.block.touchAll();
    world.block.copyFrom(this.#before);
    world.attachParts();
    this.#encoder = new PatchEncoder(world);
  }
}
