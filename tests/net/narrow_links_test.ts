import { assert, assertEquals, assertLess, assertMatch } from "@std/assert";
import { STATE_PART_BYTES } from "../../net/protocol/limits.ts";
import { assertGetsIn, lateJoin, link, runToShare } from "./downloads.ts";
import { find, tapDown } from "./wiretap.ts";

/** A little less than fills so many parts. */
const kBOf = (parts: number) => (parts - 0.5) * STATE_PART_BYTES / 1000;

Deno.test("a State of any few parts gets through a link that only just carries live play", () => {
  for (let parts = 1; parts <= 20; parts++) {
    for (const [tickRate, kbits] of [[60, 40], [20, 18]]) {
      const network = { delayMs: 30, bitsPerSecond: kbits * 1000 };
      const { match, client } = lateJoin(kBOf(parts), { network }, { tickRate, seed: parts });
      assertGetsIn(match, client, 20, `${parts} parts at ${tickRate} Hz`);
    }
  }
});

Deno.test("a client that gets no part of a small State is told so", () => {
  for (const parts of [1, 8, 16, 17]) {
    const { match, client } = lateJoin(kBOf(parts), {});
    tapDown(match.peers[0], (messages) => find(messages, "state") ? undefined : messages);
    match.run({ seconds: 130 });
    assertMatch(client.closed?.detail ?? "", /0% came in 2 minutes/, `${parts} parts`);
  }
});

Deno.test("a download does not flood a narrow link, whether or not it was wide at first", () => {
  for (const [tickRate, kbits] of [[10, 12], [10, 16], [20, 14], [30, 24]]) {
    for (const profile of ["lan", "mobile"] as const) {
      for (const narrows of [false, true]) {
        const scene = `${profile} ${tickRate} Hz ${kbits} kbit/s ${narrows}`;
        const network = { delayMs: 30, ...link(profile, kbits) };
        const join = { network: narrows ? link(profile) : network };
        const { match, client } = lateJoin(narrows ? 120 : 40, join, { tickRate });
        if (narrows) runToShare(match, client, 0.3);
        match.setNetwork(0, network);
        let bits = 0;
        match.peers[0].tamperDown = (datagram) => (bits += 8 * (datagram.length + 28), datagram);
        const startMs = match.nowMs;
        assert(match.run({ seconds: 150, until: () => client.status === "live" }), scene);
        assertEquals(client.totals.statesApplied, 1, scene);
        assertLess(bits / (match.nowMs - startMs), 5 * kbits, scene);
      }
    }
  }
});

/** It gets no frames while its State arrives. Then `share` of the answers bring it one each. */
function starveOfFrames(kB: number, share: number) {
  const { match, client } = lateJoin(kB, { network: link("lan", 64) });
  let credit = 0;
  tapDown(match.peers[0], (messages) => {
    const frames = find(messages, "frames");
    if (!frames) return messages;
    if (client.download) return messages.filter((it) => it !== frames);
    if (find(messages, "ack")) return messages;
    if ((credit += share) < 1) return undefined;
    credit--;
    return [{ ...frames, frames: frames.frames.slice(0, 1) }];
  });
  return { match, client };
}

Deno.test("a client that never catches up with its States is told so", () => {
  for (const [kB, share] of [[20, 0], [40, 0.1], [120, 0], [120, 0.1]]) {
    const { match, client } = starveOfFrames(kB, share);
    match.run({ seconds: 300, until: () => !!client.closed });
    assertMatch(client.closed?.detail ?? "", /twice to no avail/, `${kB} kB, ${share}`);
  }
});

Deno.test("a client keeps its State while the frames after it are advancing", () => {
  for (const kB of [40, 80, 120]) {
    const { match, client } = starveOfFrames(kB, 0.1);
    match.run({ seconds: 60, until: () => client.totals.statesApplied > 0 });
    match.run({ seconds: 13 });
    match.peers[0].tamperDown = undefined;
    assert(match.run({ seconds: 60, until: () => client.status === "live" }));
    assertEquals(client.totals.statesApplied, 1, `${kB} kB`);
  }
});

Deno.test("a client that finds its States unsound is not told that its link is slow", () => {
  const { match, client } = lateJoin(1, {});
  tapDown(
    match.peers[0],
    (all) => all.map((it) => it.type === "state" ? { ...it, bytes: it.bytes.map(() => 0) } : it),
  );
  match.run({ seconds: 8 });
  assertEquals([client.status, client.closed], ["catching-up", undefined]);
});
