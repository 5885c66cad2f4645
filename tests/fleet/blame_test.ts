// A match that takes its whole process down, as by running out of memory, is the only one given up.
import { assertEquals } from "@std/assert";
import { defineTally } from "../record/games/tally.ts";
import { roomsOf, Scene } from "./scene.ts";

const ROOMS = ["a", "b", "c", "d", "e"];

for (const [stores, servers] of [["disk", 1], ["registry", 1], ["both", 3]] as const) {
  Deno.test(`the neighbours of a match that crashes its server go on (${stores}, ${servers})`, async () => {
    for (const [seed, guilty] of ["a", "c", "e"].entries()) {
      const scene = new Scene(stores, { seed, leaseMs: 1000 }), { machines } = scene.fleet;
      let isArmed = false;
      const onStep = (world: object) => {
        const runsIt = machines.find((machine) =>
          roomsOf(machine).some((it) => it.world === world && it.label.room === guilty)
        );
        if (isArmed) runsIt?.kill();
      };
      const game = defineTally({ onStep });
      for (let i = 0; i < servers; i++) await scene.start({ game });
      for (const room of ROOMS) (await scene.play(room, room)).kill();
      isArmed = true;
      for (let ms = 0; ms < 30_000; ms += 100) {
        await scene.clock.run(100);
        for (const machine of machines) if (!machine.server) machine.start({ game });
      }
      const running = machines.flatMap(roomsOf).map(({ label }) => label.room).sort();
      assertEquals(running, ROOMS.filter((room) => room !== guilty));
      assertEquals(scene.logged("restore-failed").length, 1);
    }
  });
}
