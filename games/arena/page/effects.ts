// Sparks, rings and shakes. They are outside the world, so chance and floats are fine here.
import type { Point, Stage } from "../../../browser.ts";
import { type EventNotice, fx } from "../../../mod.ts";
import type { Arena } from "../schema.ts";
import { type ArenaScene, colorOf, toPoint } from "./things.ts";

const MAX_EFFECTS = 400;
const SHAKE_MS = 220;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

interface Effect {
  readonly startMs: number;
  readonly durationMs: number;
  /** `age` runs from 0 to 1. */
  draw(stage: Stage, age: number): void;
}

/** What the game's events look like. */
export class Effects {
  #effects: Effect[] = [];
  #nowMs = 0;
  #shake = { untilMs: 0, metres: 0 };

  add(event: EventNotice<Arena>, { seat: own, nowMs }: ArenaScene): void {
    if (event.type === "roundOver") return;
    const at = toPoint(event.data.position), color = colorOf(event.data.seat);
    this.#nowMs = nowMs;
    switch (event.type) {
      case "shot": {
        const aim = fx.toFloat(event.data.aim), muzzle = along(at, aim, 0.62);
        return this.#start(70, (stage, age) => stage.circle(muzzle, 0.17 - age / 9, "#fff3c4"));
      }
      case "impact":
        return this.#sparks(at, color, 4, 0.45);
      case "hit":
        if (event.data.victim === own) this.#shake = { untilMs: nowMs + SHAKE_MS, metres: 0.07 };
        this.#sparks(at, colorOf(event.data.victim), 7, 0.8);
        return this.#ring(at, "#fff", 0.1, 0.4, 160);
      case "kill":
        if (event.data.victim === own) this.#shake = { untilMs: nowMs + SHAKE_MS, metres: 0.25 };
        this.#sparks(at, colorOf(event.data.victim), 30, 2);
        this.#ring(at, colorOf(event.data.victim), 0.3, 1.6, 450);
        return this.#start(1100, (stage, age) => {
          stage.text({ x: at.x, y: at.y + 0.4 + age }, "+1", { size: 22, color });
        });
      case "spawn":
        // Wider for the player's own tank, which has to be found again.
        return this.#ring(at, color, event.data.seat === own ? 5 : 1.3, 0.4, 650);
    }
  }

  /** Jolts all that is drawn after it. */
  shake({ context }: Stage, nowMs: number): void {
    const metres = this.#shake.metres * (this.#shake.untilMs - nowMs) / SHAKE_MS;
    if (metres <= 0 || reducedMotion.matches) return;
    context.translate(metres * Math.sin(nowMs / 9), metres * Math.cos(nowMs / 13));
  }

  draw(stage: Stage, nowMs: number): void {
    this.#effects = this.#effects.filter(({ startMs, durationMs }) => nowMs < startMs + durationMs);
    for (const { startMs, durationMs, draw } of this.#effects) {
      const age = (nowMs - startMs) / durationMs;
      stage.context.globalAlpha = 1 - age * age;
      draw(stage, age);
    }
    stage.context.globalAlpha = 1;
  }

  #sparks(at: Point, color: string, count: number, reach: number): void {
    for (let i = 0; i < count; i++) {
      const angle = 2 * Math.PI * Math.random(), range = reach * (0.3 + 0.7 * Math.random());
      this.#start(200 + 250 * reach, (stage, age) => {
        stage.circle(along(at, angle, range * easeOut(age)), 0.06 * (1.1 - age), color);
      });
    }
  }

  #ring({ x, y }: Point, color: string, from: number, to: number, durationMs: number): void {
    this.#start(durationMs, ({ context }, age) => {
      context.strokeStyle = color;
      context.beginPath();
      context.arc(x, y, from + (to - from) * easeOut(age), 0, 2 * Math.PI);
      context.stroke();
    });
  }

  #start(durationMs: number, draw: Effect["draw"]): void {
    if (this.#effects.length >= MAX_EFFECTS) return;
    this.#effects.push({ startMs: this.#nowMs, durationMs, draw });
  }
}

function along({ x, y }: Point, angle: number, metres: number): Point {
  return { x: x + metres * Math.cos(angle), y: y + metres * Math.sin(angle) };
}

function easeOut(age: number): number {
  return 1 - (1 - age) ** 3;
}
