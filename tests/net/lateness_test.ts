import { assertEquals, assertLess } from "@std/assert";
import { assertSound, scene, testBothModes } from "./scene.ts";

testBothModes(
  "a client that wakes late does not take its unread datagrams for silence",
  (client) => {
    for (const seconds of [1.1, 1.6, 2.5, 8]) {
      const match = scene({ client, network: "wifi", tickRate: 20 }), [peer] = match.peers;
      const statuses: string[] = [], { ticket } = peer;
      peer.client.on("status", (status) => statuses.push(status));
      match.pause(0, { seconds });
      match.run({ seconds: seconds - 0.001 });
      // Its timer fires before its socket is read.
      peer.client.update(peer.localMs);
      match.run({ seconds: 5 });
      assertEquals(
        [statuses.includes("reconnecting"), peer.ticket],
        [false, ticket],
        `${seconds} s`,
      );
      assertSound(match);
    }
  },
);

Deno.test("a client whose timers are throttled still notices a dead link", () => {
  for (const frameMs of [16, 300, 1000]) {
    const match = scene({ tickRate: 20 }), [peer] = match.peers, startMs = match.nowMs;
    peer.frameMs = frameMs;
    match.cut(0, { seconds: 60 });
    match.run({ seconds: 30, until: () => peer.client.needsTicket(peer.localMs) });
    assertLess(match.nowMs - startMs, 1600 + 5 * frameMs);
  }
});
