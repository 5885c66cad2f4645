// Steps each audience's view beside the truth, as a server does, and again as a client does.
import type { FrameData } from "../../engine/game/frame.ts";
import { Simulation } from "../../engine/game/simulation.ts";
import type { BodyId } from "../../engine/physics/definitions.ts";
import type { Block } from "../../engine/state/block.ts";
import type { BlockTable } from "../../engine/state/table.ts";
import { ViewFollower } from "../../engine/views/follower.ts";
import { PatchCosts } from "../../engine/views/patch_costs.ts";
import type { Audience } from "../../engine/views/spec.ts";
import { type View, Views } from "../../engine/views/views.ts";
import { describeDifference, Finding, KEEP_STATE_IN_BLOCK } from "./finding.ts";
import { checkCanStart, checkPredictInput, looking } from "./onlookers.ts";
import { at, placeOf } from "./place.ts";
import { watched } from "./traps.ts";

/** Checks the views of any number of matches, and adds up what they cost and threw. */
export class ViewCheck {
  readonly costs: PatchCosts = new PatchCosts();
  /** By the place in the game that threw: how often, and its first error. */
  readonly failures: Map<string, { times: number; readonly error: unknown }> = new Map();
  /** The handle fields of hidden rows that named a moving body in sight, which no visible row names. */
  readonly strays: Set<string> = new Set();
  /** Over all views: the ticks and seconds that they played, and their patches. */
  ticks = 0;
  seconds = 0;
  bytes = 0;

  /**
   * Call what this gives after each tick of `truth`, with its frame and a copy of its block. It throws
   * a {@linkcode Finding}. Ticks that are not `isNew` repeat a match that has been checked.
   */
  follow(truth: Simulation): (frame: FrameData, saved: Block, isNew: boolean) => void {
    const views = new Views(truth), clients = new WeakMap<View, Client>();
    return (frame, saved, isNew) => {
      if (!isNew) return;
      const open = looking("views", truth, saved, () => {
        const wanted = audiencesOf(truth, views).map((audience) => [audience]);
        views.advance(frame, () => wanted);
        return wanted.map((audiences) => views.see(audiences));
      });
      for (const view of open) {
        if (clients.has(view)) this.#check(view, clients.get(view)!);
        else clients.set(view, clientOf(view));
        view.meter = this.costs;
        this.#findStrays(truth, view.world);
      }
    };
  }

  #check({ world, frame, patch, failure, audiences }: View, client: Client): void {
    const { tick, numbers, tickRate } = world;
    watched(tick, numbers, () => client.follower.advance(frame, patch));
    const difference = describeDifference(world.block, client.world.block);
    if (difference) {
      const what = `in the view of audience ${audiences[0]}, on a client, ${difference}.`;
      throw new Finding(tick, what, KEEP_STATE_IN_BLOCK);
    }
    // A client calls these on its view.
    checkPredictInput(client.world, world.block, 1);
    checkCanStart(client.world, world.block);
    this.ticks++;
    this.seconds += 1 / tickRate;
    this.bytes += patch.length;
    if (!failure) return;
    const place = at(placeOf(failure.error));
    if (!this.failures.has(place)) this.failures.set(place, { times: 0, error: failure.error });
    this.failures.get(place)!.times++;
  }

  /** The likeliest leak: a row is hidden, and its body is not known to be its own. */
  #findStrays(truth: Simulation, view: Simulation): void {
    const { bodies } = view.physics,
      named = new Set<unknown>(),
      ofHidden = new Map<BodyId, string>();
    for (const [name, { type }] of truth.match.rules.tables) {
      const keys = Object.keys(type.fields).filter((key) =>
        type.fields[key].type?.kind === "handle"
      );
      for (const row of truth.state[name] as BlockTable) {
        const isHidden = !(view.state[name] as BlockTable).has(row.index);
        for (const key of keys) {
          if (isHidden) ofHidden.set(row[key] as BodyId, `${name}.${key}`);
          else named.add(row[key]);
        }
      }
    }
    for (const [body, field] of ofHidden) {
      if (named.has(body) || !bodies.exists(body) || bodies.type(body) === "static") continue;
      if (!bodies.user(body)) this.strays.add(field);
    }
  }
}

interface Client {
  readonly world: Simulation;
  readonly follower: ViewFollower;
}

function clientOf(view: View): Client {
  const world = new Simulation(view.world.match);
  world.copyFrom(view.world);
  return { world, follower: new ViewFollower(world) };
}

/** Those of the players, and the one that spectators watch. */
function audiencesOf(truth: Simulation, views: Views): Audience[] {
  const { spectators } = truth.match.rules.views!.spec;
  const shown = spectators && "audience" in spectators ? [spectators.audience] : [];
  return [
    ...new Set([...Array.from(truth.players, ({ seat }) => views.audienceOf(seat)!), ...shown]),
  ];
}
