// All that a server does for one room on one tick, but for its sockets: it opens a datagram from each
// client, seals the frame, steps, hashes, and sends each client an encrypted datagram. The clients ran
// beforehand, on the simulator, and what they did to the room is replayed into a twin of it.
import arena from "../games/arena/mod.ts";
import type { Path } from "../net/room/address_check.ts";
import type { Room } from "../net/room/room.ts";
import { Simulator } from "../net/simulator/simulator.ts";

const PLAYERS = 8, SECONDS = 30;
/** By this tick every client has joined and has its State. */
const FIRST_TICK = 120;

const calls: ((room: Room) => unknown)[] = [], hashes: number[] = [];
const match = new Simulator(arena, { players: PLAYERS, network: "wifi" }), original = match.room;
const paths = new Map<string, Path>();

// The room's own methods are shadowed by ones that note each call for the twin.
const { admit, receive, update } = original;
original.admit = (...call) => {
  calls.push((room) => room.admit(...call));
  return admit.call(original, ...call);
};
original.receive = (datagram, path, nowMs) => {
  const { address } = path, nowhere = paths.get(address) ?? { address, send: () => {} };
  paths.set(address, nowhere);
  calls.push((room) => room.receive(datagram, nowhere, nowMs));
  receive.call(original, datagram, path, nowMs);
};
original.update = (nowMs) => {
  calls.push((room) => room.update(nowMs));
  update.call(original, nowMs);
  hashes[original.world.tick] = original.world.hash();
};
match.run({ seconds: SECONDS });

let twin = original, next = 0;

function tick(): void {
  for (const { tick } = twin.world; twin.world.tick === tick;) calls[next++](twin);
}

function rewind(): void {
  twin = new Simulator(arena, { players: 0 }).room;
  next = 0;
  while (twin.world.tick < FIRST_TICK) tick();
}

Deno.bench(`room tick, ${PLAYERS} players`, (timer) => {
  if (twin.world.tick === original.world.tick) rewind();
  timer.start();
  tick();
  timer.end();
  if (twin.world.hash() !== hashes[twin.world.tick]) {
    throw new Error(`The twin left the recording on tick ${twin.world.tick}.`);
  }
});
