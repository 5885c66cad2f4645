// Several players at one machine: whose each key and gamepad is.
import { assert, assertEquals, assertGreater, assertThrows } from "@std/assert";
import { Random } from "../../mod.ts";
import { checkBindings } from "../../ui/parts/bindings.ts";
import { LocalPlayers } from "../../ui/parts/local_players.ts";

const buttons = { kick: { keys: ["Space"], gamepad: [0] } };
const localPlayers = [{ buttons: { kick: ["Space"] } }, { buttons: { kick: ["Enter"] } }, {}, {}];
const KEYS = ["KeyW", "KeyA", "ArrowUp", "ArrowLeft", "Space", "Enter"];

/** A gamepad that is at rest, or has `"stick"` or `"start"` pushed. */
function pad(index, pushed?) {
  const pressed = Array.from({ length: 16 }, (_, i) => i === 9 && pushed === "start");
  return { index, axes: [pushed === "stick" ? 1 : 0, 0], pressed };
}

const owners = (local) => KEYS.map((code) => local.ownerOf(code));
const pads = (local) => local.players.map((it) => local.padOf(it)?.index);

Deno.test("a lone player has WASD and the arrows, until a second presses their own key", () => {
  const local = new LocalPlayers({ buttons, localPlayers });
  assertEquals(owners(local), [0, 0, 0, 0, 0, undefined]);
  assertEquals(KEYS.filter((code) => local.askerOf(code) !== undefined), ["Enter"]);
  assertEquals(local.joinHint, "Enter, or Start on a gamepad");
  local.add(local.askerOf("Enter"));
  assertEquals(owners(local), [0, 0, 1, 1, 0, 1]);
  assertEquals([0, 1].map((it) => local.describe(it)), ["WASD, Space", "Arrows, Enter"]);
  local.remove(1);
  assertEquals(owners(local), [0, 0, 0, 0, 0, undefined]);
});

Deno.test("without localPlayers nobody can join, and the first pad that is pushed steers", () => {
  const local = new LocalPlayers({ buttons });
  assertEquals([local.add(), local.joinHint], [undefined, undefined]);
  assertEquals(local.readPads([pad(0), pad(2, "start")]), []);
  assertEquals(local.pushedPadOf(0).index, 2);
  local.readPads([pad(0, "stick"), pad(2, "stick")]);
  assertEquals(local.pushedPadOf(0).index, 0);
});

Deno.test("Start asks once a press, and the pad is the newcomer's however slow the seat", () => {
  const local = new LocalPlayers({ buttons, localPlayers });
  local.readPads([pad(0, "stick"), pad(1)]);
  local.readPads([pad(0), pad(1, "stick")]);
  assertEquals(local.readPads([pad(0, "start"), pad(1, "start")]), [2]);
  assertEquals(local.readPads([pad(0, "start"), pad(1, "start")]), []);
  local.readPads([pad(0), pad(1, "stick")]);
  local.add(2);
  assertEquals(pads(local), [0, 1]);
  assertEquals([local.ownerOf("ArrowUp"), local.askerOf("Enter")], [0, 1]);
});

Deno.test("a newcomer who tried a pad out beside a player on the keys can join with it", () => {
  const local = new LocalPlayers({ buttons, localPlayers });
  local.readPads([pad(0, "stick")]);
  local.steered(0);
  local.readPads([pad(0, "stick")]);
  assertEquals(local.readPads([pad(0, "start")]), [2]);
});

Deno.test("a pad that comes back, under any index, is its player's again", () => {
  for (const index of [1, 3]) {
    const local = new LocalPlayers({ buttons, localPlayers });
    local.steered(0);
    for (const asker of local.readPads([pad(1, "start"), pad(2, "start")])) local.add(asker);
    local.readPads([pad(2, "stick")]);
    assertEquals(pads(local), [undefined, undefined, 2]);
    assertEquals(local.readPads([pad(2), pad(index, "start")]), []);
    assertEquals(pads(local), [undefined, index, 2]);
  }
});

Deno.test("whatever is plugged, pressed and joined, nothing steers two and no pad changes hands", () => {
  let shared = 0;
  for (let seed = 1; seed <= 100; seed++) {
    const random = new Random(seed), local = new LocalPlayers({ buttons, localPlayers });
    const plugged = [false, false, false, false, false];
    for (let turn = 0; turn < 60; turn++) {
      const before = new Map(local.players.map((it) => [it, local.padOf(it)?.index]));
      const any = random.int(0, 3), deed = random.int(0, 9), wasAlone = before.size === 1;
      if (deed === 0) local.add();
      else if (deed === 1 && before.delete(any)) local.remove(any);
      else if (deed === 2) local.steered(local.players[any % local.players.length]);
      else if (deed < 6) plugged[random.int(0, 4)] = deed > 3;
      const now = plugged.flatMap((is, i) =>
        is ? pad(i, ["stick", "start"][random.int(0, 4)]) : []
      );
      for (const asker of local.readPads(now)) if (random.int(0, 2) > 0) local.add(asker);

      const steering = local.players.flatMap((it) => [
        ...new Set(local.keysOf(it).map(({ code }) => code)),
        ...local.pushedPadOf(it) ? [local.pushedPadOf(it).index] : [],
      ]);
      assertEquals(steering, [...new Set(steering)], `Seed ${seed}.`);
      for (const [player, index] of before) {
        if (wasAlone || !plugged[index]) continue;
        assert(local.padOf(player)?.index === index, `Seed ${seed}, turn ${turn}.`);
        shared++;
      }
    }
  }
  assertGreater(shared, 1000);
});

Deno.test("a key of two players, a fifth player and an unknown button are refused by name", () => {
  const twice = [{}, { buttons: { kick: ["KeyW"] } }];
  assertThrows(() => new LocalPlayers({ buttons, localPlayers: twice }), Error, "both have KeyW");
  assertThrows(() => checkBindings({ localPlayers: Array(5).fill({}) }, false), Error, "not 5");
  const misspelt = [{ buttons: { kik: ["Enter"] } }];
  assertThrows(() => checkBindings({ buttons, localPlayers: misspelt }, false), Error, "kik");
  assertThrows(() => new LocalPlayers({ localPlayers: [{}, {}] }).add(2), Error, "no player 2");
});
