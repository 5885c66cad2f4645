// The protocol's own slips, which would otherwise reach the other end as other numbers.
import { assertEquals, assertThrows } from "@std/assert";
import { InvariantError, withInvariants } from "../../engine/state/invariant.ts";
import { Reader, Writer } from "../../net/protocol/bits.ts";
import { Link } from "../../net/protocol/link.ts";
import { ReplayWindow } from "../../net/protocol/replay_window.ts";
import { TickRing } from "../../net/protocol/tick_ring.ts";

function assertCaught(slip: () => unknown) {
  assertThrows(() => withInvariants(true, slip), InvariantError, "", String(slip));
  withInvariants(false, slip);
}

Deno.test("a number that fills its field comes back, and one past either end is caught", () => {
  for (let count = 0; count <= 32; count++) {
    const writer = new Writer(), largest = 2 ** count - 1;
    withInvariants(true, () => writer.uint(largest, count));
    assertEquals(new Reader(writer.view()).bits(count), largest);
    assertCaught(() => writer.uint(largest + 1, count));
    assertCaught(() => writer.uint(-1, count));
  }
});

Deno.test("what the bits cannot hold is caught", () => {
  for (const method of ["bits", "uint", "varint", "zigzag"]) {
    for (const value of [NaN, 0.5, Infinity, undefined]) {
      assertCaught(() => new Writer()[method](value, 8));
    }
  }
  assertCaught(() => new Writer().varint(2 ** 32));
  assertCaught(() => new Writer().zigzag(2 ** 31));
  assertCaught(() => new Writer().choice("c", ["a", "b"], 2));
  assertCaught(() => new Writer().bits(0, 33));
  assertCaught(() => new Reader(new Uint8Array(8)).bits(33));
  assertCaught(() => new Writer().truncate(1));
});

Deno.test("a tick that a ring would take for another is caught", () => {
  for (const tick of [1.5, NaN, 2 ** 32 + 1]) {
    assertCaught(() => new TickRing(4).set(tick, "value"));
    assertCaught(() => new TickRing(4).recycle(tick, () => "value"));
  }
  assertCaught(() => new TickRing(4).get(1.5));
  assertCaught(() => new TickRing(NaN));
});

Deno.test("a sequence number that is accepted twice, or too late, is caught", () => {
  const window = new ReplayWindow();
  window.add(1000);
  assertCaught(() => window.add(1000));
  assertCaught(() => window.add(1));
});

Deno.test("a datagram that another link has written over is caught", () => {
  const key = new Uint8Array(32);
  const link = (session) => new Link({ session, epoch: 0, sendKey: key, receiveKey: key });
  const first = link(1), second = link(2);
  assertCaught(() => {
    const writer = first.begin(0);
    second.begin(0);
    first.encrypt(writer);
  });
});
