// One room's game hangs or is slow, and the other rooms of its thread play on.
import { assert, assertEquals, assertGreater, assertLess, assertMatch } from "@std/assert";
import { verify } from "../../net/record/verify.ts";
import { busyServer, memoryStore } from "./workload.ts";

const GUILTY = 1;
const rooms = (faults) => faults.map(({ fields }) => fields.room);

function assertUnharmed(players, seats) {
  assertEquals(players.map(({ client }) => client.status), players.map(() => "live"));
  assertEquals(players.map(({ client }) => client.seat), seats);
  assertEquals(players.map(({ client }) => client.totals.desyncs), players.map(() => 0));
}

for (const call of ["checkInput", "step", "bot", "result"]) {
  Deno.test(`a ${call} that never returns ends its own room, and the rest lose nothing`, async () => {
    for (const tickRate of [10, 60]) {
      const store = memoryStore();
      let hungMs: number | undefined, isArmed = false;
      const { clock, join, faults, game } = await busyServer((now, role, _tick, thread) => {
        if (role !== GUILTY || now !== call || !isArmed) return;
        hungMs ??= thread.now();
        thread.spend(Infinity);
      }, { tickRate, bots: 1, store: () => store });
      const guilty = join("guilty", GUILTY),
        others = ["a", "a", "b", "c", "d"].map((it) => join(it));
      await clock.run(1000);
      const seats = others.map(({ client }) => client.seat);
      isArmed = true;
      if (call === "result") guilty.client.sendCommand("finish");
      await clock.runUntil(() => hungMs !== undefined, 1000);
      others[2].client.sendCommand("sent while the server stood still");
      const frozen = others.map(({ client }) => client.confirmed.tick);
      await clock.run(2000);
      assertUnharmed(others, seats);
      others.forEach(({ client }, i) => assertGreater(client.confirmed.tick, frozen[i] + 2));
      await clock.run(1000);
      assertEquals(others[2].client.confirmed.state.heard, 1);

      const [{ message, fields }] = faults(), recording = store.recordingOf("guilty");
      assertEquals([rooms(faults()), fields.cause], [["guilty"], "hang"]);
      assertMatch(message, new RegExp(`on tick ${fields.tick}: ${call} did not return within`));
      assertEquals(guilty.client.closed.reason, "fault");
      assertEquals([recording.isOver, recording.fault.tick], [true, fields.tick]);
      assertEquals(recording.fault.frame !== undefined, call === "step");
      assertEquals(verify(recording, game), undefined);
    }
  });
}

for (const call of ["level", "setup"]) {
  Deno.test(`a ${call} that never returns is refused, and cannot be used to stop the rest`, async () => {
    const { clock, join, faults, rates } = await busyServer((now, role, _tick, thread) => {
      if (role >= GUILTY && now === call) thread.spend(Infinity);
    });
    const player = join("sound");
    await clock.run(1000);
    const guilty = join("guilty", GUILTY);
    await clock.run(2000);
    assertEquals([guilty.refusal.refused, rooms(faults())], ["fault", ["guilty"]]);
    join("guilty2", GUILTY);
    await clock.run(2000);
    const newcomer = join("new");
    await clock.run(1000);
    assertUnharmed([player, newcomer], [0, 0]);
    for (let i = 0; i < 10; i++) join(`again${i}`, GUILTY + i);
    assertGreater((await rates([player], 30))[0], 0.8 * 60);
  });
}

Deno.test("rooms that hang together are closed in turn, and the rest get half of the time", async () => {
  for (const count of [2, 4, 10]) {
    let isArmed = false;
    const { clock, join, faults, rates } = await busyServer((call, role, _tick, thread) => {
      if (role === GUILTY && call === "step" && isArmed) thread.spend(Infinity);
    });
    const sound = join("sound");
    for (let i = 0; i < count; i++) join(`guilty${i}`, GUILTY);
    await clock.run(1000);
    isArmed = true;
    assertGreater((await rates([sound], 2.6 * count))[0], 26, `${count} rooms`);
    assertEquals(faults().length, count);
    assertUnharmed([sound], [0]);
  }
});

Deno.test("a long call that ends in time is made once, and a call that waits for ever is a hang", async () => {
  const calls = [];
  const { clock, join, faults } = await busyServer((call, role, tick, thread) => {
    if (role === GUILTY && call === "step" && tick === 100) thread.pause(1300);
    if (role === GUILTY || !(call === "level" || (call === "step" && tick === 20))) return;
    calls.push(call);
    thread.spend(1100);
  });
  join("slow");
  await clock.run(4000);
  join("waiting", GUILTY);
  await clock.run(5000);
  assertEquals([calls, rooms(faults())], [["level", "step"], ["waiting"]]);
});

Deno.test("a pause in any call of the game gets no room blamed, and changes no result", async () => {
  for (const call of ["level", "setup", "checkInput", "step", "bot", "result"]) {
    for (const pauseMs of [150, 1000, 5000]) {
      const store = memoryStore();
      let isPaused = false;
      const { clock, join, faults, results, game } = await busyServer(
        (now, _role, tick, thread) => {
          if (now !== call || isPaused || (tick > 0 && tick < 10)) return;
          isPaused = true;
          thread.pause(pauseMs);
        },
        { tickRate: 20, bots: 1, store: () => store },
      );
      const { client } = join("a");
      await clock.run(2000 + pauseMs);
      client.sendCommand("finish");
      await clock.run(1000 + pauseMs);
      assert(isPaused);
      assertEquals([faults(), client.totals.desyncs], [[], 0], `${call}, ${pauseMs} ms`);
      assertEquals(results.map(({ result }) => result), [1]);
      verify(store.recordingOf("a"), game);
    }
  }
});

