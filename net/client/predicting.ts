// What a timeline asks of a prediction, whether that covers all of the world or a part.
import type { Schema, World } from "../../engine/game/contract.ts";
import type { FrameData } from "../../engine/game/frame.ts";
import type { CheckedPlan } from "../../engine/game/prediction_plan.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import type { Party } from "./party.ts";
import type { Predictor } from "./predictor.ts";

/** The part of a match that a game with `predict` shows ahead of the rest. */
export interface Predicted<T extends Schema = Schema> {
  /** The predicted tick, with only what is covered. Its totals and scores are not to be trusted. */
  readonly world: World<T>;
  /** The tick before that, to interpolate from. */
  readonly previous: World<T>;
  /** From 0 at `previous` to 1 at `world`. */
  readonly fraction: number;
  /** What is covered, on the confirmed tick from which it was predicted. */
  readonly origin: World<T>;
}

/** What a prediction tells its owner. */
export interface PredictionListener {
  /** The predicted world took a tick, for the first time or again. */
  stepped(world: Simulation, frame: FrameData): void;
  /** The game's code threw on a predicted frame, which the server may never make. */
  threw(error: unknown, tick: number): void;
  /** Whether {@linkcode rolledBack} wants the world from before, which costs a copy. */
  wantsBefore(): boolean;
  rolledBack(before: Simulation | undefined): void;
}

/** What a prediction is made from. */
export interface PredictionHost {
  readonly confirmed: Simulation;
  /** The tick before the one that the client shows. */
  readonly previous: Simulation;
  readonly party: Party;
  readonly listener: PredictionListener;
}

/** A world that runs ahead of the confirmed one. */
export interface Predicting {
  readonly world: Simulation;
  readonly predictor: Predictor;
  /** Set if it covers only a part, and has something to show. */
  readonly part?: Omit<Predicted, "fraction">;
  /** Starts afresh from the confirmed world, with nothing to correct. */
  restart(): void;
  /** The confirmed world was replaced or patched, so no prediction can be trusted. */
  invalidate(): void;
  /** The confirmed world has just taken `frame`. */
  confirm(frame: FrameData): void;
  /** Mends the predicted ticks if need be, and goes on to `tick`. */
  advanceTo(tick: number): void;
}

/** A game's `predict`. It brings its own code, so that no other game's bundle has it. */
export interface PartialPlan extends CheckedPlan {
  /** The types of event that may be reported as predicted. */
  readonly events: readonly string[];
  create(host: PredictionHost): Predicting;
}
