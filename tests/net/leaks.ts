// Two matches that look alike to one side must give it the same bytes, whatever else happens in them.
import { assert, assertEquals, assertNotEquals } from "@std/assert";
import { bytesToHex } from "../../deps.ts";
import { openChat, Random } from "../../mod.ts";
import { randomSecret } from "../../net/lobby/system.ts";
import type { Peer } from "../../net/simulator/peer.ts";
import { plainCipher } from "../../net/simulator/plain_cipher.ts";
import { Simulator } from "../../net/simulator/simulator.ts";
import { type Bushes, bushes, type Showing } from "./bushes.ts";
import { runTicks } from "./scene.ts";
import { serverMessages } from "./wiretap.ts";

const TICKS = 130;

/** Throws unless side 0 is told the same in two matches that differ in all that it cannot see. */
export function assertNoLeak(seed: number, showing: Showing = {}): Set<string> {
  const game = bushes({ spectators: { audience: 0 }, hasBodies: seed % 2 === 0, ...showing });
  const [first, second] = [1, 2].map((variant) => play(game, seed, 2 * seed + variant));
  assertNotEquals(first.hash, second.hash, "The matches do not differ.");
  const at = first.told.findIndex((line, i) => line !== second.told[i]);
  assert(at < 0, `Seed ${seed} leaks:\n${first.told[at]}\n${second.told[at]}`);
  assertEquals(first.told.length, second.told.length, `Seed ${seed} leaks by what it leaves out.`);
  return first.kinds;
}

/** All that side 0 does follows from `seed`, and all that is hidden from it from `hiddenSeed`. */
function play(game: ReturnType<typeof bushes>, seed: number, hiddenSeed: number) {
  const open = new Random(seed), hidden = new Random(hiddenSeed);
  const match = new Simulator(game, {
    ...{ seed, secret: randomSecret(hidden), players: 0, bots: false, cipher: plainCipher },
    network: open.pick(["lan", "wifi", "mobile"] as const),
    room: { stateEvery: open.pick([0, 0, 40]) },
  });
  const told: string[] = [], kinds = new Set<string>();
  const note = (who: number, what: string) => told.push(`${match.nowMs} ${who} ${what}`);

  function tap(peer: Peer<Bushes>): void {
    const who = match.peers.indexOf(peer), { connect } = peer.client;
    peer.tamperDown = (datagram) => {
      for (const { type } of serverMessages(datagram)) kinds.add(type);
      return note(who, `hears ${bytesToHex(datagram)}`), datagram;
    };
    peer.tamperUp = (datagram) => (note(who, `says ${bytesToHex(datagram)}`), datagram);
    peer.client.connect = (ticket, send, nowMs, granted) => {
      note(who, `gets ${JSON.stringify([ticket, granted])}`);
      return connect.call(peer.client, ticket, send, nowMs, granted);
    };
    peer.client.on("repair", () => kinds.add("repair"));
  }

  /** Joins one after another, so that the seats and so the sides take turns. */
  function join(isEnemy: boolean, spectate = false) {
    const data = "x".repeat(isEnemy ? hidden.int(0, 150) : 3);
    const mode = (isEnemy ? hidden : open).pick(["rollback", "rollback", "lockstep"] as const);
    // A hidden player's link is as hidden as the inputs that it loses.
    const client = match.join({
      data,
      spectate,
      client: { mode },
      ...isEnemy && { network: "lan" },
    });
    if (!isEnemy) tap(match.peers.at(-1)!);
    runTicks(match, 4);
    return { client, chat: openChat(client, () => {}) };
  }

  const [ally, enemy, mate, spy] = [false, true, false, true].map((it) => join(it));
  const allies = [ally, mate], enemies = [enemy, spy];
  runTicks(match, 10);
  match.setNetwork(1, { delayMs: hidden.int(1, 80), loss: 0.1 * hidden.float() });
  const moments = Array.from({ length: 4 }, () => open.int(0, TICKS - 60));
  for (let tick = 0; tick < TICKS; tick++) {
    for (const player of allies) act(player, open, false);
    for (const player of enemies) act(player, hidden, true);
    if (tick === moments[0]) match.cut(2, { seconds: 1.8 });
    if (tick === moments[1]) allies.push(join(false));
    if (tick === moments[2]) join(false, true);
    if (tick === moments[3]) corrupt(match.peers[0]);
    runTicks(match, 1);
  }
  assert(match.clients.every(({ status }) => status === "live"), `Seed ${seed} lost a client.`);
  return { told, kinds, hash: match.simulation.hash() };
}

function act(
  { client, chat }: { client: Peer<Bushes>["client"]; chat: ReturnType<typeof openChat> },
  random: Random,
  isEnemy: boolean,
): void {
  if (random.chance(0.3)) client.setInput({ move: random.int(-1, 1) });
  // What a dig finds is secret chance, which the digger's side may know.
  if (isEnemy) client.setInput({ dig: random.chance(0.3) });
  if (random.chance(0.1)) client.sendCommand("plan".repeat(random.int(1, 8)));
  if (random.chance(0.05)) chat.send(`${random.bits()}`, { to: "team" });
}

/** Spoils a client's world, so that it reports a desync and is sent a State. */
function corrupt({ client }: Peer<Bushes>): void {
  client.confirmed!.state.heroes.at(0)!.spotted = 99;
}
