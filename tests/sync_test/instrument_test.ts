import { assert, assertEquals } from "@std/assert";
import { instrument, PROBES } from "../../cli/sync_test/code/instrument.ts";
import { parseModule } from "../../cli/sync_test/code/syntax.ts";
import { isAgreedPower } from "../../cli/sync_test/hazards.ts";

function instrumented(text) {
  const sites = { functions: [], powers: [] };
  return { ...sites, text: instrument("file:///game.js", parseModule(text), sites) };
}

/** Runs statements that leave their answer in `r`. */
function run(text) {
  const stack = [], powers = [];
  const probes = {
    enter() {},
    power: (_, a, b) => (powers.push([a, b]), a ** b),
    push: (value) => (stack.push(value), value),
    take: (depth) => stack.splice(-1 - depth, 1)[0],
  };
  const value = new Function(PROBES, `let r; ${text}\nreturn r;`)(probes);
  assertEquals(stack, []);
  return { value, powers };
}

Deno.test("each ** is seen once, and the code means what it did, however it is written", () => {
  for (
    const [text, count] of [
      ["r = 2 ** 3 ** 2 + (2 ** 3) ** 2", 4],
      ["r = (-2)**-3*4", 1],
      ["r = (function () { return(2)**(1, 3) })()", 1],
      ["r = 2 /** ** */ ** // **\r\n 5", 1],
      ["r = `${2 ** 3} ** ${'**'}` + /a*\\**/.source", 1],
      ["r = (a => b => a ** b)(2)(5)", 1],
      ["r = ((a = 2 ** 2) => ({ a }))()", 1],
      ["r = 3n ** 40n", 1],
      ["r = 2\nr **= r **= 2\n;(r) **= 2", 3],
      ["let n = 0; const a = [2, 3]; a[n++] **= n + 2; r = [a, n]", 1],
      ["const o = { x: 2 }, f = () => (r = [r], o); f().x **= 3; r = [r, o]", 1],
      ["const a = [1, 2, 3]; a[a[0] **= 2] **= a[2] **= 2; (a[0, 2]) **= 2; r = a", 4],
      ["r = new class { #x = 2; y = this.#x **= 3 }().y", 1],
      ["r = { __proto__: { x: 2 }, f() { return [super.x **= 2, super['x'] **= 3] } }.f()", 2],
      ["r = [...function* () { yield 2 ** 2 }(), function () {}()]", 1],
    ]
  ) {
    const { value, powers } = run(instrumented(text).text);
    assertEquals([value, powers.length], [run(text).value, count], text);
  }
});

Deno.test("a function is named as its author would name it", () => {
  const { functions } = instrumented(`function a() {}
    const b = () => [].map(() => {}), o = { c() {}, get d() {}, "e f": () => {} };
    class K { constructor() {} #g() {} static h = function () {} }
    o.i = async () => () => {};`);
  assertEquals(
    functions.map(({ name, place }) => `${place.line} ${name}`).join(),
    '1 a,2 b,2 (given to map),2 c,2 d,2 "e f",3 constructor,3 #g,3 h,4 i,4 (anonymous)',
  );
});

Deno.test("a whole power is let through just when it needs no rounding", () => {
  for (let base = -40; base <= 40; base++) {
    for (let exponent = 3; exponent < 70; exponent++) {
      const exact = BigInt(base) ** BigInt(exponent), fits = BigInt(Number(exact)) === exact;
      assertEquals(isAgreedPower(base, exponent), fits, `${base} ** ${exponent}`);
      assertEquals(isAgreedPower(base / 8, exponent), fits, `${base / 8} ** ${exponent}`);
    }
  }
  for (const [a, b] of [[2, -16], [0.1, 2], [3, 0.5], [0.1, 1], [0.1, 0], [1, 0.3], [NaN, 3]]) {
    assert(isAgreedPower(a, b), `${a} ** ${b}`);
  }
  for (const [a, b] of [[10, -1], [0.1, 3], [2, 1.5], [2, -1074], [10, 308]]) {
    assert(!isAgreedPower(a, b), `${a} ** ${b}`);
  }
});
