import { assertEquals } from "@std/assert";
import type { Game } from "../../engine/game/contract.ts";
import type { GameEvent } from "../../engine/game/events.ts";
import { LocalPlay } from "../../engine/game/local_play.ts";
import { Match } from "../../engine/game/match.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import { diffBlocks } from "../../engine/state/diff.ts";
import { ViewFollower } from "../../engine/views/follower.ts";
import { secretFrom } from "../../engine/views/secret.ts";
import { sightsOf } from "../../engine/views/sights.ts";
import type { Audience } from "../../engine/views/spec.ts";
import { type View, Views } from "../../engine/views/views.ts";
import { decodeState, encodeState } from "../../net/protocol/state_codec.ts";

export function eventsOf({ events, tick }: Simulation): GameEvent[] {
  return Array.from({ length: events.count }, (_, i) => events.copy(i, tick));
}

/** A client with no network: a world that has only what its view has told it. */
export class Onlooker {
  readonly world: Simulation;
  readonly follower: ViewFollower;

  constructor(view: View) {
    const { rules, config } = view.world.match;
    this.world = new Match(rules, config).createWorld();
    this.follower = new ViewFollower(this.world);
    decodeState(encodeState(view.world), this.world);
  }

  assertHas(expected: Simulation): void {
    if (this.world.hash() !== expected.hash()) {
      assertEquals(diffBlocks(this.world.block, expected.block), [], `on tick ${expected.tick}`);
    }
    assertEquals(this.world.hash(), expected.hash());
    assertEquals(eventsOf(this.world), eventsOf(expected));
  }
}

/** A true world, its views, and an onlooker for each, who must never drift from the narrowed truth. */
export class Theatre {
  readonly play: LocalPlay;
  readonly views: Views;
  readonly onlookers: readonly Onlooker[];
  readonly #wanted: readonly (readonly Audience[])[];

  constructor(
    game: Game,
    wanted: readonly (readonly Audience[])[],
    { seed = 1, secret = secretFrom(seed) }: { seed?: number; secret?: string } = {},
  ) {
    this.play = new LocalPlay(new Match(game, { seed, secret }));
    this.views = new Views(this.play.world);
    this.onlookers = wanted.map((audiences) => new Onlooker(this.views.see(audiences)));
    this.#wanted = wanted;
  }

  /** Makes a tick, and gives the views. */
  step(): View[] {
    this.play.step();
    this.views.advance(this.play.frame, () => this.#wanted);
    return this.#wanted.map((audiences, i) => {
      const view = this.views.see(audiences);
      this.onlookers[i].follower.advance(view.frame, view.patch);
      this.onlookers[i].assertHas(sightsOf(this.play.world).see(audiences).world);
      return view;
    });
  }
}
