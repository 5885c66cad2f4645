// Lanes: five against five, with armies, in the fog. Take a lane's towers, and then the core.
import { defineGame, predictOnly } from "../../mod.ts";
import { navigation } from "../../navigation.ts";
import { build, guard, march, muster } from "./armies.ts";
import { createBot } from "./bot.ts";
import { spot, views } from "./fog.ts";
import { enlist, fly, play } from "./heroes.ts";
import { bury, keepTime, result } from "./referee.ts";
import { type LanesWorld, MAX_UNITS, schema, SEATS } from "./schema.ts";
import { KINDS } from "./tuning.ts";
import { isBuilding, isHero } from "./units.ts";
import map from "./valley.map.ts";

export default defineGame({
  name: "lanes",
  version: 1,
  maxPlayers: SEATS,
  minPlayers: 2,
  tickRate: 20,
  ...schema,
  rematch: { hostMaySet: ["minutes"] },
  botsYield: true,
  chat: true,
  navigation: navigation({
    level: { map, bushes: map.outlines({ layer: "bushes" }) },
    radii: [KINDS.soldier.radius, KINDS.knight.radius],
    crowd: { agents: MAX_UNITS },
  }),
  views,
  predict: predictOnly(
    ({ state: { units, heroes, bolts } }: LanesWorld, seat) => {
      const hero = heroes.at(seat);
      return [hero && units.get(hero.unit), bolts.at(seat)];
    },
    { events: ["shot"] },
  ),
  setup: build,
  step(world, frame) {
    const { state: { units, bolts }, navigation: { crowd } } = world;
    enlist(world, frame);
    if (world.phase === "lobby") return;
    for (const player of world.players) play(world, player);
    for (const unit of units) {
      if (isBuilding(unit)) guard(world, unit);
      else if (!isHero(unit)) march(world, unit);
    }
    for (const bolt of bolts) fly(world, bolt);
    bury(world);
    crowd.step();
    // A view knows neither which rows are free nor who is watching.
    if (!world.isPartial) {
      muster(world);
      spot(world);
    }
    keepTime(world);
  },
  result,
  bot: createBot,
});
