// What a game says about its controls.
import { checkMembers } from "../../engine/members.ts";
import { MAX_LOCAL_PLAYERS } from "../../net/protocol/ticket.ts";

/** The ways in which a player can move. */
export const WAYS = ["left", "right", "up", "down"] as const;

/** Keys for each way. */
export type MoveKeys = Readonly<Record<typeof WAYS[number], readonly string[]>>;

/** What presses one of a game's buttons. */
export interface ButtonBinding {
  /** Values of `KeyboardEvent.code`, which name places and so suit any layout. */
  readonly keys?: readonly string[];
  /** Buttons of the standard gamepad: 0 is the lowest of the four, and 7 the right trigger. */
  readonly gamepad?: readonly number[];
  /** A mouse button: 0 is the main one. */
  readonly mouse?: number;
  /** The text of a button on a touch screen. */
  readonly touch?: string;
}

/** One player's part of a shared keyboard. */
export interface PlayerKeys<B extends string = string> {
  /** By default WASD for the first player, the arrows for the second, and none for the others. */
  readonly moveKeys?: Readonly<Record<"left" | "right" | "up" | "down", readonly string[]>>;
  /** The keys that press each of the game's buttons. */
  readonly buttons?: Readonly<Partial<Record<B, readonly string[]>>>;
  /** The keys that ask to join: those of `buttons` by default. One that steers already does not. */
  readonly joinKeys?: readonly string[];
}

/** How devices map to a player's hands. */
export interface InputBindings<B extends string = string> {
  /** What presses each of the game's buttons. `hands.buttons` has the same names. */
  readonly buttons?: Readonly<Record<B, ButtonBinding>>;
  /** The keys that move: WASD and the arrows by default. */
  readonly moveKeys?: Readonly<Record<"left" | "right" | "up" | "down", readonly string[]>>;
  /** Whether a touch screen gets a second stick, for `aim`. */
  readonly aimStick?: boolean;
  /** The only gamepad to read. By default, any. */
  readonly gamepad?: number;
  /**
   * Lets up to 4 players share the machine, and gives each their keys: `{}` will do for one with a
   * gamepad. The first in play also has the mouse, the touch screen, and those of the keys above
   * that are no other player's.
   */
  readonly localPlayers?: readonly PlayerKeys<NoInfer<B>>[];
}

/** The members of {@linkcode InputBindings}. */
export const BINDINGS = ["buttons", "moveKeys", "aimStick", "gamepad", "localPlayers"] as const;
const BUTTON_BINDING = ["keys", "gamepad", "mouse", "touch"];
const PLAYER_KEYS = ["moveKeys", "buttons", "joinKeys"];

/** Objects to a misspelt member of a binding. */
export function checkBindings(bindings: InputBindings, refuse: boolean): void {
  const buttons = bindings.buttons ?? {}, localPlayers = bindings.localPlayers ?? [{}];
  checkMembers(bindings.moveKeys ?? {}, { of: "moveKeys", names: WAYS }, refuse);
  for (const [name, binding] of Object.entries(buttons)) {
    checkMembers(binding, { of: `buttons.${name}`, names: BUTTON_BINDING }, refuse);
  }
  const { length } = localPlayers;
  if (!(length >= 1 && length <= MAX_LOCAL_PLAYERS)) {
    throw new RangeError(
      `localPlayers must list 1 to ${MAX_LOCAL_PLAYERS} players, not ${length}.`,
    );
  }
  localPlayers.forEach((keys, i) => {
    const of = `localPlayers[${i}]`;
    checkMembers(keys, { of, names: PLAYER_KEYS }, true);
    checkMembers(keys.moveKeys ?? {}, { of: `${of}.moveKeys`, names: WAYS }, true);
    checkMembers(keys.buttons ?? {}, { of: `${of}.buttons`, names: Object.keys(buttons) }, true);
  });
}
