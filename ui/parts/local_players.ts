import type { InputBindings } from "./bindings.ts";
import { isPushed, type PadReading } from "./gamepads.ts";
import { KeyMap, keyNames, type KeyUse } from "./key_map.ts";

/** On the standard gamepad. */
const START = 9;

/**
 * Who is playing at this machine, and which keys and gamepad are whose. A player is an index of
 * the bindings' `localPlayers`. It touches no device: it is told what they do.
 */
export class LocalPlayers {
  /** Those in play, ascending. Never empty. */
  players: readonly number[] = [0];
  readonly #all: readonly number[];
  readonly #keyMap: KeyMap;
  #keys: (readonly KeyUse[])[] = [];
  /** Each player's gamepad, also while it is unplugged. For one not in play, the pad that asked. */
  readonly #pads = new Map<number, number>();
  /** Those who have steered by keys or by touch, and so are not waiting for a gamepad. */
  readonly #padless = new Set<number>();
  #plugged: readonly PadReading[] = [];

  constructor(bindings: InputBindings) {
    this.#all = bindings.localPlayers?.map((_, i) => i) ?? [0];
    this.#keyMap = new KeyMap(bindings);
    this.#seat(this.players);
  }

  /** Those who could still join. */
  get free(): number[] {
    return this.#all.filter((it) => !this.players.includes(it));
  }

  /** How a newcomer joins, in a player's words. */
  get joinHint(): string | undefined {
    const { free, players } = this;
    if (free.length === 0) return undefined;
    const keys = free.flatMap((it) => this.#keyMap.joinKeysOf(it, players).slice(0, 1));
    return [...keyNames(keys), "Start on a gamepad"].join(", or ");
  }

  add(player: number | undefined = this.free[0]): number | undefined {
    if (player === undefined) return undefined;
    if (!this.#all.includes(player)) throw new RangeError(`localPlayers has no player ${player}.`);
    this.#seat(this.#all.filter((it) => it === player || this.players.includes(it)));
    return player;
  }

  remove(player: number): void {
    const others = this.players.filter((it) => it !== player);
    if (others.length === 0) return;
    this.#pads.delete(player);
    this.#padless.delete(player);
    this.#seat(others);
  }

  keysOf(player: number): readonly KeyUse[] {
    return this.#keys[player];
  }

  /** The player whom a key steers. */
  ownerOf(code: string): number | undefined {
    return this.players.find((player) => this.#keys[player].some((it) => it.code === code));
  }

  /** The newcomer who asks to join by this key. */
  askerOf(code: string): number | undefined {
    const asker = this.free.find((it) => this.#keyMap.joinKeysOf(it, this.players).includes(code));
    if (asker !== undefined) this.#pads.delete(asker);
    return asker;
  }

  /** Notes that a player has steered without a gamepad. */
  steered(player: number): void {
    this.#padless.add(player);
    // So that a newcomer who has only tried a gamepad out can still join with it.
    if (this.players.length === 1) this.#pads.delete(player);
  }

  /** The player's gamepad, if it is plugged in. */
  padOf(player: number): PadReading | undefined {
    return this.#plugged.find(({ index }) => index === this.#pads.get(player));
  }

  /** The gamepad that steers a player now. A lone player has whichever is pushed. */
  pushedPadOf(player: number): PadReading | undefined {
    const own = this.padOf(player), isAlone = this.players.length === 1;
    return this.#plugged.find((pad) => (isAlone || pad === own) && isPushed(pad));
  }

  describe(player: number): string {
    const pad = this.padOf(player);
    if (pad) return `Gamepad ${pad.index + 1}`;
    return keyNames(this.#keyMap.ownKeysOf(player)).join(", ") || "Any free gamepad";
  }

  /** Takes the gamepads as they are now, and gives the newcomers who have just pressed Start. */
  readPads(pads: readonly PadReading[]): number[] {
    const before = this.#plugged, askers: number[] = [];
    this.#plugged = pads;
    for (const pad of pads.filter(isPushed)) {
      const isFree = !this.players.some((it) => this.padOf(it) === pad);
      const asks = isFree && pad.pressed[START] && !this.players.some((it) => this.#isWaiting(it));
      const asker = asks ? this.#placeFor(pad, askers) : undefined;
      if (asker === undefined) {
        if (isFree) this.#give(pad, this.#taker(pad));
      } else if (!before.find(({ index }) => index === pad.index)?.pressed[START]) {
        this.#give(pad, asker);
        askers.push(asker);
      }
    }
    return askers;
  }

  /** Whether a player has no keys, and no gamepad either. */
  #isWaiting(player: number): boolean {
    return this.#keys[player].length === 0 && !this.padOf(player);
  }

  /** The place that a gamepad asked for before, or else one that leaves the keys for others. */
  #placeFor({ index }: PadReading, taken: readonly number[]): number | undefined {
    const free = this.free.filter((it) => !taken.includes(it));
    const open = free.filter((it) => !this.padOf(it));
    return free.find((it) => this.#pads.get(it) === index) ??
      open.find((it) => this.#keyMap.ownKeysOf(it).length === 0) ?? open[0] ?? free[0];
  }

  /** Who gets a free gamepad: one who lost theirs, who has nothing, or who has not played yet. */
  #taker(pad: PadReading): number | undefined {
    const without = this.players.filter((it) => !this.padOf(it));
    const hasAsked = this.free.some((it) => this.padOf(it) === pad);
    return without.find((it) => this.#pads.has(it)) ?? without.find((it) => this.#isWaiting(it)) ??
      without.find((it) => !hasAsked && !this.#padless.has(it));
  }

  #give({ index }: PadReading, player: number | undefined): void {
    if (player === undefined) return;
    for (const [other, pad] of this.#pads) if (pad === index) this.#pads.delete(other);
    this.#pads.set(player, index);
  }

  #seat(players: readonly number[]): void {
    this.players = players;
    this.#keys = this.#all.map((it) => this.#keyMap.keysOf(it, players));
  }
}
