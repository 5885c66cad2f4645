import { assert, assertEquals, assertThrows } from "@std/assert";
import { rulesOf } from "../../engine/game/rules.ts";
import { defineGame, field, input, OfflineMatch, Random, Replay } from "../../mod.ts";
import { LocalPlay } from "../../engine/game/local_play.ts";
import { Match } from "../../engine/game/match.ts";
import { rerun } from "../../net/record/rerun.ts";

/** Its players work the door by text, and `step` notes all that it is shown. */
function sides(changes = {}) {
  return defineGame({
    name: "sides",
    version: 1,
    maxPlayers: 4,
    minPlayers: 2,
    numbers: "plain",
    room: { teams: ["red", "blue"], teamSize: 2 },
    input: { run: input.axis() },
    state: { heard: field.int, ran: field.number },
    step({ room, state, players }, { commands }) {
      for (const { input } of players) state.ran += input.run;
      for (const { seat, text } of commands) {
        state.heard++;
        if (text === "lock") room.lock();
        if (text === "unlock") room.unlock();
        if (text === "unready") room.unready();
        if (text === "blue") room.setTeam(seat, "blue");
      }
    },
    ...changes,
  });
}

const teamsOf = ({ world }) => Array.from(world.players, ({ team }) => team).join(" ");
const twoSides = ({ players }) =>
  new Set(Array.from(players, ({ team }) => team)).size === 2 || "Both sides need a player.";

Deno.test("newcomers even out the teams, whether they come together or one by one", () => {
  for (const ticksApart of [0, 1]) {
    const match = new OfflineMatch(sides());
    for (let i = 0; i < 4; i++) match.addPlayer(), match.step(ticksApart);
    match.step();
    assertEquals(teamsOf(match), "red blue red blue");
  }
});

Deno.test("a match waits for the game's condition, and says what that is", () => {
  const match = new OfflineMatch(sides({ canStart: twoSides })), { world } = match;
  const [, second] = [match.addPlayer(), match.addPlayer({ ready: false })];
  second.chooseTeam("red");
  second.setReady();
  match.step(5);
  assertEquals([teamsOf(match), world.phase], ["red red", "lobby"]);
  assertEquals(world.waitingFor, "Both sides need a player.");
  second.chooseTeam("blue");
  match.step();
  assertEquals([world.phase, world.waitingFor, world.state.heard], ["playing", undefined, 0]);
  second.chooseTeam("red");
  match.step();
  assertEquals(teamsOf(match), "red blue", "the sides are settled once play has begun");
});

Deno.test("ready can be taken back by the player or by the game, and stays so", () => {
  for (const takeBack of [(it) => it.setReady(false), (it) => it.sendCommand("unready")]) {
    const match = new OfflineMatch(sides()), first = match.addPlayer();
    const second = match.addPlayer({ ready: false });
    match.step(2);
    takeBack(first);
    match.step();
    second.setReady();
    match.step(10);
    assertEquals(match.world.phase, "lobby");
    first.setReady();
    match.step();
    assertEquals(match.world.phase, "playing");
  }
});

Deno.test("a full team takes a person only in place of a bot, and an admission's team is fixed", () => {
  const match = new OfflineMatch(sides()), ready = false;
  const ranked = match.addPlayer({ team: "blue", ready }), free = match.addPlayer({ ready });
  match.addBot(), match.addBot();
  match.step();
  assertEquals(teamsOf(match), "blue red red blue");
  ranked.chooseTeam("red");
  free.chooseTeam("blue");
  match.step();
  assertEquals(teamsOf(match), "blue blue red red");
  assertThrows(() => free.chooseTeam("green"), RangeError, "red or blue");
});

Deno.test("no order of joins, leaves and choices overfills a team, and a replay follows it", () => {
  for (let seed = 0; seed < 30; seed++) {
    const game = sides(),
      match = new OfflineMatch(game, { record: true, isPrivate: seed % 2 === 0 });
    const random = new Random(seed), seated = [];
    for (let turn = 0; turn < 40; turn++) {
      const who = seated.length > 0 && random.pick(seated), roll = random.int(0, 3);
      if (roll === 0 && seated.length < 4) {
        seated.push(match[random.pick(["addPlayer", "addBot"])]({ ready: false }));
      } else if (roll === 1 && who) {
        seated.splice(seated.indexOf(who), 1)[0].leave();
        match.step();
      } else if (who) who.chooseTeam(random.pick(["red", "blue"]));
      match.step(random.int(0, 1));
      for (const team of [/red/g, /blue/g]) assert((teamsOf(match).match(team) ?? []).length <= 2);
    }
    const replay = Replay.open(match.replay());
    replay.verify(game);
    assertEquals(replay.play(game).world.room.isPrivate, seed % 2 === 0);
  }
});

