import type { Labelled } from "../../engine/map/source.ts";
import type { Entry } from "./entry.ts";
import type { Properties } from "./properties.ts";

const MAX_DEPTH = 32;
const TYPES = ["tilelayer", "objectgroup", "imagelayer", "group"];

/** A layer, with all that its groups add to it. */
export interface Layer {
  readonly entry: Entry;
  readonly groups: readonly string[];
  readonly labels: Labelled;
  readonly offset: readonly [number, number];
  readonly parallax: readonly [number, number];
  /** Red, green, blue and opacity, from 0 to 1. */
  readonly tint: readonly number[];
  readonly isVisible: boolean;
}

/** A map's layers from the back, with each group's in its place. */
export function layersOf(map: Entry, properties: Properties): Layer[] {
  const within = (group: Layer): Layer[] =>
    group.entry.list("layers").flatMap((entry) => {
      if (!TYPES.includes(entry.text("type"))) entry.refuse("type", `one of ${TYPES.join(", ")}`);
      if (group.groups.length > MAX_DEPTH) {
        entry.fail(`Groups lie over ${MAX_DEPTH} deep, which is the limit. Ungroup some.`);
      }
      const { offset, parallax } = group, color = entry.color("tintcolor").slice(1).padEnd(8, "f");
      const tint = color.match(/../g)!.map((hex, i) => parseInt(hex, 16) / 255 * group.tint[i]);
      tint[3] *= entry.number("opacity", 1);
      const own = properties.labels(entry.text("class"), properties.own(entry));
      const layer: Layer = {
        entry,
        groups: group.groups,
        labels: {
          ...properties.labels("", group.labels.properties, own.properties),
          class: own.class,
        },
        offset: [offset[0] + entry.measure("offsetx"), offset[1] + entry.measure("offsety")],
        parallax: [
          parallax[0] * entry.measure("parallaxx", 1),
          parallax[1] * entry.measure("parallaxy", 1),
        ],
        tint,
        isVisible: group.isVisible && entry.flag("visible", true),
      };
      if (entry.text("type") !== "group") return [layer];
      return within({ ...layer, groups: [...group.groups, entry.text("name")] });
    });
  const nothing = { groups: [], labels: {}, offset: [0, 0], parallax: [1, 1] } as const;
  return within({ ...nothing, entry: map, tint: [1, 1, 1, 1], isVisible: true });
}
