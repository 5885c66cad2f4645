// A gamepad that nobody touches does nothing, whatever its controls read at rest.
import { assertEquals } from "@std/assert";
import { Gamepads } from "../../ui/parts/gamepads.ts";

/** Plugs in one gamepad. `hold` sets it for a while, and gives the last reading. */
function plug(mapping) {
  const gamepads = new Gamepads();
  let nowMs = 0;
  return {
    hold(ms, axes, values = [], id = "pad") {
      const buttons = values.map((value) => ({ value, pressed: value > 0.1 }));
      navigator.getGamepads = () => [null, { index: 1, id, mapping, axes, buttons }];
      for (const endMs = nowMs + ms; nowMs < endMs; nowMs += 10) gamepads.read(nowMs);
      return gamepads.read(nowMs)[0];
    },
    [Symbol.dispose]: () => delete navigator.getGamepads,
  };
}

Deno.test("an unknown device is idle, whichever axis or button rests away from zero", () => {
  for (let at = 0; at < 10; at++) {
    for (const rest of [-1, -0.5, 0.5, 1, 3.29, NaN]) {
      using pad = plug("");
      const values = Array.from({ length: 10 }, (_, i) => i === at ? rest : 0);
      const { axes, pressed } = pad.hold(2000, values, values);
      assertEquals([axes.some((it) => it !== 0), pressed.includes(true)], [false, false]);
    }
  }
});

Deno.test("its stick and buttons work, and a trigger on a later axis is no second stick", () => {
  using pad = plug("");
  pad.hold(0, [0, 0, 0, 0, 0, 0], [0, 0]);
  assertEquals(pad.hold(0, [1, -0.5, -1, 0, 0, -1], [0, 1]), {
    index: 1,
    axes: [1, -0.5],
    pressed: [false, true],
  });
});

Deno.test("a pedal that passes through its middle is no stick, but a stick that was held is", () => {
  using pad = plug("");
  pad.hold(100, [-1, 1], [1]);
  for (let i = 0; i < 5; i++) for (const pedal of [0, 1, 0, -1]) pad.hold(200, [pedal, 0], [0]);
  assertEquals(pad.hold(1000, [-1, 1], [1]), { index: 1, axes: [0, 1], pressed: [true] });
  assertEquals(pad.hold(1000, [-1, 1], [1], "another").axes, [0, 0]);
});

Deno.test("a standard gamepad works at once, but for a trigger that rests half pulled", () => {
  using pad = plug("standard");
  const reading = pad.hold(0, [1, 0, 0, -1, -1], [1, 0.5]);
  assertEquals(reading, { index: 1, axes: [1, 0, 0, -1], pressed: [true, false] });
  pad.hold(0, [0, 0, 0, 0], [0, 0]);
  assertEquals(pad.hold(0, [0, 0, 0, 0], [0, 0.5]).pressed, [false, true]);
});

Deno.test("where gamepads are missing or forbidden there are none", () => {
  assertEquals(new Gamepads().read(0), []);
  using _ = plug("");
  navigator.getGamepads = () => {
    throw new DOMException("Disallowed by permissions policy.", "SecurityError");
  };
  assertEquals(new Gamepads().read(0), []);
});
