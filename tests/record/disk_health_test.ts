import { assertEquals } from "@std/assert";
import { Random } from "../../mod.ts";
import { ReplayWriter } from "../../net/lobby/matches/replay_writer.ts";
import { SimulatedDisk } from "../../net/simulator/stores/disk.ts";
import { virtualClock } from "../support/virtual_clock.ts";

Deno.test("a disk that takes appends but no new file is failing", async () => {
  const clock = virtualClock(), disk = new SimulatedDisk(new Random(1)).mount(clock);
  const writer = new ReplayWriter(disk, clock, () => {});
  const play = async (): Promise<boolean> => {
    for (let i = 0; i < 30; i++) {
      writer.append("m", { bytes: Uint8Array.of(i), isCheckpoint: false });
      await clock.run(100);
    }
    return writer.health.isFailing;
  };
  writer.health.start();
  writer.open("m");
  assertEquals(await play(), false);
  disk.probe = () => Promise.reject(new Error("No space left on device"));
  assertEquals(await play(), true);
});
