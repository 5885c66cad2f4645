import { assertEquals } from "@std/assert";
import { Match } from "../../engine/game/match.ts";
import { defineGame, field, fx, input, table } from "../../mod.ts";
import { correctionGauge } from "../../net/client/correction.ts";
import { Places } from "../../net/client/partial/places.ts";

const KINDS = {
  fixed: field.fixed,
  number: field.number,
  int: field.int,
  range: field.range(0, 9),
};

/** A world with one row at (0, 0), and one in which that row is at (3, 4) metres. */
function movedRow(numbers, xKind, yKind) {
  const game = defineGame({
    ...{ name: "pair", version: 1, maxPlayers: 1, numbers, input: { act: input.button() } },
    state: { all: table(1, { x: KINDS[xKind], y: KINDS[yKind] }) },
    setup: ({ state }) => state.all.spawn(),
    step() {},
  });
  const match = new Match(game), before = match.createWorld(), after = match.createWorld();
  const metre = (kind) => numbers === "fixed" && kind === "fixed" ? fx.ONE : 1;
  Object.assign(after.state.all.at(0), { x: 3 * metre(xKind), y: 4 * metre(yKind) });
  return { rules: match.rules, before, after };
}

Deno.test("a row is at its x and y for predictOnly and for corrections, whatever their kinds", () => {
  for (const numbers of ["plain", "fixed"]) {
    for (const xKind in KINDS) {
      for (const yKind in KINDS) {
        const { rules, before, after } = movedRow(numbers, xKind, yKind);
        const places = new Places(rules), label = `${xKind} and ${yKind}, in ${numbers}`;
        places.survey(after);
        places.findRow(after.state.all.at(0).handle);
        assertEquals([places.x, places.y], [3 * fx.ONE, 4 * fx.ONE], label);
        assertEquals(correctionGauge(rules)({ before, after, confirmed: before }), 5, label);
      }
    }
  }
});