Deno.test("a locked room seats no one, not even one who was on the way in", () => {
  const play = new LocalPlay(new Match(sides())), first = play.addPlayer();
  play.step();
  play.addPlayer();
  play.world.room.lock();
  play.step();
  assertEquals(play.world.players.size, 1);
  assertThrows(() => play.addPlayer(), RangeError, "locked");
  first.sendCommand("unlock");
  play.step(), play.step();
  assertEquals(play.world.players.size, 2);
});

Deno.test("the game's bot plays a lost seat, and its commands do not upset the player's", () => {
  const bot = (hands) => () => (hands.setInput({ run: 1 }), hands.sendCommand("bot"));
  const play = new LocalPlay(new Match(sides({ room: { standIn: true }, bot })));
  const player = play.addPlayer({ ready: false }), { state, players } = play.world;
  const step = (ticks) => Array.from({ length: ticks }, () => play.step());
  step(2);
  player.sendCommand("mine");
  play.setConnected(0, false);
  step(10);
  assertEquals([state.ran, state.heard, players.at(0).commandCount], [10, 10, 0]);
  play.setConnected(0, true);
  step(10);
  assertEquals([state.ran, state.heard, players.at(0).commandCount], [10, 11, 1]);
});

Deno.test("only what changes a world changes a game's identity", () => {
  const checksum = (changes) => rulesOf(sides({ room: undefined, ...changes })).identity.checksum;
  assertEquals(checksum({ rematch: true, botsYield: true }), checksum());
  const rooms = [undefined, {}, { standIn: true }, { teams: ["a", "b"] }, { teams: ["b", "a"] }];
  rooms.push({ teams: ["a", "b"], teamSize: 2 });
  assertEquals(new Set(rooms.map((room) => checksum({ room }))).size, rooms.length);
  assertThrows(
    () => new OfflineMatch(sides({ room: undefined })).world.room,
    TypeError,
    "room: {}",
  );
});

Deno.test("a room that cannot be is refused", () => {
  for (
    const [changes, message] of [
      [{ room: { teams: ["a"] } }, "2 to 15 teams"],
      [{ room: { teams: ["a", "a", "b"] } }, "a name of its own"],
      [{ room: { teams: ["a", "b"], teamSize: 1 } }, "hold maxPlayers"],
      [{ room: { teamSize: 4 } }, "needs teams"],
      [{ room: { standin: true } }, 'Did you mean "standIn"?'],
      [{ room: true }, "if only {}"],
      [{ minPlayers: undefined, canStart: () => true }, "minPlayers, for canStart"],
      [{ rematch: { seconds: 0 } }, "rematch.seconds"],
      [{ rematch: { hostMaySet: ["map"] } }, "hostMaySet"],
      [{ rematch: { settings: { rounds: 2 } } }, "a function for rematch.settings"],
      [{ rematch: { second: 5 } }, 'Did you mean "seconds"?'],
      ...[null, "yes", 5, [], () => {}].map((rematch) => [{ rematch }, "rematch is true, or"]),
      [{ canStart: true }, "a function for canStart"],
      [{ room: { standIn: "no" } }, "true or false"],
      [{ botsYield: "no" }, "true or false"],
    ]
  ) assertThrows(() => sides(changes), TypeError, message);
});

Deno.test("a member of rematch that is undefined has its default", () => {
  const blank = { seconds: undefined, hostMaySet: undefined, settings: undefined };
  for (const rematch of [true, {}, blank]) {
    const { seconds, hostMaySet, settings } = rulesOf(sides({ rematch })).rematch;
    assertEquals([seconds, hostMaySet, settings()], [30, [], {}]);
  }
});

Deno.test("other rules give each recorded player the team of the same name", async () => {
  const teamsIn = (teams) =>
    sides({
      room: { teams },
      step: (world) => world.tick === 3 && world.finish(),
      result: ({ players }) => Array.from(players, ({ team }) => team),
    });
  const match = new OfflineMatch(teamsIn(["a", "b", "c"]), { record: true });
  for (const team of ["c", "c", "a"]) match.addPlayer({ team });
  match.step(3);
  for (const teams of ["cba", "bca", "ca", "dabc"]) {
    const report = await rerun(match.replay(), teamsIn([...teams]), []);
    assertEquals(report.rerun.result, ["c", "c", "a"], teams);
  }
});
