// Sparks, figures and news. They are outside the world, so chance is fine here.
import type { Point, Stage } from "../../../browser.ts";
import { type EventNotice, vec2 } from "../../../mod.ts";
import { type Lanes, TEAMS } from "../schema.ts";
import { KINDS, SHOTS } from "../tuning.ts";
import { SHOT_COLORS } from "./draw.ts";
import { ring } from "./shapes.ts";
import { COLORS, GOLD, type LanesScene, placeOf } from "./things.ts";

const MAX_EFFECTS = 400, NEWS_MS = 2500, SHAKE_MS = 200;
/** Lesser damage to the player's hero, as from one minion, only makes it flash. */
const HEAVY_DAMAGE = 25;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** `age` runs from 0 to 1. */
type Draw = (stage: Stage, age: number) => void;

/** What the game's events look like. */
export class Effects {
  #effects: { startMs: number; durationMs: number; draw: Draw }[] = [];
  #news = { text: "", untilMs: 0 };
  #shakeUntilMs = 0;
  #nowMs = 0;

  /** The last thing worth a banner, for a moment. */
  get news(): string | undefined {
    return this.#nowMs < this.#news.untilMs ? this.#news.text : undefined;
  }

  add({ type, data }: EventNotice<Lanes>, scene: LanesScene): void {
    const at = { ...data.position }, { seat } = scene;
    if (type === "blast") {
      const { blast } = SHOTS[data.role], color = SHOT_COLORS[data.role];
      this.#start(350, (stage, age) => {
        stage.circle(at, blast * Math.min(0.4 + 3 * age, 1), `${color}70`);
        ring(stage, at, blast * (0.6 + age / 2), color, 0.2);
      });
      this.#sparks(at, color, 10, blast + 0.5);
    } else if (type === "hit") {
      const isHeavy = data.victim === seat && data.damage >= HEAVY_DAMAGE;
      if (isHeavy) this.#shakeUntilMs = this.#nowMs + SHAKE_MS;
      if (!isHeavy && data.by !== seat) return;
      this.#float(at, `${data.damage}`, isHeavy ? "#ff7a70" : "#fff", data.victim < 0 ? 12 : 19);
    } else if (type === "fell") {
      const { kind, team, by, victim } = data, { radius, speed } = KINDS[kind];
      this.#sparks(at, COLORS[team], radius < 0.5 ? 3 : 30, 3 * radius);
      if (by === seat) this.#sparks(at, GOLD, 3, 1.5);
      if (speed === 0) this.#announce(`A ${TEAMS[team]} ${kind} has fallen`);
      else if (victim >= 0 && by === seat) this.#announce(`You slew ${scene.nameOf(victim)}`);
      else if (victim === seat && by >= 0) this.#announce(`${scene.nameOf(by)} slew you`);
    }
  }

  /** Jolts all that is drawn after it. */
  shake({ context }: Stage): void {
    const metres = 0.12 * (this.#shakeUntilMs - this.#nowMs) / SHAKE_MS;
    if (metres > 0 && !reducedMotion.matches) context.translate(metres * Math.sin(metres * 90), 0);
  }

  draw(scene: LanesScene): void {
    const { stage, world } = scene, nowMs = this.#nowMs = scene.nowMs;
    for (const { index, unit, team } of world.state.heroes) {
      const { state, navigation } = (index === scene.seat && scene.predicted) || world;
      const row = state.units.get(unit), at = placeOf(scene, index);
      if (!row || !at || navigation.crowd.get(row.agent)!.pushTicks === 0) continue;
      const spot = { x: at.x, y: at.y + 0.5 };
      this.#start(260, (stage, age) => stage.circle(spot, 0.5 * (1 - age), `${COLORS[team]}80`));
    }
    this.#effects = this.#effects.filter(({ startMs, durationMs }) => nowMs < startMs + durationMs);
    for (const { startMs, durationMs, draw } of this.#effects) {
      const age = (nowMs - startMs) / durationMs;
      stage.context.globalAlpha = 1 - age * age;
      draw(stage, age);
    }
    stage.context.globalAlpha = 1;
  }

  #announce(text: string): void {
    this.#news = { text, untilMs: this.#nowMs + NEWS_MS };
  }

  #float({ x, y }: Point, text: string, color: string, size: number): void {
    const drift = Math.random() - 0.5;
    this.#start(700, (stage, age) => {
      stage.text({ x: x + drift * age, y: y + 1 + 1.2 * age }, text, { color, size });
    });
  }

  #sparks(at: Point, color: string, count: number, reach: number): void {
    for (let i = 0; i < count; i++) {
      const end = vec2.add(at, vec2.fromAngle(7 * Math.random(), reach * (0.3 + Math.random())));
      this.#start(300 + 120 * reach, (stage, age) => {
        stage.circle(vec2.lerp(at, end, 1 - (1 - age) ** 3), 0.13 * (1.1 - age), color);
      });
    }
  }

  #start(durationMs: number, draw: Draw): void {
    if (this.#effects.length >= MAX_EFFECTS) return;
    this.#effects.push({ startMs: this.#nowMs, durationMs, draw });
  }
}
