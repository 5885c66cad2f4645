// A server checks a typed command against its declaration and no further, so a game must take any
// that fits. These mix what a player would mean with the ends of each range.
import type { CommandShape } from "../../engine/game/command_shape.ts";
import type { BotHands } from "../../engine/game/bot_driver.ts";
import type { World } from "../../engine/game/contract.ts";
import { READY, TEAM } from "../../engine/game/door.ts";
import type { Rules } from "../../engine/game/rules.ts";
import { ONE } from "../../engine/math/fixed.ts";
import type { Random } from "../../engine/math/random.ts";
import { HANDLE_BITS } from "../../engine/state/handles.ts";

const COMMANDS_PER_SECOND = 4;
const INT_MIN = -(2 ** 31), INT_MAX = 2 ** 31 - 1;
/** The sizes of what a player might mean, where a field has no range of its own. */
const LIKELY_SIZES = [1, 4, 16, 128];
const ODD_TEXTS = ["", "a", "null", "__proto__", "-1.5"];

/** Makes up typed commands for one player. In a game that has none it draws no number. */
export class RandomCommands {
  readonly #rules: Rules;
  readonly #hands: BotHands;
  readonly #random: Random;
  readonly #types: readonly string[];

  /** Only one who `isUnruly` changes team or takes back being ready, which can hold a lobby up. */
  constructor(rules: Rules, hands: BotHands, random: Random, isUnruly = false) {
    this.#types = rules.input.commands.names
      .filter((name) => isUnruly || (name !== READY && name !== TEAM));
    this.#rules = rules;
    this.#hands = hands;
    this.#random = random;
  }

  /** Call it on each tick. A few times a second it sends one, of any type. */
  sendNowAndThen(world: World): void {
    const { names, shapes } = this.#rules.input.commands, random = this.#random;
    if (this.#types.length === 0 || random.int(1, world.tickRate) > COMMANDS_PER_SECOND) return;
    const type = random.pick(this.#types);
    this.#hands.sendCommand(type, this.#value(shapes[names.indexOf(type)], world));
  }

  #value(shape: CommandShape, world: World): unknown {
    const random = this.#random;
    switch (shape.kind) {
      case "bool":
        return random.int(0, 1) === 1;
      case "range":
        return this.#orEnd(random.int(shape.min, shape.max), shape.min, shape.max);
      case "int":
        return this.#orEnd(this.#likely(1), INT_MIN, INT_MAX);
      case "fixed": {
        const steps = this.#orEnd(this.#likely(ONE), INT_MIN, INT_MAX);
        return this.#rules.numbers === "plain" ? steps / ONE : steps;
      }
      case "number":
        return this.#orEnd(this.#likely(1000) / 1000, -Number.MAX_VALUE, Number.MAX_VALUE);
      case "handle":
        return this.#orEnd(this.#rowHandle(world), random.int(1, 2 ** HANDLE_BITS - 1), 0);
      case "oneOf":
        return random.pick(shape.choices);
      case "text":
        // It is cut to the field's size as it is sent.
        return random.pick([...ODD_TEXTS, "é".repeat(shape.maxBytes)]);
      case "array":
        return this.#items(shape.length, shape.item, world);
      case "list": {
        const length = this.#orEnd(random.int(0, shape.capacity), 0, shape.capacity);
        return this.#items(length, shape.item, world);
      }
      case "record":
        return Object.fromEntries(
          Object.entries(shape.fields).map(([key, field]) => [key, this.#value(field, world)]),
        );
    }
  }

  #items(length: number, item: CommandShape, world: World): unknown[] {
    return Array.from({ length }, () => this.#value(item, world));
  }

  /** Mostly `usual`, and now and then `min`, `max`, or the nearest to 0 between them. */
  #orEnd(usual: number, min: number, max: number): number {
    return [min, max, Math.min(Math.max(0, min), max)][this.#random.int(0, 11)] ?? usual;
  }

  #likely(stepsInOne: number): number {
    const size = this.#random.pick(LIKELY_SIZES)! * stepsInOne;
    return this.#random.int(-size, size);
  }

  /** That of any row, since a declaration does not say which table a handle is for. */
  #rowHandle({ state }: World): number {
    const tables = [...this.#rules.tables.keys()]
      .map((name) => [...Reflect.get(state, name) as Iterable<{ handle: number }>])
      .filter((rows) => rows.length > 0);
    return tables.length > 0 ? this.#random.pick(this.#random.pick(tables)!)!.handle : 0;
  }
}
