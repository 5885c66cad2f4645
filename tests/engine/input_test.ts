import { assertAlmostEquals, assertEquals, assertThrows } from "@std/assert";
import fc from "fast-check";
import { InputSchema } from "../../engine/game/input_schema.ts";
import { fixed, fx, input } from "../../mod.ts";

const schema = new InputSchema({
  fire: input.button(),
  move: input.axis(8),
  aim: input.angle(10),
  gear: input.integer(1, 6, { neutral: 2 }),
}, 8);

function read(words) {
  const { fire: { down, presses }, move, aim, gear } = schema.view(words, 0);
  return { down, presses, move, aim, gear };
}

function sample(...controls) {
  const words = new Int32Array(schema.size);
  for (const each of controls) schema.apply(each, words, 0);
  return words;
}

Deno.test("an axis reaches -1, 0 and 1 exactly, and is within half a notch between", () => {
  const moves = [-5, -1, 0, 1, 5].map((move) => read(sample({ move })).move);
  assertEquals(moves, [-1, -1, 0, 1, 1].map(fixed));
  for (let move = -1; move < 1; move += 0.013) {
    assertAlmostEquals(fx.toFloat(read(sample({ move })).move), move, 0.5 / 127 + 1 / 65536);
  }
});

Deno.test("an angle of any size points the same way, within half a notch", () => {
  for (let aim = -20; aim < 20; aim += 0.137) {
    const error = fx.toFloat(read(sample({ aim })).aim) - aim;
    assertAlmostEquals(Math.atan2(Math.sin(error), Math.cos(error)), 0, Math.PI / 1024 + 1e-4);
  }
});

Deno.test("whatever number a control is given, the input is one that the server accepts", () => {
  fc.assert(fc.property(fc.double(), (v) => schema.inRange(sample({ move: v, aim: v, gear: v }))), {
    seed: 1,
  });
  assertEquals(sample({ move: NaN, aim: NaN, gear: NaN }), sample());
  assertEquals(schema.inRange(Int32Array.of(0, -128, 0, 0)), false);
});

Deno.test("each press between two ticks counts once, as the count wraps round", () => {
  const words = sample(), before = sample(), frame = sample();
  for (const taps of [1, 0, 3, 7, 2, 0, 7]) {
    for (let i = 0; i < taps; i++) {
      for (const fire of [true, true, false]) schema.apply({ fire }, words, 0);
    }
    schema.resolve(words, before, frame, 0);
    before.set(words);
    assertEquals([read(frame).presses, read(frame).down], [taps, false]);
  }
});

Deno.test("a held input repeats levels and no press, and a neutral one keeps only its angle", () => {
  const words = sample({ fire: true, move: 1, aim: Math.PI / 2, gear: 6 }), { aim } = read(words);
  schema.hold(words, 0);
  assertEquals(read(words), { down: true, presses: 0, move: fx.ONE, aim, gear: 6 });
  schema.release(words, 0);
  assertEquals(read(words), { down: false, presses: 0, move: 0, aim, gear: 2 });
});

Deno.test("a field that cannot be, or is not there, is refused by name", () => {
  assertThrows(() => input.axis(17), RangeError, "2 to 16 bits, not 17");
  assertThrows(() => input.integer(3, 3), RangeError, "from 3 to 3");
  assertThrows(() => input.integer(0, 3, { neutral: 4 }), RangeError, "neutral 4");
  assertThrows(() => sample({ jump: true }), TypeError, '"jump". It has fire, move, aim, gear');
});
