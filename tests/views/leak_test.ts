import { assertEquals, assertGreater, assertNotEquals } from "@std/assert";
import type { Game } from "../../engine/game/contract.ts";
import { secretFrom } from "../../engine/views/secret.ts";
import { type BodyId, defineGame, field, input, Random, table } from "../../mod.ts";
import { encodeFrame } from "../../net/protocol/frame_codec.ts";
import { encodeState } from "../../net/protocol/state_codec.ts";
import { Theatre } from "./theatre.ts";

const SEEDS = Number(Deno.env.get("TICKWIRE_VIEW_SEEDS") ?? 2);
const PLANTS = ["row", "field", "single", "body", "event", "input", "command", "plan"] as const;

/** Two pits. All in the right one follows from the secret and from seat 1, and is hidden from seat 0. */
function pits(plant?: typeof PLANTS[number]): Game {
  return defineGame({
    name: "pits",
    version: 1,
    maxPlayers: 2,
    numbers: "plain",
    tickRate: 20,
    input: { push: input.axis() },
    commands: { bid: { gold: field.int } },
    physics: { bodies: 60, joints: 30 },
    state: {
      crates: table(40, { body: field.handle<BodyId>(), gold: field.int, plan: field.int }),
      stray: field.handle<BodyId>(),
      pot: field.int,
    },
    events: { dropped: { x: field.fixed }, chime: {} },
    setup({ state, physics: { bodies }, random, secret }) {
      bodies.create({ type: "static", shapes: [{ type: "box", width: 90, height: 1 }] });
      const shapes = [{ type: "box", width: 1, height: 1, events: true }] as const;
      for (let i = 0; i < 12; i++) {
        const x = i % 2 ? secret.between(20, 23) : random.between(-23, -20);
        state.crates.spawn()!.body = bodies.create({ position: { x, y: 1 + i }, shapes });
      }
      state.stray = bodies.create({ position: { x: secret.between(30, 40), y: 3 }, shapes });
    },
    step(world, { changes, commands }) {
      const { state, physics, secret, tick } = world, { crates } = state, { bodies } = physics;
      for (const change of changes) if (change.kind === "joined") state.pot += change.data.length;
      for (const { type, data } of commands) if (type === "bid") state.pot += data.gold;
      for (const { seat, input } of world.players) {
        const body = crates.at(seat)?.body;
        if (body && input.push) bodies.applyForce(body, { x: 9 * input.push, y: 0 });
      }
      for (const crate of crates) crate.gold = crate.plan = secret.bits();
      physics.step();
      // The left pit's last crate is out of sight at times, and moves meanwhile.
      if (tick % 20 === 5 && crates.at(10)) bodies.setVelocity(crates.at(10)!.body, { x: 1, y: 5 });
      if (tick % 8 === 0) world.emit("chime", tick);
      const old = crates.at(secret.int(12, 30));
      if (old) {
        bodies.destroy(old.body);
        crates.remove(old);
        old.gold = secret.bits();
      }
      const crate = secret.chance(0.4) && crates.spawn(secret.int(12, 30));
      if (!crate) return;
      const position = { x: secret.between(20, 23), y: 2 }, other = crates.at(1)?.body;
      const points = [{ x: -0.5, y: 0 }, { x: 0.5, y: 0 }, { x: 0, y: secret.between(0.5, 1) }];
      crate.body = bodies.create({ position, shapes: [{ type: "polygon", points, events: true }] });
      world.emit("dropped", crate.handle, { x: position.x });
      if (!other) return;
      const ends = { bodyA: other, bodyB: crate.body, anchorA: position, anchorB: position };
      physics.joints.create({ type: "distance", ...ends, length: 2, breakForce: 20 });
    },
    views: {
      audience: ({ seat }) => seat,
      hide({ state, tick }, _seat, hide) {
        for (const crate of state.crates) {
          const isAway = crate.index % 2 || crate.index >= 12 ||
            crate.index === 10 && tick % 20 < 9;
          if (isAway && !(plant === "row" && crate.index === 3)) hide(crate);
        }
        if (plant !== "field") hide(state.crates, "gold");
        if (plant !== "single") hide(state, "pot");
        if (plant !== "body") hide.body(state.stray);
      },
      hideEvent: ({ type }) => type === "dropped" && plant !== "event",
      showInput: () => plant === "input",
      showCommand: () => plant === "command",
      serverOnly: plant === "plan" ? [] : ["crates.plan"],
    },
  }) as unknown as Game;
}

/** All that seat 0 is sent, in a match whose hidden half follows from `variant`. */
function sentToFirst(game: Game, seed: number, variant: number, ticks: number) {
  const theatre = new Theatre(game, [[0]], { seed, secret: secretFrom(1000 * seed + variant) });
  const own = theatre.play.addPlayer(), ownHands = new Random(seed), hands = new Random(variant);
  const other = theatre.play.addPlayer({ data: "x".repeat(variant) });
  const sent = [encodeState(theatre.views.see([0]).world).join()];
  let patchBytes = 0;
  for (let tick = 0; tick < ticks; tick++) {
    own.setInput({ push: ownHands.int(-1, 1) });
    other.setInput({ push: hands.int(-1, 1) });
    if (hands.chance(0.3)) other.sendCommand("bid", { gold: hands.int(1, 99) });
    const [{ world, repeat, frame, patch }] = theatre.step();
    sent.push(`${encodeFrame(world, repeat, frame)} ${patch} ${encodeState(world)}`);
    patchBytes += patch.length;
  }
  return { sent, patchBytes, truthHash: theatre.play.world.hash() };
}

Deno.test("matches that differ only in hidden things send an audience the same bytes", () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    const [a, b] = [1, 2].map((variant) => sentToFirst(pits(), seed, variant, 100));
    assertNotEquals(a.truthHash, b.truthHash);
    assertGreater(a.patchBytes, 0);
    assertEquals(a.sent.findIndex((bytes, tick) => bytes !== b.sent[tick]), -1, `seed ${seed}`);
  }
});

Deno.test("that comparison notices each thing that a game forgets to hide", () => {
  for (const plant of PLANTS) {
    const [a, b] = [1, 2].map((variant) => sentToFirst(pits(plant), 1, variant, 10));
    assertNotEquals(a.sent, b.sent, plant);
  }
});

Deno.test("a field that is hidden cannot be told from one that is zero", () => {
  const tile = { trap: field.int, visits: field.int };
  const traps = defineGame({
    name: "traps",
    version: 1,
    maxPlayers: 2,
    numbers: "plain",
    input: { push: input.axis() },
    commands: { bid: { gold: field.int } },
    state: { rooms: table(6, tile), halls: field.array(20, field.record(tile)) },
    setup({ state }) {
      while (state.rooms.spawn());
    },
    step({ state, secret, isPartial }) {
      for (const tile of [...state.rooms, ...state.halls]) {
        tile.visits++;
        if (!isPartial) tile.trap = secret.int(0, 1);
      }
    },
    views: {
      audience: ({ seat }) => seat,
      hide({ state }, _seat, hide) {
        for (const tile of [...state.rooms, ...state.halls]) if (tile.trap) hide(tile, "trap");
      },
    },
  }) as unknown as Game;
  for (let seed = 1; seed <= SEEDS; seed++) {
    const [a, b] = [1, 2].map((variant) => sentToFirst(traps, seed, variant, 20));
    assertNotEquals(a.truthHash, b.truthHash);
    assertEquals(a.sent, b.sent);
  }
});
