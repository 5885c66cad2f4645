// What a query should answer, by trying every axis and every shape. An outline is `{ corners, radius }`.

export const dot = (a, b) => a[0] * b[0] + a[1] * b[1];
export const pointAt = (point) => ({ corners: [point], radius: 0 });

/** How far b lies beyond a along a unit vector. */
export function gapAlong(a, b, axis) {
  let low = Infinity, high = -Infinity;
  for (const corner of b.corners) low = Math.min(low, dot(corner, axis));
  for (const corner of a.corners) high = Math.max(high, dot(corner, axis));
  return low - high - a.radius - b.radius;
}

/** Their distance, negative if they overlap: the greatest gap across a face or between two corners. */
export function signedDistance(a, b) {
  let greatest = gapAlong(a, b, [0, 1]);
  const consider = (x, y) => {
    const length = Math.sqrt(x * x + y * y);
    if (length > 0) greatest = Math.max(greatest, gapAlong(a, b, [x / length, y / length]));
  };
  for (const [{ corners }, sign] of [[a, 1], [b, -1]]) {
    corners.forEach(([x, y], i) => {
      const next = corners[(i + 1) % corners.length];
      consider(sign * (next[1] - y), sign * (x - next[0]));
    });
  }
  for (const p of a.corners) for (const q of b.corners) consider(q[0] - p[0], q[1] - p[1]);
  return greatest;
}

export function moved({ corners, radius }, way, time) {
  return { corners: corners.map(([x, y]) => [x + way[0] * time, y + way[1] * time]), radius };
}

/** When b, moving by `way`, first comes within `gap` of a. Infinity if it never does. */
export function timeToReach(a, b, way, gap) {
  const length = Math.hypot(...way), across = [-way[1] / length, way[0] / length];
  if (Math.max(gapAlong(a, b, across), gapAlong(b, a, across)) > gap) return Infinity;
  const distanceAt = (time) => signedDistance(a, moved(b, way, time));
  // The distance is convex in the time, so a golden-section search finds a moment of overlap.
  let low = 0, high = 1;
  for (let i = 0; i < 45 && distanceAt(high) > gap; i++) {
    const early = high - (high - low) * 0.618, late = low + (high - low) * 0.618;
    if (distanceAt(early) <= distanceAt(late)) high = late;
    else low = early;
  }
  if (distanceAt(high) > gap) return Infinity;
  for (low = 0; high - low > 1e-7;) {
    if (distanceAt((low + high) / 2) > gap) low = (low + high) / 2;
    else high = (low + high) / 2;
  }
  return high;
}
