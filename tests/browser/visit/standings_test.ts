// What the final screen and the lobby say while people come and go, with real clients.
import { assertEquals } from "@std/assert";
import { simulate } from "../../../testing.ts";
import { rowsOf, waitOf } from "../../../ui/page/people.ts";
import { Standings } from "../../../ui/page/standings.ts";
import party from "../party/game.ts";

/** A tab's final screen. Its game's page names the winner from among the world's players. */
function watch(client) {
  let standings;
  return () => {
    const { world, presence, players, outcome, closed } = client;
    const judge = () => {
      const hud = { winner: world.players.at(world.state.winner)?.seat ?? null };
      return { hud, rows: rowsOf({ world, nameOf: () => "" }, hud, presence) };
    };
    const seats = players.map(({ seat }) => seat);
    standings ??= new Standings(outcome);
    standings.update({ world, presence, seats, isClosed: !!closed, judge });
    return [standings.headline, ...standings.rows.map((it) => [it.name, ...it.tags].join(" "))];
  };
}

function lobbyOf(...names) {
  const room = simulate(party, { players: 0, bots: false });
  const clients = names.map((name) => room.join({ name }));
  room.run({ seconds: 1 });
  return { room, clients };
}

Deno.test("a result stays what it was, whoever leaves and whoever takes their seat", () => {
  for (const winner of [0, 1]) {
    const { room, clients: [ann, bo] } = lobbyOf("Ann", "Bo");
    bo.setName("Bob");
    for (const it of [ann, bo]) it.setReady();
    room.run({ seconds: 2 });
    [ann, bo][winner].sendCommand("win");
    room.run({ seconds: 1 });
    const won = (seat) => seat === winner ? " won" : "", annSees = watch(ann);
    const headline = ["You win the match", "Bob wins the match"][winner];
    const first = [headline, `Ann${won(0)} host you`];
    assertEquals(annSees(), [...first, `Bob${won(1)}`]);

    bo.leave();
    room.run({ seconds: 1 });
    assertEquals(annSees(), [...first, `Bob${won(1)} left`]);

    const cy = room.join({ name: "Cy" });
    room.run({ seconds: 1 });
    assertEquals(cy.seat, 1);
    assertEquals(annSees(), [...first, `Bob${won(1)} left`, "Cy new"]);
    assertEquals(
      watch(cy)(),
      winner === 0
        ? ["Ann wins the match", "Ann won host", "Bo left", "Cy new you"]
        : ["Bo wins the match", "Bo won left", "Ann host", "Cy new you"],
    );
  }
});

Deno.test("the lobby says whom it waits for", () => {
  const { room, clients: [ann] } = lobbyOf("Ann");
  const told = ({ world, presence }) =>
    waitOf(world, 2, rowsOf({ world, nameOf: () => "" }, {}, presence));
  assertEquals(told(ann), "Waiting for 1 more. Invite a friend.");
  const bo = room.join({ name: "Bo" });
  room.run({ seconds: 1 });
  assertEquals(told(ann), "0 of 2 ready.");
  bo.setReady();
  room.run({ seconds: 1 });
  assertEquals([told(ann), told(bo)], ["It starts when you are ready.", "1 of 2 ready."]);
});
