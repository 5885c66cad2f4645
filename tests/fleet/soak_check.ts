// The soak of servers is worth something only if it can fail. Each bug here must make it.
import { assertMatch } from "@std/assert";
import { Directory } from "../../net/lobby/directory.ts";
import { Adoption } from "../../net/lobby/fleet/adoption.ts";
import { BuildExchange } from "../../net/lobby/fleet/build_exchange.ts";
import { LocalCopies } from "../../net/lobby/fleet/local_copies.ts";
import { Mirror } from "../../net/lobby/fleet/mirror.ts";
import { OwnedMatches } from "../../net/lobby/fleet/owned_matches.ts";
import { SeatMap } from "../../net/lobby/seat_map.ts";
import { Shard } from "../../net/lobby/shard/shard.ts";
import type { SavedMatch } from "../../net/lobby/store.ts";
import { ReplayError } from "../../net/record/error.ts";
import { soakServers } from "./soak/servers.ts";

const MAX_SEEDS = 60;
const yes = () => Promise.resolve("durable"), nothing = () => Promise.resolve();
const { restore } = Shard.prototype, { takeBack } = SeatMap.prototype;

/** What is wrong, where, what stands in place of those methods, and how the soak must complain. */
const BUGS: [string, object, object, RegExp][] = [
  ["a player keeps a former seat", Directory.prototype, { roomOf() {} }, /two seats/],
  ["the lobby frees no seat that lapses", SeatMap.prototype, { holderOf() {} }, /leaked rooms/],
  ["a room is not told of a freed seat", SeatMap.prototype, {
    takeBack(this: SeatMap, player: string) {
      takeBack.call(this, player);
    },
  }, /disagree|leaked rooms|logged fault|invariant/],
  [
    "a result is told before it is stored",
    OwnedMatches.prototype,
    { commitResult: yes },
    /two results|another result/,
  ],
  ["a result is never told", OwnedMatches.prototype, {
    commitResult: () => new Promise(() => {}),
  }, /was not reported/],
  [
    "a deposed owner plays on",
    Mirror.prototype,
    { abandon() {} },
    /runs twice|Not back|cannot get in|leaked/,
  ],
  ["no one takes a room over", Adoption.prototype, { adopt: nothing }, /Not back/],
  ["a stale copy is kept as a replay", LocalCopies.prototype, {
    setAside: LocalCopies.prototype.keep,
  }, /two replays|another result/],
  ["builds stay behind", BuildExchange.prototype, {
    exchange: nothing,
    areShared: () => true,
  }, /lacks the build/],
  ["no match can be restored", Shard.prototype, {
    restore: () => Promise.reject(new ReplayError("Its hash differs.")),
  }, /logged restore-failed/],
  ["a restore changes the world", Shard.prototype, {
    async restore(this: Shard, saved: SavedMatch) {
      const restored = await restore.call(this, saved);
      const { world } = this.openRooms().find(({ label }) => label.id === saved.label.id)!;
      (world.state as { drift: number }).drift++;
      return restored;
    },
  }, /hash/i],
];

for (const [bug, owner, methods, complaint] of BUGS) {
  Deno.test(`the soak fails if ${bug}`, async () => {
    const real = Object.fromEntries(
      Object.keys(methods).map((name) => [name, Reflect.get(owner, name)]),
    );
    using _mended = { [Symbol.dispose]: () => void Object.assign(owner, real) };
    Object.assign(owner, methods);
    // A bug breaks several promises. Which goes first on a seed shifts with any change of timing.
    let failures = "";
    // A broken invariant may be thrown where the soak is not waiting, which ends a real run too.
    globalThis.onunhandledrejection = (event) => {
      event.preventDefault();
      failures += `${event.reason}\n`;
    };
    for (let seed = 1; seed <= MAX_SEEDS && !complaint.test(failures); seed++) {
      await soakServers(seed, 1).catch((error) => failures += `${error.message}\n`);
    }
    assertMatch(failures, complaint);
  });
}
