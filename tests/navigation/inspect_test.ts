import { assertEquals } from "@std/assert";
import { defineGame, field, OfflineMatch, table } from "../../mod.ts";
import { navigation } from "../../navigation.ts";
import { WorldReader } from "../../net/record/world_tree.ts";
import { BASICS } from "./levels.ts";

Deno.test("the inspector lists obstacles and agents in metres, and follows their handles", () => {
  for (const [numbers, metre] of [["plain", 1], ["fixed", 65536]]) {
    const game = defineGame({
      ...BASICS,
      numbers,
      state: { towers: table(1, { obstacle: field.handle(), agent: field.handle() }) },
      navigation: navigation({ level: { tiles: { rows: ["."], size: 9 } }, crowd: { agents: 1 } }),
      setup({ state, navigation: { obstacles, crowd } }) {
        const tower = state.towers.spawn(), user = tower.handle;
        tower.obstacle = obstacles.add({ x: 2 * metre, y: 3 * metre, radius: metre }, { user });
        tower.agent = crowd.add({ position: { x: 7 * metre, y: 5 * metre }, user }).handle;
      },
      step() {},
    });
    const tree = new WorldReader(new OfflineMatch(game).world, field).tree();
    const { obstacles: { 0: obstacle }, agents: { 0: agent } } = tree.navigation;
    assertEquals(tree.state.towers[0], {
      obstacle: "navigation.obstacles[0]",
      agent: "navigation.agents[0]",
    });
    assertEquals([obstacle.points[0], obstacle.radius, obstacle.user], [
      { x: 2, y: 3 },
      1,
      "state.towers[0]",
    ]);
    assertEquals([agent.position, agent.speed, agent.user], [{ x: 7, y: 5 }, 4, "state.towers[0]"]);
  }
});
