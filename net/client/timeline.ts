import type { Frame } from "../../engine/game/frame.ts";
import { predictionPlanOf } from "../../engine/game/prediction_plan.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { complain } from "../../engine/members.ts";
import type { StatePart } from "../protocol/server_messages.ts";
import { clamp } from "./clamp.ts";
import { ConfirmedWorld } from "./confirmed_world.ts";
import type { ClientContext } from "./context.ts";
import { EventTracker } from "./event_tracker.ts";
import type { PartialPlan, Predicting, PredictionListener } from "./predicting.ts";
import { Prediction } from "./prediction.ts";
import type { Runner } from "./runner.ts";

/** A client's worlds in one epoch of one match, and the record of what they have been through. */
export class Timeline {
  readonly confirmed: ConfirmedWorld;
  /** The tick before the shown one. */
  readonly previous: Simulation;
  /** Set while rollback is running. */
  prediction: Predicting | undefined;
  /** Ticks are counted in the totals from this one, which is where the player came in. */
  countFromTick = Infinity;
  readonly #client: ClientContext;
  readonly #events: EventTracker;
  /** Kept through a spell of lockstep, since a world is costly to make. */
  #sparePrediction: Predicting | undefined;
  /** The game's `predict`, until its code has thrown on a part of the world. */
  #plan: PartialPlan | undefined;
  /** A State may take the world back, but a tick is reported once. */
  #reportedTick = 0;

  constructor(runner: Runner, client: ClientContext) {
    this.confirmed = new ConfirmedWorld(runner, client.totals, client.notices);
    this.previous = runner.match.createWorld();
    this.#client = client;
    this.#plan = predictionPlanOf(runner.match.rules.schema);
    this.#events = new EventTracker((notice) => client.notices.emit("event", notice));
  }

  get hasWorld(): boolean {
    return this.confirmed.verifiedTick >= 0;
  }

  /** Whether rollback covers only a part of the world, and the rest is shown as in lockstep. */
  get isPartial(): boolean {
    return this.#plan !== undefined;
  }

  /** The whole world to draw. In a backlog the last prediction stands until frames have overtaken it. */
  get shown(): Simulation {
    const { prediction, confirmed: { world } } = this;
    if (this.isPartial) return world;
    return prediction && prediction.world.tick >= world.tick ? prediction.world : world;
  }

  /** The latest tick that any of the picture is of. */
  get shownTick(): number {
    return Math.max(this.prediction?.world.tick ?? 0, this.confirmed.tick);
  }

  /** The confirmed world's row for a seat. */
  playerAt(seat: number): ReturnType<Simulation["players"]["at"]> {
    return this.hasWorld ? this.confirmed.world.players.at(seat) : undefined;
  }

  /** Starts the picture afresh from the confirmed world, with or without rollback. */
  restart(isPredicted: boolean): void {
    if (isPredicted) this.beginPrediction();
    else this.prediction = undefined;
    this.previous.copyFrom(this.confirmed.world);
  }

  /** Starts rollback from the confirmed world. */
  beginPrediction(): void {
    this.prediction = this.#sparePrediction ??= this.#createPrediction();
    this.prediction.restart();
  }

  /** Stops rollback in live play. The step back is a correction like any other. */
  abandonPrediction(): void {
    const before = this.shown, after = this.confirmed.world;
    this.prediction = undefined;
    if (before === after) return;
    this.previous.copyFrom(after);
    this.#client.notices.emit("rollback", { before, after });
  }

  /** Takes a part of a State, and gives the whole if it is new, wanted and now complete. */
  assemble(part: StatePart, isWanted: boolean): Uint8Array | undefined {
    const assembler = this.confirmed.states;
    if (isWanted && part.tick > this.confirmed.verifiedTick) return assembler.add(part);
    if (part.part === 0) this.#client.totals.statesDropped++;
    assembler.settle(part);
    return undefined;
  }

  /** Makes a State the confirmed world, if it is sound. */
  replace(tick: number, bytes: Uint8Array): void {
    const { confirmed, previous } = this, { totals } = this.#client;
    // The frames have led to this very world, so there is nothing to replace or replay.
    if (confirmed.verifiedTick === tick) {
      totals.statesApplied++;
    } else if (confirmed.replace(tick, bytes, previous)) {
      totals.statesApplied++;
      this.prediction?.invalidate();
      this.#countNewTicks();
      this.#concludeIfOver(false);
    } else {
      totals.statesDropped++;
      this.#client.unsoundStates++;
      previous.copyFrom(this.shown);
    }
  }

  /** Takes frames up to `tick`, as far as they have come and `hasTime` allows. */
  confirmTo(tick: number, nowMs: number, catchingUp: boolean, hasTime?: () => boolean): void {
    const { totals, budget, stopwatch } = this.#client, { steps } = totals;
    const lastTick = Math.min(tick, this.confirmed.frames.completeTo);
    if (lastTick <= this.confirmed.tick) return;
    const startMs = stopwatch();
    this.#confirmTo(lastTick, nowMs, catchingUp, hasTime);
    budget.costs.addConfirmed(totals.steps - steps, stopwatch() - startMs);
  }

