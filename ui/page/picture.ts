import type { Game, Schema, World } from "../../engine/game/contract.ts";
import { type Entities, visitEntities } from "../../net/client/entities.ts";
import type { Seated, Shown } from "../../net/client/seated.ts";
import { View } from "../../net/client/view.ts";
import { drawPhysics } from "../parts/debug_draw.ts";
import { clearCanvas, type Stage } from "../parts/stage.ts";
import { drawDebug, drawShapes, guessArea, guessEntities } from "./guesses.ts";
import type { PageOptions, Scene } from "./page.ts";
import { shownName } from "./people.ts";

/** A game's options, with its types forgotten. */
export type AnyOptions = PageOptions<Schema, unknown, string>;

/** A connection or a replay. */
export type Source =
  & Shown
  & Pick<Seated, "on">
  & Partial<Pick<Seated, "seat" | "players" | "presence">>;

/** What to draw besides the game's own picture of its source. */
export interface Overlays {
  /** A world to draw in place of the source's, which goes on unseen and unheard. */
  readonly still?: World;
  /** Another version of the world, in outline. */
  readonly ghost?: World;
  /** Whether to draw the shapes and joints. */
  readonly physics?: boolean;
}

/** Draws one connection or one replay, by the game's options or else as a debug drawing. */
export class Picture {
  /** What was drawn last. */
  scene: Scene<Schema, unknown> | undefined;
  /** Whether the debug drawing has had nothing to draw so far. */
  isBlank = true;
  readonly #source: Source;
  readonly #options: AnyOptions;
  readonly #list: Entities<Schema, unknown>;
  readonly #view: View<Schema, unknown>;
  /** The still world has a view of its own, which the source's rollbacks do not shake. */
  readonly #still = { world: undefined as World | undefined, previous: undefined, fraction: 1 };
  readonly #stillView: View<Schema, unknown>;
  readonly #area: NonNullable<AnyOptions["area"]>;

  constructor(game: Game, source: Source, options: AnyOptions) {
    this.#source = source;
    this.#options = options;
    this.#list = options.entities ?? guessEntities(game);
    this.#area = options.area ?? guessArea();
    this.#view = new View(source, this.#list, { blendMs: options.blendMs });
    this.#stillView = new View(this.#still, this.#list);
    source.on("event", (event) => {
      if (this.scene && !this.#still.world) options.onEvent?.(event, this.scene);
    });
  }

  draw(stage: Stage, nowMs: number, { still, ghost, physics }: Overlays): void {
    const { context } = stage, { draw } = this.#options, area = this.#area;
    const shown = still ? this.#still : this.#source, view = still ? this.#stillView : this.#view;
    this.#still.world = still;
    const { world } = shown;
    if (!world) return this.hide(stage);
    view.update(nowMs);
    const seat = this.#seatIn(world), { players = [], presence } = this.#source;
    const seats = players.map((it) => it.seat)
      .filter((it) => it === seat || (it >= 0 && world.players.at(it)));
    const nameOf = (seat: number): string => shownName(seat, presence, world);
    const predicted = still ? undefined : this.#source.predicted?.world;
    const scene = { world, predicted, entities: view.entities, seat, seats, nameOf, stage, nowMs };
    this.scene = scene;
    stage.begin(typeof area === "function" ? area(scene) : area);
    context.save();
    if (draw) draw(scene);
    else drawDebug(scene, shown);
    context.restore();
    // The debug drawing has the physics already.
    if (!draw) this.isBlank &&= view.entities.size === 0 && !hasShapes(world) && !world.navigation;
    else if (physics) drawShapes(scene, shown);
    if (ghost) this.#drawGhost(stage, ghost);
  }

  /** Clears the stage. Until it draws again, the game hears no events. */
  hide(stage: Stage): void {
    this.scene = undefined;
    clearCanvas(stage.context);
  }

  /** A still may be from before the player joined. */
  #seatIn(world: World): number | undefined {
    const { seat } = this.#source;
    return this.#still.world && seat !== undefined && !world.players.at(seat) ? undefined : seat;
  }

  #drawGhost(stage: Stage, world: World): void {
    stage.context.globalAlpha = 0.75;
    drawPhysics(stage.context, world.physics, { ghost: true });
    // A game's things need not be bodies.
    visitEntities(world, this.#list, (_, at) => stage.circle(at, 3 * stage.pixel, "#fff"));
  }
}

function hasShapes({ physics }: World): boolean {
  const [first] = physics.shapes;
  return first !== undefined;
}
