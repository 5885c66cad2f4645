// The link that a page or a bot simulates on its own thread, here on a thread in virtual time.
import { assertAlmostEquals, assertEquals, assertGreater, assertLess } from "@std/assert";
import { rulesOf } from "../../engine/game/rules.ts";
import { Uplink } from "../../net/client/uplink.ts";
import { BusyThread } from "../../net/connect/busy_thread.ts";
import { SimulatedLink } from "../../net/connect/simulated_link.ts";
import { DelayEstimate } from "../../net/protocol/delay_estimate.ts";
import { Link } from "../../net/protocol/link.ts";
import type { Network } from "../../net/simulator/profiles.ts";
import { runners } from "../support/runners.ts";
import { scene } from "./scene.ts";

const TICK_MS = 50, SEND_MS = 17;
const ticket = scene({ players: 1, tickRate: 20 }).peers[0].ticket!;

/** Ten seconds of sending, from a thread that steps for the first `stepMs` of each tick. */
function sendUp(network: Network, stepMs: number, seed: number) {
  const { session, epoch, clientKey, serverKey } = ticket;
  const simulated = new SimulatedLink(network, seed), totals = { upBytes: 0 };
  const way = { transmit() {}, delayLine: () => simulated.up, totals };
  const uplink = new Uplink(ticket, rulesOf(runners).input, way);
  const server = new Link({ session, epoch, sendKey: serverKey, receiveKey: clientKey });
  const wire: Uint8Array[] = [];
  const input = { type: "input", seat: 0, ready: true, clientAckServerTick: 0 } as const;
  // From just before the stamps wrap.
  for (let nowMs = 60_000; nowMs < 70_000; nowMs++) {
    if (nowMs % TICK_MS < stepMs) continue;
    if (nowMs >= uplink.sentMs + SEND_MS) {
      uplink.send([{ ...input, newestTick: 0, inputs: [] }], [], nowMs, nowMs);
    }
    for (let datagram; (datagram = simulated.takeUp(nowMs));) {
      wire.push(datagram.slice());
      server.decrypt(datagram, nowMs, () => []);
    }
  }
  return {
    ...server.inbound,
    reordered: server.reordered,
    lagMs: uplink.turnaroundMs,
    wire,
    totals,
  };
}

Deno.test("slow steps add to the lead, and not to the delay or jitter of a simulated link", () => {
  for (const stepMs of [0, 8, 30, 45]) {
    for (const delayMs of [15, 50, 80]) {
      const { transitMs, jitterMs, loss } = sendUp({ delayMs }, stepMs, 1);
      assertEquals([transitMs, loss], [delayMs, 0], `${delayMs} ms, at ${stepMs} ms a step`);
      assertLess(jitterMs, 5);
    }
    const { transitMs, jitterMs, lagMs } = sendUp("mobile", stepMs, stepMs);
    assertAlmostEquals(transitMs, 50, 5, `at ${stepMs} ms a step`);
    assertLess(jitterMs, 15, `at ${stepMs} ms a step`);
    assertAlmostEquals(lagMs, 0.75 * stepMs, 0.25 * stepMs + 1);
  }
});

Deno.test("datagrams that are encrypted as they leave still show loss and overtaking", () => {
  const { loss, reordered } = sendUp({ delayMs: 50, jitterMs: 40, loss: 0.2 }, 30, 1);
  assertAlmostEquals(loss, 0.2, 0.08);
  assertGreater(reordered, 10);
});

Deno.test("both copies of a repeated datagram are the same, however late each leaves", () => {
  const { wire, totals } = sendUp({ delayMs: 50, jitterMs: 40, duplicates: 1 }, 30, 1);
  const headers = new Set(wire.map((it) => it.subarray(0, 7).join()));
  assertGreater(wire.length, 1.9 * headers.size);
  assertEquals(new Set(wire.map((it) => it.join())).size, headers.size, "a nonce was used twice");
  assertAlmostEquals(totals.upBytes / wire[0].length, headers.size, 5);
});

Deno.test("a slow client reads a simulated link as it is, a second after it is chosen", () => {
  for (const stepMs of [0, 30, 45]) {
    for (const [seed, delayMs] of [15, 50, 80].entries()) {
      const simulated = new SimulatedLink({}, seed), estimate = new DelayEstimate();
      const thread = new BusyThread(), socket: number[] = [];
      for (let nowMs = 0; nowMs < 6000; nowMs++) {
        if (nowMs === 2000) simulated.change({ delayMs, jitterMs: 5 });
        if (nowMs % SEND_MS === 0) socket.push(nowMs);
        // The first second has no steps, as when a client joins.
        const intoTickMs = nowMs < 1000 ? Infinity : nowMs % TICK_MS;
        if (intoTickMs < stepMs) continue;
        if (intoTickMs === stepMs) thread.note(nowMs - stepMs, nowMs);
        for (const sentMs of socket.splice(0)) {
          simulated.sendDown(Uint8Array.of(sentMs >> 8, sentMs), nowMs, thread.heldUpMs(nowMs));
        }
        for (let it; (it = simulated.takeDown(nowMs));) {
          const { datagram: [high, low], atMs, readMs, unreadMs } = it;
          estimate.add(atMs - (high << 8 | low), atMs, unreadMs, atMs - readMs);
        }
        if (nowMs < 3000) continue;
        const label = `${delayMs} ms, at ${stepMs} ms a step`;
        assertAlmostEquals(estimate.transitMs, delayMs, 3, label);
        assertLess(estimate.jitterMs, 10, label);
      }
    }
  }
});
