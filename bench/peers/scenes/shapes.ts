// Shapes drawn by chance.
import type { Random } from "../../../mod.ts";
import { box, disc, type Shape } from "../scene.ts";

/** An uneven polygon of 3 to 8 corners, all at `radius` from its origin. */
export function anyPolygon(random: Random, radius: number): Shape {
  const corners = random.int(3, 8);
  const points = Array.from({ length: corners }, (_, i) => {
    const angle = 2 * Math.PI * (i + random.between(-0.2, 0.2)) / corners;
    return { x: radius * Math.cos(angle), y: radius * Math.sin(angle) };
  });
  return { type: "polygon", points };
}

/** A disc, a box, a capsule or a polygon, within `radius` of its origin. */
export function anyShape(random: Random, radius: number): Shape {
  switch (random.int(0, 3)) {
    case 0:
      return disc(radius);
    case 1:
      return box(radius * random.between(1, 1.4), radius * random.between(1, 1.4));
    case 2: {
      const half = radius / 2;
      return { type: "capsule", from: { x: -half, y: 0 }, to: { x: half, y: 0 }, radius: half };
    }
    default:
      return anyPolygon(random, radius);
  }
}
