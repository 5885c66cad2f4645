import type { Area, Point, Scene, Stage } from "../../../browser.ts";
import type { BodyId, Entity } from "../../../mod.ts";
import pitch from "../pitch.json" with { type: "json" };
import { type Football, type Footballer, type FootballWorld, FORWARD, TEAMS } from "../schema.ts";

const RIPPLE_MS = 250;
const INK = "#0c1018";
const GOLD = "#ffd166";

export const AREA: Area = { x: -12.3, y: -1.2, width: 24.6, height: 12.2 };
export const COLORS = { red: "#ff6b6b", blue: "#5cc8ff" };

export type FootballScene = Scene<Football>;

let lastKick = { x: 0, y: 0, atMs: -Infinity };

/** The ball and the windmill by name, and each footballer by seat. */
export function* listThings({ state, physics: { bodies } }: FootballWorld) {
  const pose = (body: BodyId) => ({ position: bodies.position(body), angle: bodies.angle(body) });
  yield { key: "ball", ...pose(state.ball), life: state.kickoffs };
  yield { key: "windmill", ...pose(state.windmill) };
  for (const { index, body, placings } of state.footballers) {
    yield { key: index, ...pose(body), life: placings };
  }
}

/** Marks where the ball was kicked. */
export function ripple({ x, y }: Point, atMs: number): void {
  lastKick = { x, y, atMs };
}

/** Draws one frame, from the back forward. */
export function drawPitch(scene: FootballScene): void {
  const { stage, world, entities, nowMs } = scene;
  const ball = entities.get("ball")!, age = (nowMs - lastKick.atMs) / RIPPLE_MS;
  drawGround(stage);
  drawWindmill(stage, entities.get("windmill")!);
  for (const footballer of world.state.footballers) {
    drawFootballer(stage, entities.get(footballer.index)!, footballer, ball);
  }
  drawNames(scene);
  if (age < 1) stage.circle(lastKick, 0.4 + age, `rgb(255 255 255 / ${0.4 * (1 - age)})`);
  drawBall(stage, ball);
}

/** Each over its footballer, and a line higher for each name that it would run into. */
function drawNames({ stage, world, entities, seats, nameOf }: FootballScene): void {
  const { pixel } = stage, size = Math.min(Math.max(0.4 / pixel, 9), 15), maxWidth = 8 * size;
  const line = 1.15 * size * pixel, written: (Point & { reach: number })[] = [];
  for (const { index } of world.state.footballers) {
    const name = nameOf(index), at = entities.get(index)!;
    const reach = Math.min(0.68 * size * name.length, maxWidth) * pixel / 2;
    const x = Math.min(Math.max(at.x, AREA.x + reach), AREA.x + AREA.width - reach);
    let y = at.y + 0.6 + size * pixel;
    for (const other of written.sort((a, b) => a.y - b.y)) {
      const isAcross = Math.abs(other.x - x) < other.reach + reach;
      if (isAcross && Math.abs(other.y - y) < line) y = other.y + line;
    }
    written.push({ x, y, reach });
    stage.text({ x, y }, name, { size, maxWidth, color: seats.includes(index) ? GOLD : "#fff" });
  }
}

function drawGround(stage: Stage): void {
  const { context } = stage, { line, depth, height } = pitch.goal;
  const sky = context.createLinearGradient(0, 10, 0, 0);
  sky.addColorStop(0, "#131c33");
  sky.addColorStop(1, "#27406b");
  context.beginPath();
  for (const { x, y } of pitch.outline) context.lineTo(x, y);
  context.closePath();
  context.fillStyle = sky;
  context.fill();
  context.strokeStyle = "#46598a";
  context.stroke();

  const end = line + depth, stripe = 2 * end / 13;
  stage.box({ x: -end, y: -0.8, width: 2 * end, height: 0.8 }, "#2f8f4e");
  for (let i = 1; i < 13; i += 2) {
    stage.box({ x: i * stripe - end, y: -0.8, width: stripe, height: 0.8 }, "#37a05a");
  }
  for (const team of TEAMS) {
    const post = -FORWARD[team] * line, x = Math.min(post, post - FORWARD[team] * depth);
    stage.box({ x, y: 0, width: depth, height }, `${COLORS[team]}30`);
    for (let at = 0.3; at < height; at += 0.3) {
      stage.box({ x, y: at, width: depth, height: stage.pixel }, "#ffffff30");
      if (at < depth) stage.box({ x: x + at, y: 0, width: stage.pixel, height }, "#ffffff30");
    }
    stage.box({ x, y: height, width: depth, height: 0.16 }, COLORS[team], 0.08);
    stage.box({ x: post - 0.04, y: 0, width: 0.08, height }, "#ffffff90");
  }
}

function drawWindmill(stage: Stage, hub: Entity<undefined>): void {
  const { context } = stage, { span, thickness } = pitch.windmill;
  stage.box({ x: hub.x - 0.05, y: hub.y, width: 0.1, height: 4 }, "#34436a");
  context.save();
  context.translate(hub.x, hub.y);
  context.rotate(hub.angle);
  for (let i = 0; i < 2; i++) {
    stage.box({ x: -span / 2, y: -thickness / 2, width: span, height: thickness }, "#e8c98a", 0.06);
    context.rotate(Math.PI / 2);
  }
  context.restore();
  stage.circle(hub, 0.28, "#8a6a3a");
}

/** A round footballer, whose eyes follow the ball. */
function drawFootballer(stage: Stage, at: Point, { team }: Footballer, ball: Point): void {
  const gaze = Math.atan2(ball.y - at.y, ball.x - at.x), x = Math.cos(gaze), y = Math.sin(gaze);
  stage.circle(at, pitch.footballer.radius, COLORS[team]);
  for (const side of [-0.17, 0.17]) {
    const eye = { x: at.x + side + 0.14 * x, y: at.y + 0.14 + 0.08 * y };
    stage.circle(eye, 0.14, "#fff");
    stage.circle({ x: eye.x + 0.06 * x, y: eye.y + 0.06 * y }, 0.07, INK);
  }
}

function drawBall(stage: Stage, ball: Entity<undefined>): void {
  const { radius } = pitch.ball;
  stage.circle(ball, radius, "#fff");
  stage.circle(ball, 0.25 * radius, INK);
  for (let i = 0; i < 5; i++) {
    const angle = ball.angle + 2 * Math.PI * i / 5, out = 0.72 * radius;
    const patch = { x: ball.x + out * Math.cos(angle), y: ball.y + out * Math.sin(angle) };
    stage.circle(patch, 0.2 * radius, INK);
  }
}
