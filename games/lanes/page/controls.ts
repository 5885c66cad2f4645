import type { Area, Hands, Point } from "../../../browser.ts";
import { vec2 } from "../../../mod.ts";
import { stickToward } from "../bot.ts";
import { SHOTS } from "../tuning.ts";
import { agentOf, isHero, nearestFoe } from "../units.ts";
import { throughMinimap } from "./gauges.ts";
import { type LanesScene, placeOf } from "./things.ts";

export const BUTTONS = {
  walk: { mouse: 2 },
  shoot: { keys: ["KeyQ"], mouse: 0, gamepad: [0, 7], touch: "Shot" },
  dash: { keys: ["Space", "KeyE"], mouse: 1, gamepad: [1, 6], touch: "Dash" },
};

/** A stick that is pushed less than this is not aiming. */
const AIMING_PUSH = 0.4;
const ARRIVED_METRES = 0.5;

/** Turns hands into input. The rules know only a stick, so a click becomes one here. */
export class Controls {
  /** Where the player has clicked to go. */
  goal: Point | undefined;
  /** Where the skill shot would go, while the player is aiming it. */
  aim: number | undefined;
  #wasPushed = false;

  read(hands: Hands<keyof typeof BUTTONS>, scene: LanesScene, area: Area) {
    const { buttons: { walk, shoot, dash }, move, pointer } = hands,
      me = placeOf(scene, scene.seat);
    const mouse = pointer && scene.stage.toWorld(pointer);
    if (walk) this.goal = mouse && throughMinimap(scene.stage, area, mouse);
    const hasArrived = !me || (this.goal && vec2.within(me, this.goal, ARRIVED_METRES));
    if (hasArrived || vec2.length(move) > 0) this.goal = undefined;
    const stick = me && this.goal ? stickToward(scene.world, me, this.goal) : move;
    if (vec2.length(stick) === 0) this.goal = undefined;

    // The second stick shoots as it is let go.
    const isPushed = vec2.length(hands.aim) > AIMING_PUSH, isLetGo = this.#wasPushed && !isPushed;
    this.#wasPushed = isPushed;
    const way = isPushed ? hands.aim : me && mouse && vec2.sub(mouse, me);
    this.aim = way && vec2.angle(way);
    const aim = this.aim ?? (shoot ? aimAtFoe(scene, stick) : undefined);
    return { moveX: stick.x, moveY: stick.y, aim, shoot: shoot || isLetGo, dash };
  }
}

/** For a button with nothing to aim it: at a hero in reach, or any foe, or else straight ahead. */
function aimAtFoe(scene: LanesScene, stick: Point): number | undefined {
  const { world } = scene, hero = world.state.heroes.at(scene.seat!);
  const unit = hero && world.state.units.get(hero.unit), me = placeOf(scene, scene.seat);
  const foe = unit && nearestFoe(world, unit, SHOTS[hero.role].range, isHero);
  if (foe && me) return vec2.angle(vec2.sub(agentOf(world, foe).position, me));
  return vec2.length(stick) > 0 ? vec2.angle(stick) : undefined;
}
