// All that a server does for one room on one tick, but for its sockets: it opens a datagram from each
// client, seals the frame, steps, hashes, and sends each client an encrypted datagram. The clients ran
// beforehand, on the simulator, and what they did to the room is replayed into a twin of it.
import arena from "../games/arena/mod.ts";
import { Simulator } from "../net/simulator/simulator.ts";
import { tapeRoom } from "./support/room_tape.ts";

const PLAYERS = 8, SECONDS = 30;
/** By this tick every client has joined and has its State. */
const FIRST_TICK = 120;

const match = new Simulator(arena, { players: PLAYERS, network: "wifi" }), original = match.room;
const hashes: number[] = [];
const calls = tapeRoom(original, () => hashes[original.world.tick] = original.world.hash());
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
