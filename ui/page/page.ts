// What `openPage` takes and gives.
import type { Schema, World } from "../../engine/game/contract.ts";
import type { Controls } from "../../engine/game/input_schema.ts";
import type { Entities } from "../../net/client/entities.ts";
import type { EventNotice } from "../../net/client/notices.ts";
import type { Entity } from "../../net/client/view.ts";
import type { Connection, ConnectOptions } from "../../net/connect/connection.ts";
import type { InputBindings } from "../parts/bindings.ts";
import type { Hands } from "../parts/input_sampler.ts";
import type { Area, Stage } from "../parts/stage.ts";

/** One line of the scoreboard. */
export interface Score {
  /** Whose it is. The page adds the player's name. */
  readonly seat: number;
  /** The figure at its end. */
  readonly score: number | string;
  /** A few characters before that, such as a star for each round won. */
  readonly note?: string;
  /** Any CSS colour. */
  readonly color?: string;
}

/** What the page writes beside and over the picture. All of it is shown as plain text. */
export interface Hud {
  /** In large type, such as the teams' scores. */
  readonly heading?: string;
  /** Shown as a clock: in large type if there is no heading. */
  readonly secondsLeft?: number;
  /** Under that, such as the round. */
  readonly caption?: string;
  /** The scoreboard, from the top. By default it lists the players. */
  readonly scores?: readonly Score[];
  /** Across the picture, such as who won the round. */
  readonly banner?: string;
  /**
   * Who won a finished match, for the final screen: a seat, several seats, a team, or `null` for a
   * draw. By default the page looks in the match's result.
   */
  readonly winner?: number | readonly number[] | string | null;
}

/** What one frame is drawn from. */
export interface Scene<T extends Schema = Schema, D = undefined> {
  /** Predicted in rollback, confirmed in lockstep, and a past one while the inspector pauses. */
  readonly world: World<T>;
  /** In a game with `predict`, where `world` is confirmed: the part that is ahead, for a player's own gauges. */
  readonly predicted?: World<T>;
  /** What `entities` listed, interpolated and in metres. */
  readonly entities: ReadonlyMap<string | number, Entity<D>>;
  /**
   * The player's seat; `undefined` for a spectator and in a replay. Of several at one screen it is
   * the first, but in `input` the one whose hands are being read.
   */
  readonly seat: number | undefined;
  /** The seats of all who play at this screen. */
  readonly seats: readonly number[];
  /** The name to show for a seat. Unlike the world's, it is whole and follows a rename. */
  nameOf(seat: number): string;
  /** The canvas to draw on, in metres with y upward. */
  readonly stage: Stage;
  /** When the frame began, as `performance.now()` counts. It runs on through a pause. */
  readonly nowMs: number;
}

/** A game's part of its page. Whatever is left out, the page makes a plain guess at. */
export interface PageOptions<
  T extends Schema = Schema,
  D = undefined,
  B extends string = never,
  E = unknown,
> extends InputBindings<B> {
  /** For the tab and the toolbar: the game's name by default. */
  readonly title?: string;
  /** How to play, on each device. */
  readonly help?: Readonly<Partial<Record<Hands["device"], string>>>;
  /** The part of the world to show; a function can follow the player. By default, all of it. */
  readonly area?: Area | ((scene: Scene<T, D>) => Area);
  /** A CSS colour for each team. By default its name, if that is a colour's, or else any. */
  readonly teamColors?: Readonly<Record<string, string>>;
  /** What the final screen calls each setting. By default its name, split into words. */
  readonly settingLabels?: Readonly<Record<string, string>>;
  /** How to join. The page's address overrides it. */
  readonly connect?: ConnectOptions<T>;
  /** Turns the player's hands into the game's input. It is called for each local player. */
  readonly input?: (hands: Hands<B>, scene: Scene<T, D>) => Controls<T["input"]>;
  /**
   * Lists the things that move, which `scene.entities` then has between two ticks. Write it above
   * the options that take a scene, since the type of `data` is inferred from the top down.
   */
  readonly entities?: Entities<T, D, E>;
  /** How long a correction to `entities` takes to fade to a third: 50 by default. */
  readonly blendMs?: number;
  /** Draws a frame, on a stage that has been cleared. By default, the debug drawing. */
  readonly draw?: (scene: Scene<T, D>) => void;
  /** Says what to write beside the picture. */
  readonly hud?: (scene: Scene<T, D>) => Hud;
  /** Hears the game's events, of a match and of a replay alike. */
  readonly onEvent?: (event: EventNotice<T>, scene: Scene<T, D>) => void;
}

/** An open page. In the browser's console it is `tickwire`. */
export interface Page<T extends Schema = Schema, D = undefined> {
  /** The latest connection. There is a new one each time the visitor joins or watches. */
  readonly connection: Connection<T>;
  /** What was drawn last, once there is a world. */
  readonly scene: Scene<T, D> | undefined;
  /** Adds a button of the game's own under the scoreboard. */
  addButton(label: string, onClick: () => void): HTMLButtonElement;
}
