import { RowType } from "../state/row.ts";
import type { BotControls, World } from "./contract.ts";
import type { InputSchema } from "./input_schema.ts";

const CHANGES_PER_SECOND = 4;

/** A bot for any game: a few times a second it sets one input field at random. */
export function fidget(input: InputSchema, controls: BotControls): (world: World) => void {
  const { random } = controls, names = Object.keys(input.declared);
  const words = new Int32Array(input.size);
  // Controls are plain numbers in every game.
  const values = new RowType("input", input.declared, "plain").view(words, 0);
  return (world) => {
    if (random.int(1, world.tickRate) > CHANGES_PER_SECOND) return;
    const i = random.int(0, names.length - 1), name = names[i];
    const { kind, min, max } = input.fields[i];
    if (kind === "button") return controls.setInput({ [name]: random.int(0, 1) === 1 });
    // A game's mistakes gather at the ends of a range and at rest.
    words[i] = [min, max, 0][random.int(0, 5)] ?? random.int(min, max);
    controls.setInput({ [name]: values[name] });
  };
}
