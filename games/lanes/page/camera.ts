import type { Area, Point } from "../../../browser.ts";
import { math, vec2 } from "../../../mod.ts";
import map from "../valley.map.ts";
import { type LanesScene, ownHero, placeOf } from "./things.ts";

/** Metres along the screen's shorter side, unless the longer would then show more than its own. */
const SHORT_METRES = 19, LONG_METRES = 34;
const EASE_MS = 110;

/** Follows the player's hero, or else a living teammate. */
export class Camera {
  area: Area = map.bounds;
  #centre: Point | undefined;
  #movedMs = 0;

  follow(scene: LanesScene): Area {
    const { clientWidth, clientHeight } = scene.stage.canvas, team = ownHero(scene)?.hero.team;
    const mates = [...scene.world.state.heroes].filter((it) => it.team === (team ?? it.team));
    const [goal = map.object("blue core").position] = [scene.seat, ...mates.map((it) => it.index)]
      .flatMap((seat) => placeOf(scene, seat) ?? []);
    const share = 1 - Math.exp((this.#movedMs - scene.nowMs) / EASE_MS);
    const { x, y } = this.#centre = vec2.lerp(this.#centre ?? goal, goal, share);
    this.#movedMs = scene.nowMs;

    const sides = [clientWidth || 1, clientHeight || 1];
    const scale = Math.max(Math.min(...sides) / SHORT_METRES, Math.max(...sides) / LONG_METRES);
    const [width, height] = sides.map((it) => it / scale);
    return this.area = {
      x: math.clamp(x - width / 2, 0, map.bounds.width - width),
      y: math.clamp(y - height / 2, 0, map.bounds.height - height),
      width,
      height,
    };
  }
}
