import type { Numbers } from "../math/numbers.ts";
import type { Block } from "./block.ts";
import type { Layout, Region } from "./layout.ts";
import { PagedWords } from "./pages.ts";
import { type Field, RowType, sizeOf } from "./row.ts";
import { BlockTable, TableLayout, type TableSpec } from "./table.ts";
import { wordNamesOf } from "./veil.ts";
import { PlaceView } from "./view.ts";

/** A single field of this many words has a paged region. Below it, stamps cost more than they save. */
const LARGE_WORDS = 512;

/** Whether a member of a game's state is a table, and not a single field. */
export function isTable(spec: TableSpec | Field): spec is TableSpec {
  return spec?.constructor === Object && "capacity" in spec;
}

/** The place in a layout of all that a game declares under `state`. */
export class StateLayout {
  readonly tables: Map<string, TableLayout> = new Map();
  /** The region of the single fields. */
  readonly record: Region;
  /** The regions of those that are large, by name. */
  readonly large: Map<string, Region> = new Map();
  readonly #singles: RowType;

  constructor(
    layout: Layout,
    specs: Readonly<Record<string, TableSpec | Field>>,
    numbers: Numbers,
    isVeiled = false,
  ) {
    const singles: Record<string, Field> = {};
    for (const [key, spec] of Object.entries(specs)) {
      if (isTable(spec)) {
        this.tables.set(key, new TableLayout(layout, key, spec, numbers, isVeiled));
      } else if ((spec?.size ?? 0) < LARGE_WORDS) singles[key] = spec;
      else {
        const contents = { fields: { [key]: spec }, numbers };
        this.large.set(key, layout.pagedRecord("state", sizeOf(spec), contents));
        singles[key] = elsewhere(spec);
      }
    }
    const type = this.#singles = new RowType("state", singles, numbers);
    this.record = layout.record("state", wordNamesOf(type, isVeiled), type);
  }

  /** `world.state`. It is sealed, so that a misspelt field throws. */
  attach(block: Block): Record<string, unknown> {
    const state = this.#singles.view(block.words, this.record.base);
    const { $views } = state as unknown as PlaceView, keys = Object.keys(state);
    for (const [key, region] of this.large) {
      const pages = new PagedWords(block.stampsOf(region), region.base);
      $views[keys.indexOf(key)] = new Owner(block.words, region.base, "state", pages);
    }
    for (const [name, layout] of this.tables) {
      Object.defineProperty(state, name, {
        value: new BlockTable(block, layout),
        enumerable: true,
      });
    }
    return Object.preventExtensions(state);
  }
}

/** Stands in for `world.state` in the region of a large field. */
class Owner extends PlaceView {
  toJSON(): object {
    return {};
  }
}

/** A field with no words in its row: they are those of the `Owner` in its slot. */
function elsewhere(field: Field): Field {
  return {
    suffixes: [],
    access(_offset, name, numbers, { key, slot }) {
      const { get, set } = field.access(0, name, numbers, { key, slot: 0 });
      return {
        get() {
          return get.call(this.$views[slot]!);
        },
        set(value) {
          set!.call(this.$views[slot]!, value);
        },
      };
    },
  };
}
