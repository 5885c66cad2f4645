import { type InputBindings, type MoveKeys, WAYS } from "./bindings.ts";

const WASD = { left: ["KeyA"], right: ["KeyD"], up: ["KeyW"], down: ["KeyS"] };
const ARROWS = { left: ["ArrowLeft"], right: ["ArrowRight"], up: ["ArrowUp"], down: ["ArrowDown"] };
const CLUSTERS: readonly [string, MoveKeys][] = [["WASD", WASD], ["Arrows", ARROWS]];

/** What one key does: it moves a way, or presses a button. */
export interface KeyUse {
  readonly code: string;
  readonly kind: "move" | "button";
  readonly name: string;
}

/** Shares a keyboard out among the players in play, so that no key has two of them. */
export class KeyMap {
  /** What a player has who is alone. */
  readonly #common: readonly KeyUse[];
  readonly #own: readonly (readonly KeyUse[])[];
  readonly #joinKeys: readonly (readonly string[])[];

  /** Throws if two players name one key. */
  constructor({ moveKeys, buttons, localPlayers }: InputBindings) {
    this.#common = [
      ...(moveKeys ? [moveKeys] : [WASD, ARROWS]).flatMap((keys) => usesOf("move", keys)),
      ...Object.entries(buttons ?? {}).flatMap(([name, { keys }]) =>
        usesOf("button", { [name]: keys })
      ),
    ];
    this.#own = localPlayers?.map(({ moveKeys, buttons }, i) => [
      ...usesOf("move", moveKeys ?? CLUSTERS[i]?.[1]),
      ...usesOf("button", buttons),
    ]) ?? [[]];
    this.#joinKeys = this.#own.map((uses, i) =>
      localPlayers?.[i].joinKeys ?? codesOf(uses.filter(({ kind }) => kind === "button"))
    );
    this.#own.forEach((uses, i) => {
      for (const { code } of uses) {
        const first = this.#own.findIndex((others) => codesOf(others).includes(code));
        if (first === i) continue;
        throw new Error(
          `localPlayers[${first}] and localPlayers[${i}] both have ${code}. Give each their own ` +
            "keys. Without moveKeys, the first has WASD and the second the arrows.",
        );
      }
    });
  }

  /** The keys of `player`, while `players` are in play. */
  keysOf(player: number, players: readonly number[]): readonly KeyUse[] {
    if (player !== players[0]) return this.#own[player];
    const taken = players.flatMap((it) => codesOf(this.#own[it]));
    return [...this.#own[player], ...this.#common.filter(({ code }) => !taken.includes(code))];
  }

  /** The keys by which `player`, who is not among `players`, asks to join. */
  joinKeysOf(player: number, players: readonly number[]): string[] {
    const steering = players.flatMap((it) => codesOf(this.keysOf(it, players)));
    return this.#joinKeys[player].filter((code) => !steering.includes(code));
  }

  /** The keys that are the player's whoever else is in play. */
  ownKeysOf(player: number): string[] {
    return codesOf(this.#own[player]);
  }
}

/** What a player who is alone presses, such as `["Move: WASD, Arrows.", "Dash: Space."]`. */
export function describeKeys(bindings: InputBindings): string[] {
  const uses = new KeyMap(bindings).keysOf(0, [0]);
  const labelOf = ({ kind, name }: KeyUse): string =>
    kind === "move" ? "Move" : bindings.buttons?.[name]?.touch ?? name;
  return [...new Set(uses.map(labelOf))].map((label) => {
    return `${label}: ${keyNames(codesOf(uses.filter((it) => labelOf(it) === label))).join(", ")}.`;
  });
}

/** Keys as a player would list them, such as `["WASD", "Space"]`. */
export function keyNames(codes: readonly string[]): string[] {
  const names = codes.map((code) => {
    const cluster = CLUSTERS.find(([, keys]) => {
      const all = WAYS.map((way) => keys[way][0]);
      return all.includes(code) && all.every((it) => codes.includes(it));
    });
    return cluster?.[0] ?? code.replace(/^(Key|Digit|Arrow)/, "")
      .replace(/^(.+)(Left|Right)$/, "$2 $1").replace(/^Numpad/, "Numpad ");
  });
  return [...new Set(names)];
}

function usesOf(
  kind: KeyUse["kind"],
  keys: Readonly<Partial<Record<string, readonly string[]>>> = {},
): KeyUse[] {
  return Object.entries(keys).flatMap(([name, codes = []]) =>
    codes.map((code) => ({ code, kind, name }))
  );
}

function codesOf(uses: readonly KeyUse[]): string[] {
  return uses.map(({ code }) => code);
}
