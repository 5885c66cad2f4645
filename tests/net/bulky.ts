import { defineGame, field, input, table } from "../../mod.ts";

/** A game whose State has about 5 bytes for each field of each row, from its first tick on. */
export function bulky(rows: number, columns = 16) {
  const fields = Object.fromEntries(
    Array.from({ length: columns }, (_, i) => [`f${i}`, field.int]),
  );
  return defineGame({
    name: "bulky",
    version: 1,
    maxPlayers: 4,
    input: { move: input.axis() },
    state: { rows: table(rows, fields), sum: field.int },
    step({ state, players, random, tick }) {
      const { rows } = state;
      for (let row; rows.size < rows.capacity && (row = rows.spawn());) {
        for (const name in fields) row[name] = random.bits();
      }
      for (const { input } of players) state.sum = state.sum + input.move | 0;
      // So that a State made of two ticks' words would not have its hash.
      rows.at(tick * 7919 % rows.capacity)!.f0 = tick;
    },
  });
}
