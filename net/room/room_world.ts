import type { FrameData } from "../../engine/game/frame.ts";
import type { FrameTarget } from "../../engine/game/frame_maker.ts";
import { LocalSeat } from "../../engine/game/local_seat.ts";
import type { MatchConfig } from "../../engine/game/match_config.ts";
import { nextSettings } from "../../engine/game/next_settings.ts";
import type { Seating } from "../../engine/game/seating.ts";
import type { Settings, SettingSpecs } from "../../engine/game/settings.ts";
import type { Simulation } from "../../engine/game/simulation.ts";
import type { Slices } from "../protocol/slices.ts";
import { codeState } from "../protocol/state_codec.ts";
import { ViewFeeds } from "./views/view_feeds.ts";

/** All that a room knows of a world, beside its seats: it steps, and has a hash and a snapshot. */
export interface RoomWorld extends FrameTarget {
  readonly config: MatchConfig;
  readonly tickMs: number;
  readonly isInLobby: boolean;
  readonly isFinished: boolean;
  /** Whether the game lets inputs be passed on before their tick. */
  readonly hasHints: boolean;
  readonly hasChat: boolean;
  readonly settingSpecs: SettingSpecs;
  /** Set if the game lets its people stay for another match. */
  readonly rematch:
    | { readonly seconds: number; readonly hostMaySet: readonly string[] }
    | undefined;
  /** The game's settings for that match. Throws what the game throws, or for a wrong value. */
  nextSettings(): Settings;
  /** The game's bot, for a seat that is lost. Throws what the game throws. */
  standIn(seat: number): LocalSeat;
  /** In a game with views, the means to show clients less than all. It runs none of the game. */
  openViews(): ViewFeeds | undefined;
  /** Takes one frame. Throws what the game throws. */
  step(frame: FrameData): void;
  hash(): number;
  /** The world as a State holds it, as of the first slice. */
  snapshot(): Slices<Uint8Array>;
}

/** A game's true world. In a game with views, no client is sent it. */
export class WholeWorld implements RoomWorld {
  readonly config: MatchConfig;
  readonly tickMs: number;
  readonly seating: Seating;
  readonly hasHints: boolean;
  readonly hasChat: boolean;
  readonly settingSpecs: SettingSpecs;
  readonly rematch: RoomWorld["rematch"];
  readonly #world: Simulation;

  constructor(world: Simulation) {
    this.config = world.match.config;
    this.tickMs = world.match.tickMs;
    this.seating = world.seating;
    // Hints have clients run `checkInput`, which may count on being where frames are made.
    this.hasHints = world.match.rules.schema.hints ?? !world.match.rules.schema.checkInput;
    this.hasChat = world.match.rules.schema.chat === true;
    this.settingSpecs = world.match.rules.schema.settings ?? {};
    this.rematch = world.match.rules.rematch;
    this.#world = world;
  }

  get tick(): number {
    return this.#world.tick;
  }

  get isInLobby(): boolean {
    return this.#world.phase === "lobby";
  }

  get isFinished(): boolean {
    return this.#world.phase === "finished";
  }

  nextSettings(): Settings {
    return nextSettings(this.#world);
  }

  standIn(seat: number): LocalSeat {
    return LocalSeat.standIn(this.#world, seat);
  }

  openViews(): ViewFeeds | undefined {
    return this.#world.match.rules.views && new ViewFeeds(this.#world);
  }

  acceptsInput(seat: number, frame: FrameData): boolean {
    return this.#world.acceptsInput(seat, frame);
  }

  step(frame: FrameData): void {
    this.#world.advance(frame);
  }

  hash(): number {
    return this.#world.hash();
  }

  snapshot(): Slices<Uint8Array> {
    return codeState(this.#world);
  }
}
