import type { Schema } from "../../engine/game/contract.ts";
import type { LocalPlayer } from "../../engine/game/local_play.ts";
import type { Team } from "../../engine/game/schema.ts";

/** One more player at a client. */
export interface PlayerOptions<T extends Schema = Schema> {
  /** What other players see. */
  readonly name?: string;
  /** The team that the player would like. By default the smallest. */
  readonly team?: Team<T>;
  /** For a server with a secret. Without one, the player is a guest of the first one's admission. */
  readonly admission?: string | (() => string | Promise<string>);
}

/** One of the players at a client. Code that takes a `LocalPlayer` serves offline too. */
export interface SeatedPlayer<T extends Schema = Schema> extends LocalPlayer<T> {
  /** The player's seat, or -1 while it has none. A seat that is lost may be followed by another. */
  readonly seat: number;
  /** Changes the name that others see in `presence`. The world's `name` stays. */
  setName(name: string): void;
  /** Gives up this seat, and resolves once it is free. With the last player, the client leaves. */
  leave(): Promise<void>;
}
