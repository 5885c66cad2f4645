/** A row, or a body's handle. Anything absent is passed over. */
export type Owned = { readonly handle: number } | number | undefined;

/** What a game gave as a player's own, as a list. Throws on what is neither a row nor a body. */
export function listOf(given: unknown): Owned[] {
  const isMany = given instanceof Object && Symbol.iterator in given;
  const things = isMany ? [...given as Iterable<Owned>] : [given as Owned];
  const unfit = things.find((it) => it && typeof it !== "number" && typeof it.handle !== "number");
  if (unfit === undefined) return things;
  throw new TypeError(
    `predictOnly's function gives rows of tables or handles of bodies, not ${
      JSON.stringify(unfit)
    }.`,
  );
}
