/** What a line or a shape stands for. Whoever draws chooses the colours. */
export type Look = "cell" | "dear" | "cheap" | "wall" | "obstacle" | "bush" | "agent" | "route";

/**
 * What navigation is drawn with, in metres. It describes itself to one, so that a page which can
 * draw it need not hold its code.
 *
 * @ignore
 */
export interface Pen {
  circle(x: number, y: number, radius: number, look: Look): void;
  line(x: number, y: number, toX: number, toY: number, look: Look): void;
  /** Corners as x, y, x, y. */
  polygon(corners: readonly number[], look: Look): void;
}