Deno.test("a room that cannot keep its rate is closed with its cost, and the rest keep theirs", async () => {
  for (
    const [tickRate, costMs] of [[60, 17.5], [60, 18], [60, 70], [60, 400], [60, 900], [20, 70]]
  ) {
    let isSlow = false;
    const { clock, join, faults, rates } = await busyServer((call, role, _tick, thread) => {
      if (call === "step") thread.spend(role === GUILTY && isSlow ? costMs : 0.2);
    }, { tickRate });
    const guilty = join("guilty", GUILTY), others = ["a", "b", "c", "d"].map((it) => join(it));
    await clock.run(1000);
    isSlow = true;
    const meanwhile = await rates(others, 2);
    if (costMs < 100) assertGreater(Math.min(...meanwhile), 0.9 * tickRate, `${costMs} ms`);
    await clock.run(costMs < 500 ? 1000 : 1500);
    assertGreater(Math.min(...await rates(others, 1)), 0.95 * tickRate, `${costMs} ms`);
    assertEquals([rooms(faults()), faults()[0].fields.cause], [["guilty"], "overrun"]);
    assert(guilty.client.closed.detail.includes(`cost ${costMs}`));
    assertUnharmed(others, [0, 0, 0, 0]);
  }
});

Deno.test("a room whose long ticks are paid for by its short ones plays on", async () => {
  const patterns = {
    "a slow start": (tick) => tick < 50 ? 30 : 8,
    "one long tick": (tick) => tick === 30 ? 1100 : 10,
    "a spike each second": (tick) => tick % 60 ? 1 : 150,
    "a stall now and then, with no neighbour": (tick) => tick % 120 ? 1 : 300,
    "most of a core": () => 15,
  };
  for (const [name, costOf] of Object.entries(patterns)) {
    const { clock, join, faults } = await busyServer((call, _role, tick, thread) => {
      if (call === "step") thread.spend(costOf(tick));
    });
    const player = join("a");
    await clock.run(16_000);
    assertEquals([faults(), player.client.status], [[], "live"], name);
  }
});

Deno.test("rooms that outgrow their thread together lose the newest, and cheap ones go on", async () => {
  let isHeavy = false;
  const { clock, join, faults, rates } = await busyServer((call, role, _tick, thread) => {
    if (call === "step") thread.spend(role === GUILTY && isHeavy ? 6 : 0.1);
  });
  const heavy = [];
  for (const room of ["first", "second", "third", "fourth"]) {
    heavy.push(join(room, GUILTY));
    await clock.run(200);
  }
  const cheap = join("cheap");
  await clock.run(1000);
  isHeavy = true;
  assertGreater((await rates([cheap], 8))[0], 59);
  assertEquals(rooms(faults()), ["fourth", "third"]);
  assertGreater(Math.min(...await rates(heavy.slice(0, 2), 2)), 59);
});

Deno.test("a room that stalls its neighbours again and again is closed, though its mean fits", async () => {
  const { clock, join, faults } = await busyServer((call, role, tick, thread) => {
    if (call === "step") thread.spend(role === GUILTY && tick % 60 === 0 ? 600 : role ? 0 : 3);
  });
  join("sound"), join("guilty", GUILTY);
  await clock.run(16_000);
  assertEquals(rooms(faults()), ["guilty"]);
});

Deno.test("a thread that is often paused, or loses its core for a while, closes no room", async () => {
  for (const [count, costMs] of [[2, 2], [13, 1], [1, 14], [1, 6]]) {
    let pauseMs = 0, slowdown = 0;
    const { clock, join, faults } = await busyServer((call, _role, _tick, thread) => {
      if (call !== "step") return;
      thread.spend(costMs);
      thread.pause(pauseMs + slowdown * costMs);
      pauseMs = 0;
    });
    for (let i = 0; i < count; i++) join(`room${i}`);
    for (let i = 0; i < 5; i++) {
      await clock.run(2000);
      pauseMs = 400;
    }
    await clock.run(2000);
    slowdown = 2;
    await clock.run(3000);
    slowdown = 0;
    await clock.run(1000);
    assertEquals(faults(), [], `${count} rooms of ${costMs} ms`);
  }
});

Deno.test("a costly match is restored in slices, and its neighbours keep their inputs", async () => {
  const work = (call, role, _tick, thread) => call === "step" && thread.spend(role ? 4 : 0.1);
  const store = memoryStore(), before = await busyServer(work, { store: () => store });
  before.join("costly", 1);
  await before.clock.run(9000);
  const [{ label }] = before.server.lobby.rooms, bytes = store.bytesOf("costly");

  const next = memoryStore(),
    { clock, join, shard } = await busyServer(work, { seed: 2, store: () => next });
  const { client } = join("sound");
  await clock.run(1000);
  const { tick } = client.confirmed, missed = client.totals.missedInputs, startMs = clock.now();
  await next.create(label);
  await clock.wait(next.host.restore({ label, epoch: 2, bytes }));
  assertGreater(clock.now() - startMs, 2000);
  assertGreater(client.confirmed.tick - tick, (clock.now() - startMs) * 0.058);
  assertLess(client.totals.missedInputs - missed, 2);
  assertGreater(shard.rooms[1].world.tick, 500);
});
