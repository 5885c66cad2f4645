// The samples' rooms, on the simulator.
import { assert, assertEquals, assertGreater, assertNotEquals } from "@std/assert";
import arena from "../../games/arena/mod.ts";
import { matchWinner, result } from "../../games/arena/rounds.ts";
import football from "../../games/football/mod.ts";
import { OfflineMatch } from "../../mod.ts";
import { simulate } from "../../testing.ts";

/** An empty room. `join` brings in a person, who does only what the test says. */
function room(game, options) {
  const match = simulate(game, {
    players: 0,
    bots: false,
    tickRate: 15,
    network: "wifi",
    ...options,
  });
  const until = (until) => assert(match.run({ seconds: 20, until }), `Still not ${until}.`);
  const join = (id) => {
    const client = match.join({ id });
    until(() => client.status === "live" && rowOf(client));
    return client;
  };
  return { match, until, join };
}

const rowOf = ({ confirmed, seat }) => confirmed?.players.at(seat);
const teams = (world) => [...world.state.footballers].map(({ team }) => team);

Deno.test("two friends stay for more football, in their teams and with the host's settings", () => {
  const { match, until, join } = room(football, { settings: { seconds: 1 } });
  const friends = [join("ann"), join("bo")], [ann, bo] = friends;
  ann.chooseTeam("blue");
  bo.sendCommand("team red");
  until(() => teams(ann.confirmed).join() === "blue,red");
  for (const friend of friends) friend.setReady();
  until(() => friends.every(({ presence }) => presence?.rematch));
  const first = ann.match;
  assertEquals(bo.outcome.result.winner, null);

  ann.proposeSettings({ goalsToWin: 2 });
  until(() => bo.presence.rematch.settings.goalsToWin === 2);
  for (const friend of friends) friend.wantRematch();
  until(() => friends.every((it) => it.match !== first && it.confirmed?.players.size === 2));
  assertEquals(bo.match, ann.match);
  assertEquals([teams(bo.confirmed), bo.confirmed.settings.goalsToWin], [["blue", "red"], 2]);
  for (const friend of friends) friend.setReady();
  until(() => match.outcomes.length === 2);
  assertNotEquals(match.outcomes[0].match, match.outcomes[1].match);
});

Deno.test("two friends stay for another match of the arena, with the host's rounds", () => {
  const { until, join } = room(arena, { settings: { rounds: 1, roundSeconds: 3 } });
  const friends = [join("ann"), join("bo")], [ann, bo] = friends;
  until(() => friends.every(({ presence }) => presence?.rematch));
  ann.proposeSettings({ rounds: 3 });
  for (const friend of friends) friend.wantRematch();
  until(() => friends.every((it) => it.confirmed?.settings.rounds === 3 && rowOf(it)));
  assertEquals([rowOf(ann).id, rowOf(bo).id, bo.confirmed.phase], ["ann", "bo", "playing"]);
});

Deno.test("football's bots wait for a person to be ready, and make way for a friend", () => {
  const { match, until, join } = room(football, { serverBots: 3 });
  const ann = join("ann");
  match.run({ seconds: 3 });
  assertEquals([ann.confirmed.phase, ann.confirmed.players.size], ["lobby", 4]);
  const bo = join("bo");
  bo.chooseTeam(rowOf(ann).team);
  until(() => rowOf(bo).team === rowOf(ann).team);
  for (const friend of [ann, bo]) friend.setReady();
  until(() => ann.confirmed.state.stage === "play");
  for (const { bot, team } of ann.confirmed.players) assertEquals(bot, team !== rowOf(ann).team);
});

Deno.test("an arena that is full of bots has a seat for a friend", () => {
  const { join } = room(arena, { serverBots: 7 });
  const ann = join("ann"), bo = join("bo");
  assertEquals([bo.match, bo.confirmed.players.size], [ann.match, 8]);
});

Deno.test("football waits for two sides, and says so", () => {
  const match = new OfflineMatch(football), { world } = match;
  const players = [0, 1].map(() => match.addPlayer({ ready: false }));
  players[1].chooseTeam("red");
  for (const player of players) player.setReady();
  match.step(60);
  assertEquals([world.phase, world.waitingFor], ["lobby", "Each team needs a player."]);
  players[0].chooseTeam("blue");
  match.step();
  assertEquals([world.state.stage, teams(world)], ["kickoff", ["blue", "red"]]);
});

Deno.test("in play, a text command for the other team waits for the next kickoff", () => {
  const match = new OfflineMatch(football), { world } = match, { state } = world;
  const [player] = [0, 1, 2].map(() => match.addPlayer());
  match.step(120);
  player.sendCommand("team blue");
  match.step(60);
  assertEquals([state.stage, world.players.at(0).team], ["play", "red"]);
  world.physics.bodies.setPosition(state.ball, { x: 11, y: 1 });
  match.step(150);
  assertEquals([world.players.at(0).team, teams(world)], ["blue", ["blue", "blue", "red"]]);
});

Deno.test("a bot plays for a footballer who is lost, keeps their team, and hands back", () => {
  const match = simulate(football, { players: 3, bots: false, tickRate: 20 }), { world } = match;
  for (const client of match.clients) client.setReady();
  assert(match.run({ seconds: 5, until: () => world.state.stage === "play" }));
  // A bot in a seat of its own would trade with this one.
  match.clients[0].sendCommand("team blue");
  const me = world.state.footballers.at(1), player = world.players.at(1);
  match.cut(1, { seconds: 12 });
  match.run({ seconds: 11 });
  assertGreater(me.kicks, 0);
  assertEquals([player.connected, me.wish, player.team], [false, "blue", "blue"]);
  match.run({ seconds: 5 });
  const { kicks, jumps } = me;
  match.run({ seconds: 3 });
  assertEquals([player.connected, player.input.run, me.kicks, me.jumps], [true, 0, kicks, jumps]);
  assertEquals(match.report().desyncs, 0);
});

Deno.test("the arena's winner has the most rounds, then the most kills, whoever took the last", () => {
  const match = new OfflineMatch(arena), { world } = match;
  for (let i = 0; i < 3; i++) match.addPlayer();
  match.step();
  const tanks = [...world.state.tanks];
  for (let digits = 0; digits < 3 ** 6; digits++) {
    const [...values] = digits.toString(3).padStart(6, "0");
    tanks.forEach((tank, i) => [tank.wins, tank.score] = [+values[i], +values[i + 3]]);
    world.state.winner = digits % 3;
    const merits = tanks.map(({ wins, score }) => 10 * wins + score), best = Math.max(...merits);
    const isShared = merits.indexOf(best) !== merits.lastIndexOf(best);
    assertEquals(matchWinner(result(world)), isShared ? null : merits.indexOf(best));
  }
});
