import { assert, assertEquals, assertMatch, assertRejects } from "@std/assert";
import { invariant, invariants, withInvariants } from "../../engine/state/invariant.ts";
import { setTraps } from "../../cli/sync_test/traps.ts";
import { fixed, fx, OfflineMatch } from "../../mod.ts";
import { command, gameWith, messageFor, test } from "./support.ts";

Deno.test("a sound game passes, and its bot may use chance and Math.sin", async () => {
  const bot = (controls) => () => controls.setInput({ steer: Math.sin(Math.random()) });
  const sound = (tank, world) => tank.speed = fx.sin(world.random.bits() + new Date(0).getTime());
  assertEquals((await test(gameWith(sound, { bot }))).matches[0].ticks, 60);
});

Deno.test("Math.random in step is caught at its line, even if the game catches errors", async () => {
  const message = await messageFor(() => {
    try {
      Math.random();
    } catch { /* The finding must not depend on getting past this. */ }
  });
  assertMatch(message, /^Tick 20: Math.random was called at .*sync_test_test.ts:\d+:\d+\.\n/);
  assertMatch(message, /Use world.random/);
});

Deno.test("reading a clock in step is caught", async () => {
  assertMatch(await messageFor(() => Date.now()), /Tick 20: Date.now was called.*\n.*world.tick/);
  assertMatch(await messageFor(() => new Date()), /new Date\(\) was called/);
  assertMatch(await messageFor(() => performance.now()), /performance.now was called/);
  assertMatch(await messageFor(() => Temporal.Now.instant()), /Temporal.Now.instant was called/);
});

Deno.test("Math.sin and its kin are caught, in step and in the level", async () => {
  assertMatch(await messageFor(() => Math.sin(1)), /Tick 20: Math.sin was called.*\n.*fx.sin/);
  assertMatch(await messageFor(() => {}, { level: () => Math.hypot(3, 4) }), /Tick 0: Math.hypot/);
});

Deno.test("text that is sorted by the player's language is caught", async () => {
  assertMatch(await messageFor(() => "ä".localeCompare("z")), /localeCompare was called.*\n.*</);
});

Deno.test("a game is put through odd commands, and every change that a seat can have", async () => {
  const seen = new Set();
  const step = (_, { changes }) => changes.forEach(({ kind }) => seen.add(kind));
  await test(gameWith(undefined, { step }), 7 * 60);
  assertEquals([...seen], ["joined", "ready", "lost", "back", "left"]);
  const trusting = (_, { commands }) => commands.forEach(({ text }) => JSON.parse(text));
  const { message } = await assertRejects(() => test(gameWith(undefined, { step: trusting }), 240));
  assertMatch(message, /the game threw.*SyntaxError.*\n.*any input and command/);
});

Deno.test("state in a variable is caught by the rollback, with its tick and field", async () => {
  let count = 0;
  assertMatch(
    await messageFor((tank) => tank.cooldown = ++count),
    /^Tick 20: after a rollback, tanks\[3\].cooldown was 1 and is now 2\.\n.*under `state`/,
  );
});

Deno.test("state kept beside a world is caught by the fresh world", async () => {
  const message = await messageFor((tank, world) => {
    world.firstTick ??= world.tick;
    tank.cooldown = world.firstTick;
  });
  assertMatch(message, /^Tick 21: in a fresh world .*tanks\[3\].cooldown was 20 and is now 21/);
});

Deno.test("an event whose key would change in a rollback is caught", async () => {
  let count = 0;
  assertMatch(await messageFor((_, world) => world.emit("beep", count++)), /Tick 20: .*the events/);
});

Deno.test("a fraction written to an integer field is caught", async () => {
  assertMatch(
    await messageFor((tank) => tank.cooldown = 5 / 2),
    /^Tick 20: 2.5 was written to tanks.cooldown.*sync_test_test.ts.*\n.*Math.floor/,
  );
});

