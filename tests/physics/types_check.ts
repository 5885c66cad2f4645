import { assert, assertEquals } from "@std/assert";

async function typeErrors(path) {
  const cwd = new URL("../../", import.meta.url), env = { NO_COLOR: "1" };
  const args = ["check", "--quiet", "--config", "deno.json", path];
  const { stderr } = await new Deno.Command(Deno.execPath(), { args, cwd, env }).output();
  return new TextDecoder().decode(stderr);
}

Deno.test("the types keep the two styles of physics apart", async () => {
  assertEquals(await typeErrors("tests/physics/typed_use.ts"), "");
});

Deno.test("no type error of a plain world speaks of fixed point", async () => {
  const slips = [
    `createPhysics({ numbers: "plain", hitSpeed: "1" })`,
    `physics.bodies.create({ shapes: [{ type: "circle" }] })`,
    `physics.bodies.setVelocity(body, { x: 1 })`,
    `physics.joints.create({ type: "weld", bodyA: body })`,
    `physics.castRayAll(1, 2)`,
    `physics.castShape({ shape: 1 }, { x: 0, y: 0 })`,
    `physics.events.at(0).sped`,
    `moveCharacter(physics, body, { x: 0, y: 0 }, { mass: "1" })`,
  ];
  const path = await Deno.makeTempFile({ suffix: ".ts" });
  try {
    await Deno.writeTextFile(
      path,
      `import { createPhysics, moveCharacter } from "${import.meta.resolve("../../mod.ts")}";
      const physics = createPhysics({ numbers: "plain" }), body = physics.bodies.create({});
      ${slips.join(";\n")};`,
    );
    const errors = await typeErrors(path);
    assertEquals(errors.match(/\[ERROR\]/g)?.length, slips.length, errors);
    assert(!/Fixed|\bVector\b/.test(errors), errors);
  } finally {
    await Deno.remove(path);
  }
});
