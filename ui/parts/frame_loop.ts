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
    source.update(nowMs);
    draw(nowMs);
  });
  return () => cancelAnimationFrame(request);
}
