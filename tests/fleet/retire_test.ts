import { assertEquals } from "@std/assert";
import { LEASE_MS, replayOn, Scene } from "./scene.ts";

Deno.test("an ended match stays ended, whichever of its last answers Redis is late with", async () => {
  for (let afterMs = 0; afterMs < 400; afterMs += 20) {
    const scene = new Scene("both"), registry = scene.fleet.registry!;
    const first = await scene.start(), ann = await scene.play("ann"), second = await scene.start();
    await scene.returnsAfter(ann, () => first.kill());
    registry.maxDelayMs = 40;
    ann.client.sendCommand("finish");
    await scene.until("the close", () => scene.logged("closed").length);
    await scene.clock.run(afterMs);
    registry.hungUntilMs = scene.clock.now() + 2 * LEASE_MS;
    await scene.clock.run(5 * LEASE_MS);
    await scene.start({}, first);
    await scene.clock.run(3 * LEASE_MS);
    const left = [scene.logged("restored").length, first.disk!.replays.size];
    assertEquals([afterMs, ...left, replayOn(second).isOver], [afterMs, 1, 0, true]);
  }
});
