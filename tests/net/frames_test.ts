import { assert, assertEquals, assertGreater, assertLess } from "@std/assert";
import type { FrameRequest } from "../../net/protocol/client_messages.ts";
import { chaCha, type CipherFactory } from "../../net/protocol/cipher.ts";
import { assertSound, scene, secondsUntilLive, since, testBothModes } from "./scene.ts";
import { find, serverMessages, tapDown, tapUp } from "./wiretap.ts";

testBothModes("the one frame that three lost packets leave out is requested", (client) => {
  const match = scene({ room: { redundancy: 3 }, network: { delayMs: 30 }, client, bots: true });
  const firstLost = match.world.tick + 10, requests = new Set<string>();
  tapDown(match.peers[0], (messages) => {
    const n = (find(messages, "ack")?.serverTickProcessed ?? 0) - firstLost;
    return n >= 0 && n < 3 ? undefined : messages;
  });
  tapUp(match.peers[0], (messages) => {
    const request: FrameRequest | undefined = find(messages, "frameRequest");
    if (request) requests.add(`${request.count} from ${request.firstTick}`);
    return messages;
  });
  match.run({ seconds: 1 });
  assertEquals([[...requests], since(match, 0, "statesApplied")], [[`1 from ${firstLost}`], 0]);
  assertSound(match);
});

Deno.test("every counter on the wire wraps unnoticed, and no nonce repeats", () => {
  // At 120 Hz, 16 bits of sequence wrap after 546 s, and 16 bits of milliseconds eight times.
  const newest = new Map<Uint8Array, number>();
  const cipher: CipherFactory = (key) => {
    const { encrypt, decrypt } = chaCha(key);
    return {
      decrypt,
      encrypt(seq, ...rest) {
        assert(seq > (newest.get(key) ?? -1));
        newest.set(key, seq);
        encrypt(seq, ...rest);
      },
    };
  };
  const match = scene({ players: 1, tickRate: 120, network: { delayMs: 20 }, cipher, bots: true });
  match.run({ seconds: 560 });
  assertEquals([...newest.values()].map((seq) => seq > 65536), [true, true]);
  for (const total of ["missedInputs", "stalledMs", "droppedDatagrams", "reconnects"] as const) {
    assertEquals(since(match, 0, total), 0, total);
  }
  assertSound(match);
});

testBothModes("a stall of about the length of each ring reads no old entry as new", (client) => {
  // The replay window and the inputs; the hashes and the frames; and the limits in seconds.
  for (const ticks of [128, 180, 256, 600, 900, 1024]) {
    for (const stall of ["cut", "pause"] as const) {
      const match = scene({ players: 4, client, bots: true, seed: ticks });
      [-1, 0, 1].forEach((extra, i) => match[stall](i, { seconds: (ticks + extra) / 60 }));
      match.run({ seconds: ticks / 60 + 3 });
      assertSound(match);
      assertEquals([since(match, 3, "stalledMs"), since(match, 3, "missedInputs")], [0, 0]);
    }
  }
});

Deno.test("a download does not starve live play on a link of 256 kbit/s", () => {
  const network = { delayMs: 30, bitsPerSecond: 256_000 };
  const match = scene({ players: 24, network, client: { mode: "lockstep" } });
  match.peers.forEach((peer, i) => {
    peer.drive = () => peer.client.setInput({ aim: match.nowMs / 300 + i });
  });
  match.cut(0, { seconds: 8 });
  match.run({ seconds: 8.2 });
  // Live frames ride with the Acks, so the Acks show what a download does to them.
  const [peer] = match.peers, receive = peer.client.receive.bind(peer.client);
  const sentMs = new Map<Uint8Array, number>(), tripsMs: number[] = [];
  peer.tamperDown = (datagram) => {
    if (find(serverMessages(datagram), "ack")) sentMs.set(datagram, match.nowMs);
    return datagram;
  };
  peer.client.receive = (datagram, nowMs) => {
    if (sentMs.has(datagram)) tripsMs.push(match.nowMs - sentMs.get(datagram)!);
    receive(datagram, nowMs);
  };
  assertLess(secondsUntilLive(match, 0), 5);
  assertGreater(tripsMs.length, sentMs.size - 8);
  assertLess(Math.max(...tripsMs), 130);
  assertEquals(since(match, 0, "statesApplied"), 0);
  assertSound(match);
});
