// What the lobby and the final screen say, worked out with no DOM.
import { assertEquals } from "@std/assert";
import { guessWinner, headlineOf } from "../../../ui/page/winner.ts";

const players = ["Ann", "Bo", "Cy", "Di"]
  .map((name, seat) => ({ seat, id: `id${seat}`, name, team: seat % 2 ? "blue" : "red" }));

function headline(result, ...seats) {
  const nameOf = (seat) => players[seat].name;
  return headlineOf(guessWinner({ players, result }), players, { seats, nameOf });
}

Deno.test("the winner is found however a result names it", () => {
  const lines = [{ seat: 1, wins: 2, score: 1 }, { seat: 0, wins: 1, score: 9 }];
  for (
    const result of [
      ...[1, "id1", "Bo", [1], { seat: 1 }, { id: "id1" }].map((winner) => ({ winner })),
      ...[{ winners: ["id1"] }, { standings: lines }, { ranking: [1, 0] }],
    ]
  ) {
    const lines = [[], [0], [1], [0, 1]].map((seats) => headline(result, ...seats));
    const named = "Bo wins the match";
    assertEquals(lines, [named, named, "You win the match", named], JSON.stringify(result));
  }
});

Deno.test("a team, several players, or any word can win", () => {
  assertEquals(headline({ winner: "red" }, 1), "Red wins");
  assertEquals(headline({ winner: "red" }, 0, 2), "You win the match with Red");
  assertEquals(headline({ winners: [0, 3] }), "Ann and Di win the match");
  assertEquals(headline({ winners: [0, 1, 2, 3] }), "4 players win the match");
  assertEquals(headline({ winner: "leftSide" }, 0), "Left side wins");
});

Deno.test("a draw is a draw, and a result that names no winner is given none", () => {
  const level = [{ seat: 0, wins: 1, score: 3 }, { seat: 1, wins: 1, score: 3 }];
  for (const winner of [null, -1, [], "", "draw"]) assertEquals(headline({ winner }, 0), "A draw");
  assertEquals(headline({ standings: level }, 0), "A draw");
  for (
    const result of [null, 7, "red", [], {}, { standings: [] }, { winner: true }, { winner: {} }]
  ) {
    assertEquals(headline(result, 0), undefined, JSON.stringify(result));
  }
});
