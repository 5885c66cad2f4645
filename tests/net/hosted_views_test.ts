// Views on a server: under its watchdog, through crashes and handovers, and over an edit.
import { assert, assertEquals, assertGreater, assertMatch } from "@std/assert";
import { KeptMatch } from "../../cli/dev/kept_match.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import { concatBytes } from "../../net/protocol/concat_bytes.ts";
import { Playhead } from "../../net/record/playhead.ts";
import { Recording } from "../../net/record/recording.ts";
import { verify } from "../../net/record/verify.ts";
import { SimulatedFleet } from "../../net/simulator/fleet.ts";
import { roomsOf } from "../fleet/scene.ts";
import { virtualClock } from "../support/virtual_clock.ts";
import { bareRoom, MATCH, parlour } from "./bare_room.ts";
import { bushes, MINES } from "./bushes.ts";
import { busyServer } from "./workload.ts";

const views = (does) => ({
  spectators: { delaySeconds: 0.5 },
  audience: (_, world) => (does("audience", world), world.state.heard % 2),
  hide(world, audience, hide) {
    if (audience === 0) hide(world.state, "sum");
    does("hide", world);
  },
});

Deno.test("a pause anywhere in a tick with views is taken back, and no client can tell", async () => {
  let callsLeft = Infinity, pauses = 0;
  const { clock, join, faults } = await busyServer((_call, _role, _tick, thread) => {
    if (callsLeft-- === 0) thread.pause((pauses++, 1300));
  }, { tickRate: 20, bots: 1, views });
  const players = [join("den"), join("den")];
  await clock.run(500);
  players.push(join("den", 0, { request: { room: "den", spectate: true } }));
  await clock.run(1500);
  for (let calls = 0; calls < 30; calls++) {
    // On the tick of a command everyone changes audience.
    players[0].client.sendCommand("turn");
    await clock.run(calls % 2 * 50);
    callsLeft = calls;
    await clock.run(2200);
  }
  await clock.run(2000);
  assertEquals([pauses, faults()], [30, []]);
  for (const { client: { status, totals, confirmed } } of players) {
    assertEquals([status, totals.desyncs, confirmed.state.heard], ["live", 0, 30]);
  }
});

Deno.test("views that hang or throw end their own room, with the reason", async () => {
  for (const [call, why] of [["hide", /views did not return/], ["audience", /Oops/]] as const) {
    const { clock, join, faults } = await busyServer((now, role, tick, thread) => {
      if (now !== call || role !== 1 || tick < 20) return;
      if (call === "audience") throw new Error("Oops");
      thread.spend(Infinity);
    }, { tickRate: 20, views });
    const [guilty, sound] = [join("guilty", 1), join("sound")];
    await clock.run(5000);
    assertEquals([guilty.client.closed.reason, sound.client.status], ["fault", "live"]);
    assertMatch(faults()[0].message, why);
  }
});

Deno.test("the replay of a room whose views threw verifies, and does not blame the step", async () => {
  const hide = ({ tick }) => assert(tick < 5, "Oops");
  const game = parlour({ views: { audience: ({ seat }) => seat, hide } });
  const room = await bareRoom(game);
  await room.join([0]);
  await room.clock.run(2000);
  const recording = new Recording(concatBytes(room.told("recorded").map(({ bytes }) => bytes)));
  assertMatch(recording.fault.message, /Oops/);
  assertEquals([recording.fault.frame, verify(recording, game)], [undefined, undefined]);
  assertEquals(recording.fault.tick, recording.lastTick + 1);
});

Deno.test("a match with views outlasts a crash and a handover, and only its replay has the secret", async () => {
  const clock = virtualClock(), game = bushes();
  const fleet = new SimulatedFleet(game, {
    seed: 1,
    clock,
    stores: "both",
    leaseMs: 2000,
    tickRate: 20,
  });
  const machines = [fleet.addMachine(), fleet.addMachine(), fleet.addMachine()];
  await clock.wait(machines[0].start());
  const players = [], told = [];
  for (const id of ["seeker", "hider"]) {
    players.push(fleet.join(id, { room: "den" }));
    await clock.run(1500);
  }
  const [seeker, hider] = players.map(({ client }) => client);
  const [{ world: { match: { secret } } }] = roomsOf(machines[0]);
  for (
    const [i, upset] of [() => machines[0].kill(), () => clock.wait(machines[1].stop())].entries()
  ) {
    await clock.wait(machines[i + 1].start());
    await upset();
    await clock.run(7000);
    const { gold } = hider.confirmed.state.purses.at(1);
    for (const dig of [true, false]) hider.setInput({ dig });
    await clock.run(1000);
    assertGreater(hider.confirmed.state.purses.at(1).gold, gold);
    assertEquals([seeker, hider].map((it) => it.confirmed.state.mines.size), [0, MINES]);
    told.push(roomsOf(machines[i + 1])[0].summary(0), ...players.map(({ peer }) => peer.ticket));
  }
  hider.sendCommand("finish");
  await clock.run(8000);
  const recording = new Recording([...machines[2].disk.replays.values()][0]);
  verify(recording, game);
  assertEquals([recording.match.secret, seeker.outcome.result], [secret, recording.result.result]);
  assertEquals([seeker.totals.desyncs, hider.totals.desyncs], [0, 0]);
  assert(!JSON.stringify([told, fleet.log, fleet.offered]).includes(secret));
});

Deno.test("an edit keeps the hidden world and its secret, and a start by hand has one too", async () => {
  const game = bushes(), room = await bareRoom(game);
  await room.clock.run(500);
  const { world } = room;
  await room.clock.wait(room.call("close", "restarting", ""));
  const kept = new KeptMatch({ id: MATCH, room: "den", isPublic: false }, rulesOf(game));
  for (const chunk of room.told("recorded")) kept.append(chunk);
  for (const restart of [false, true]) {
    const edited = bushes({ showsGold: true }), limit = { run: (_, work) => work() };
    const { bytes } = kept.sequel(rulesOf(edited), {
      restart,
      tickRate: world.tickRate,
      limit,
    });
    const recording = new Recording(bytes), playhead = new Playhead(recording, edited);
    playhead.seek(recording.lastTick);
    assertEquals([playhead.world.state.mines.size, recording.match.secret.length], [MINES, 64]);
    if (restart) continue;
    assertEquals(playhead.world.state.prize, world.state.prize);
    assertEquals(playhead.world.secret.bits(), world.secret.bits());
  }
});
