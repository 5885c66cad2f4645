import { noteBusy } from "../../net/connect/busy_thread.ts";

/**
 * On each of the display's frames, brings `source` up to date and then calls `draw`. Gives the
 * function that stops it. With an engine that has a loop of its own, make those two calls there.
 */
export function startFrameLoop(
  source: { update(nowMs: number): void },
  draw: (nowMs: number) => void,
): () => void {
  let request = requestAnimationFrame(function frame(nowMs) {
    // First, so that a frame which throws is not the last one, and `draw` can stop the loop.
    request = requestAnimationFrame(frame);
    const startMs = performance.now();
    source.update(nowMs);
    draw(nowMs);
    noteBusy(startMs, performance.now());
  });
  return () => cancelAnimationFrame(request);
}