  /** Mends the prediction if need be, and takes it on to `tick`. */
  predictTo(tick: number): void {
    const { totals, budget, stopwatch } = this.#client, { steps, rollbacks } = totals;
    const { shownTick } = this, startMs = stopwatch();
    this.prediction?.advanceTo(tick);
    if (totals.steps === steps) return;
    budget.costs.addPrediction({
      steps: totals.steps - steps,
      spentMs: stopwatch() - startMs,
      rollbacks: totals.rollbacks - rollbacks,
      isNew: this.shownTick > shownTick,
    });
  }

  /** Cancels every event that is only predicted: no frame of this timeline will confirm it. */
  cancelPredictedEvents(): void {
    this.#events.expire(Infinity, this.confirmed.world.tickRate, true);
  }

  #confirmTo(lastTick: number, nowMs: number, catchingUp: boolean, hasTime?: () => boolean): void {
    const { confirmed, prediction } = this, { runner } = confirmed;
    const keepsPrevious = (!prediction || this.isPartial) && !runner.isShared;
    while (confirmed.tick < lastTick) {
      if (keepsPrevious && confirmed.tick + 1 === lastTick) this.previous.copyFrom(runner.world);
      if (!confirmed.step()) return;
      this.#client.totals.steps++;
      if (runner.isPatched) prediction?.invalidate();
      else prediction?.confirm(runner.frame);
      this.#tell(runner.world, runner.frame, false);
      if (this.#countNewTicks()) this.#announce(nowMs, catchingUp);
      this.#concludeIfOver(true);
      if (hasTime?.() === false) return;
    }
  }

  #tell(world: Simulation, frame: Frame, isPredicted: boolean): void {
    const { notices } = this.#client;
    if (notices.has("tick")) notices.emit("tick", { world, frame, isPredicted });
  }

  /** Tells the listeners of the tick that was just confirmed. */
  #announce(nowMs: number, catchingUp: boolean): void {
    const { world, tick } = this.confirmed, { notices, party } = this.#client;
    if (notices.has("event")) this.#events.confirmed(world, catchingUp);
    const sample = notices.has("confirmation") ? party.members[0].inputs.get(tick) : undefined;
    if (sample) {
      notices.emit("confirmation", { tick, delayMs: nowMs - sample.sampledMs });
    }
  }

  /** A world that has been found wrong has no say: the State that mends it has. */
  #concludeIfOver(isByFrame: boolean): void {
    const { world, mismatchTick } = this.confirmed;
    if (world.phase === "finished" && mismatchTick === 0) {
      this.#client.outcomes.conclude(world, isByFrame);
    }
  }

  /** Counts the ticks that the confirmed world has gained; false if it has none. */
  #countNewTicks(): boolean {
    const { tick, runner } = this.confirmed, { totals, party: { members } } = this.#client;
    if (tick <= this.#reportedTick) return false;
    const gained = Math.max(tick - Math.max(this.#reportedTick, this.countFromTick - 1), 0);
    totals.confirmedTicks += gained;
    for (let i = 0; i < members.length; i++) {
      const { seat, countFromTick } = members[i], own = clamp(tick - countFromTick + 1, 0, gained);
      if (i > 0) totals.extraSeatTicks += own;
      totals.missedInputs += Math.min(runner.missedTicks(tick, seat), own);
    }
    if (tick > this.#reportedTick + 1) this.#events.expire(tick, runner.world.tickRate, false);
    this.#reportedTick = tick;
    return true;
  }

  #createPrediction(): Predicting {
    const { notices, totals, party } = this.#client, plan = this.#plan;
    const listener: PredictionListener = {
      stepped: (predicted, frame) => {
        totals.steps++;
        if (!plan) this.#tell(predicted, frame, true);
        if (notices.has("event")) this.#events.predicted(predicted, plan?.events);
      },
      threw: (error, tick) => {
        if (plan) this.#predictAll(error, tick);
        // A view lacks what is hidden, and a step that trips over that is no fault.
        else if (!this.confirmed.world.isPartial) notices.emit("fault", { error, tick });
      },
      wantsBefore: () => notices.has("rollback"),
      rolledBack: (before) => {
        totals.rollbacks++;
        if (before) notices.emit("rollback", { before, after: prediction.world });
      },
    };
    const host = { confirmed: this.confirmed.world, previous: this.previous, party, listener };
    const prediction = plan?.create(host) ?? new Prediction(host);
    return prediction;
  }

  /** Gives up predicting a part. All of the world is dearer, but the game can step it. */
  #predictAll(cause: unknown, tick: number): void {
    const message = "The game threw while only a part of its world was being predicted, so this " +
      "client now predicts all of it. Where world.isPartial is true, step must expect rows, " +
      `bodies and agents to be absent. It threw: ${cause}`;
    this.#plan = this.#sparePrediction = undefined;
    this.beginPrediction();
    if (this.confirmed.world.isPartial) complain(message, false);
    else this.#client.notices.emit("fault", { error: new Error(message, { cause }), tick });
  }
}
