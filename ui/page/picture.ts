import type { Game, Schema } from "../../engine/game/contract.ts";
import { toFloat } from "../../engine/math/fixed.ts";
import type { Seated, Shown } from "../../net/client/seated.ts";
import { type EntityLister, View } from "../../net/client/view.ts";
import { drawPhysics } from "../parts/debug_draw.ts";
import { element, setText } from "../parts/dom.ts";
import type { Stage } from "../parts/stage.ts";
import { describeState, drawDebug, guessArea, guessEntities } from "./guesses.ts";
import type { PageOptions, Scene } from "./page.ts";

/** A game's options, with its types forgotten. */
export type AnyOptions = PageOptions<Schema, unknown, string>;

/** A connection or a replay. */
type Source = Shown & Pick<Seated, "on"> & Partial<Pick<Seated, "seat" | "confirmed">>;

/** Draws one connection or one replay, by the game's options or else as a debug drawing. */
export class Picture {
  /** What was drawn last. */
  scene: Scene<Schema, unknown> | undefined;
  /** The game's state as text, for a debug drawing. */
  readonly element: HTMLElement = element("pre");
  readonly #game: Game;
  readonly #source: Source;
  readonly #options: AnyOptions;
  readonly #list: EntityLister<Schema, unknown>;
  readonly #view: View<Schema, unknown>;
  readonly #area: NonNullable<AnyOptions["area"]>;

  constructor(game: Game, source: Source, options: AnyOptions) {
    this.#game = game;
    this.#source = source;
    this.#options = options;
    this.#list = options.entities ?? guessEntities(game);
    this.#area = options.area ?? guessArea();
    this.#view = new View(source, this.#list);
    source.on("event", (event) => this.scene && options.onEvent?.(event, this.scene));
  }

  draw(stage: Stage, nowMs: number, hasGhost: boolean): void {
    const { world, seat } = this.#source, { draw } = this.#options, area = this.#area;
    if (!world) return stage.context.reset();
    this.#view.update(nowMs);
    const scene = this.scene = { world, entities: this.#view.entities, seat, stage, nowMs };
    stage.begin(typeof area === "function" ? area(scene) : area);
    stage.context.save();
    if (draw) draw(scene);
    else drawDebug(scene, this.#source);
    stage.context.restore();
    if (!draw) setText(this.element, describeState(this.#game, world));
    if (hasGhost) this.#drawGhost(stage);
  }

  #drawGhost(stage: Stage): void {
    const { confirmed } = this.#source, { context } = stage;
    if (!confirmed) return;
    context.globalAlpha = 0.75;
    drawPhysics(context, confirmed.physics, { ghost: true });
    // A game's things need not be bodies.
    this.#list(confirmed, ({ position: { x, y } }) => {
      stage.circle({ x: toFloat(x), y: toFloat(y) }, 3 * stage.pixel, "#fff");
    });
  }
}