Deno.test("an overflow is caught, in arithmetic and in a field", async () => {
  assertMatch(
    await messageFor(() => fx.mul(fixed(200), fixed(200))),
    /^Tick 20: .*overflowed, with a result of 40000 at .*sync_test_test.ts.*\n.*vec.within/,
  );
  assertMatch(
    await messageFor((tank) => tank.speed = fixed(2) * fixed(3)),
    /25769803776 overflowed the 32 bits of tanks.speed.*\n.*fx.mul/,
  );
  assertMatch(await messageFor(() => fx.div(fx.ONE, fx.ZERO)), /divided by zero/);
});

Deno.test("a bot that changes the world, and a step that throws, are caught", async () => {
  const bot = () => (world) => world.random.bits();
  assertMatch(await messageFor(() => {}, { bot }), /a bot changed the world: random/);
  assertMatch(
    await messageFor((tank) => tank.gun.fire()),
    /Tick 20: the game threw at .*TypeError/,
  );
});

Deno.test("predictInput and result are called, and may neither throw nor change the world", async () => {
  const end = (_, world) => world.finish(), draw = (world) => ({ act: world.random.bits() > 0 });
  const predictInput = (_, __, world) => draw(world);
  assertMatch(await messageFor(() => {}, { predictInput }), /predictInput changed the world/);
  assertMatch(await messageFor(() => {}, { predictInput: (p) => p.no.such }), /predictInput threw/);
  assertMatch(await messageFor(end, { result: draw }), /^Tick 20: result changed the world/);
  assertMatch(await messageFor(end, { result: () => 1n }), /^Tick 20: result threw.*BigInt/);
});

Deno.test("a result that needs the game's own ending is no mistake in a match cut short", async () => {
  let calls = 0;
  await test(gameWith(() => {}, { result: (world) => (calls++, world.players.at(9).name) }), 10);
  assert(calls > 0);
});

Deno.test("the engine's assertions are on with the traps, and a broken one blames the engine", async () => {
  withInvariants(false, () => {
    {
      using _traps = setTraps();
      assert(invariants.enabled);
    }
    assert(!invariants.enabled);
  });
  assertMatch(await messageFor(() => invariant(false, "a rule")), /a rule.\n.*fault of Tickwire's/);
});

Deno.test("after a run the traps are gone, and the same mistakes pass unchecked", async () => {
  const originals = [Math.random, Math.sin, Date, Date.now, performance.now];
  const slip = (tank) => tank.cooldown = 2.5;
  await messageFor(slip);
  [Math.random, Math.sin, Date, Date.now, performance.now].forEach((now, i) => {
    assert(now === originals[i]);
  });
  const match = new OfflineMatch(gameWith(slip));
  match.step(20);
  assertEquals(match.world.state.tanks.at(3).cooldown, 2);
});

Deno.test("the command catches Math.random that was renamed as the game loaded", async () => {
  const { code, text } = await command("--game", "tests/sync_test/games/rolls_dice.ts");
  assertMatch(
    text,
    /^dice failed the sync test. Tick 5: Math.random was called at .*rolls_dice.ts:13:/,
  );
  assertEquals(code, 1);
});

Deno.test("the command catches a variable that only a late joiner would lack", async () => {
  const game = "tests/sync_test/games/remembers_first_player.ts";
  const { code, text } = await command("--game", game, "--duration", "2");
  assertMatch(text, /in a newly loaded copy of the game, state.crown was 0 and is now -1/);
  assertEquals(code, 1);
});

Deno.test("the command passes football", async () => {
  const { text } = await command(
    "--game",
    "games/football",
    "--duration",
    "8",
    "--tick-rate",
    "15",
  );
  assertMatch(text, /^football stayed in sync for 120 ticks with 4 players/);
  assertMatch(text, /\n {2}bots +120 ticks: lobby, playing on tick 2\n/);
});

Deno.test("the command passes the arena, and refuses a wrong setting in one line", async () => {
  const passed = await command("--duration", "8", "--tick-rate", "15", "--setting", "killsToWin=1");
  assertMatch(passed.text, /^arena stayed in sync for 120 ticks with 8 players/);
  assertEquals(await command("--setting", "rounds=many"), {
    code: 2,
    text: 'The setting rounds is a whole number from 0 to 99, not "many".\n',
  });
});
