import { assertEquals, assertLess } from "@std/assert";
import { MAX_UNSENT_BYTES, Mirror } from "../../net/lobby/fleet/mirror.ts";
import { chooseServer, type Member, shareOf } from "../../net/lobby/fleet/placement.ts";

const game = { name: "tally", version: 1, simulation: 1, checksum: 7 };
const newer = { ...game, version: 2 };

function member(id: string, facts: Partial<Member> = {}): Member {
  const idle = { rooms: 0, sessions: 0, openSeats: 0, hasRoom: true };
  const well = { isDraining: false, isSuspect: false, leaseMs: 4000 };
  return { id, game, publicUrl: id, peerUrl: id, ...idle, ...well, ...facts };
}

function chosen(members: Member[], room?: string): string | undefined {
  return chooseServer(members, { game, room, match: undefined, isForwarded: false })?.id;
}

Deno.test("a new room goes to the least loaded server that can open it", () => {
  const members = [
    member("busy", { sessions: 50 }),
    member("quiet", { sessions: 9 }),
    member("full", { hasRoom: false }),
    member("stopping", { isDraining: true }),
    member("patched", { game: newer }),
  ];
  assertEquals(chosen(members, "den"), "quiet");
});

Deno.test("players who name no room find company, unless that server is far the busier", () => {
  const fleet = (
    sessions: number,
  ) => [member("idle"), member("lively", { sessions, openSeats: 3 })];
  assertEquals([chosen(fleet(5)), chosen(fleet(100))], ["lively", "idle"]);
  assertEquals(chosen(fleet(5), "den"), "idle");
});

Deno.test("a client is sent to be told to update only when its version is going", () => {
  const patched = member("patched", { game: newer });
  assertEquals(chosen([patched, member("full", { hasRoom: false })]), "full");
  assertEquals(chosen([patched, member("stopping", { isDraining: true })]), "patched");
});

Deno.test("the rooms of a dead server go to those that have fewest", () => {
  const fleet = [member("a", { rooms: 2 }), member("b", { rooms: 6 }), member("c", { rooms: 13 })];
  const unable = [member("patched", { game: newer }), member("full", { hasRoom: false })];
  const shares = fleet.map((self, i) => shareOf(self, [...fleet.toSpliced(i, 1), ...unable], 9));
  assertEquals(shares, [8, 4, 0]);
});

Deno.test("what a match holds for a Redis that is away is bounded", () => {
  const mirror = new Mirror({ match: "m", room: "den", fence: 1, needs: "" });
  const append = (length: number, isCheckpoint = false) =>
    mirror.append({ bytes: new Uint8Array(length), isCheckpoint });
  append(100);
  append(1000, true);
  mirror.acknowledge(1100);
  let periods = 0;
  for (; !mirror.needsRewrite && periods < 1000; periods++) {
    append(9000);
    append(1000, true);
  }
  assertLess(periods * 10_000, 1.1 * MAX_UNSENT_BYTES);
  assertEquals(mirror.snapshot().tail.length, 1000);
});
