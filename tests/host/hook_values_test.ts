// A hook may change what it is given, and throw anything.
import { assertEquals } from "@std/assert";
import { Hooks } from "../../net/host/server/hooks.ts";
import { oneLine } from "../../net/protocol/one_line.ts";
import { virtualClock } from "../support/virtual_clock.ts";

const revoked = Proxy.revocable({}, {}), loop = { self: {} };
revoked.revoke();
loop.self = loop;
const THROWN: [unknown, string][] = [
  [Object.create(null), "{}"],
  [{ status: 503 }, '{"status":503}'],
  [Object.assign(new Error(), { message: 7 }), "7"],
  [Symbol("no"), "Symbol(no)"],
  [null, "null"],
  [loop, "a value that cannot be shown"],
  [revoked.proxy, "a value that cannot be shown"],
];

Deno.test("whatever is thrown is one line", () => {
  for (const [thrown, line] of THROWN) assertEquals(oneLine(thrown), line);
});

Deno.test("each try gets the result afresh, whatever the last one did", async () => {
  const clock = virtualClock(), seen: unknown[] = [];
  const hooks = new Hooks(
    {
      onResult({ players }) {
        if (seen.push(players.pop()?.id) <= THROWN.length) throw THROWN[seen.length - 1][0];
      },
    },
    () => {},
    clock,
  );
  const players = [{ seat: 0, id: "ann", name: "Ann" }];
  const delivery = hooks.result({ match: "m", room: "den", tick: 1, players, result: {} });
  await clock.run(60_000);
  assertEquals([await delivery, seen], [true, Array(THROWN.length + 1).fill("ann")]);
});
