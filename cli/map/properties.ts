// Custom properties, and the classes that a Tiled project declares.
import { dirname, join } from "node:path";
import type { Labelled, SourceProperties, SourceValue } from "../../engine/map/source.ts";
import type { Entry } from "./entry.ts";
import type { Files } from "./files.ts";

/** A project is looked for in the map's folder, and in so many above it. */
const MAX_FOLDERS_UP = 3;
/** Classes and lists may lie so deep within each other. */
const MAX_DEPTH = 16;

/** Reads properties. A file has only those that differ from their class's, which the project has. */
export class Properties {
  readonly #classes = new Map<string, Entry[]>();

  constructor(mapPath: string, files: Files) {
    const project = findProject(dirname(mapPath));
    for (const type of project ? files.open(project, "project").list("propertyTypes") : []) {
      if (type.text("type") === "class") this.#classes.set(type.text("name"), type.list("members"));
    }
  }

  /** Those that are written on an entry. */
  own(entry: Entry | undefined): SourceProperties {
    return this.#named(entry?.list("properties") ?? []);
  }

  /** A class, with its defaults beneath each of `layers` in turn. */
  labels(name: string, ...layers: (SourceProperties | undefined)[]): Labelled {
    const all = [this.#named(this.#classes.get(name) ?? []), ...layers];
    const entries = all.flatMap((properties) => Object.entries(properties ?? {}));
    return { class: name || undefined, properties: entries.length ? sorted(entries) : undefined };
  }

  #named(properties: Entry[]): SourceProperties {
    return sorted(properties.map((it) => [it.text("name"), this.#typed(it, 0)]));
  }

  /** The value of a property, of a list's item or of a class's member, as that declares itself. */
  #typed(declared: Entry, depth: number, holder = declared, key = "value"): SourceValue {
    const name = declared.text("propertytype") || declared.text("propertyType");
    return this.#value(holder, key, { type: declared.text("type", "string"), name, depth });
  }

  #value(
    holder: Entry,
    key: string,
    as: { type: string; name: string; depth: number },
  ): SourceValue {
    const depth = as.depth + 1;
    if (depth > MAX_DEPTH) {
      holder.fail(`Properties lie over ${MAX_DEPTH} deep. Let no class have itself as a member.`);
    }
    switch (as.type) {
      case "int":
      case "object":
        return holder.whole(key, { min: -Infinity, fallback: 0 });
      case "float":
        return { float: holder.number(key, 0) };
      case "bool":
        return holder.flag(key);
      case "color":
        return holder.color(key);
      case "file":
        // The rest of the path changes whenever the map is saved in another folder.
        return holder.text(key).replace(/^.*[\\/]/s, "");
      case "list":
        return { list: holder.list(key).map((item) => this.#typed(item, depth)) };
      case "class":
        return { members: this.#members(holder.child(key), as.name, depth) };
      default:
        return typeof holder.value(key) === "object"
          ? holder.text(key)
          : `${holder.value(key) ?? ""}`;
    }
  }

  #members(given: Entry | undefined, className: string, depth: number): SourceProperties {
    const members = new Map<string, SourceValue>();
    for (const member of this.#classes.get(className) ?? []) {
      const name = member.text("name");
      const value = given?.has(name)
        ? this.#typed(member, depth, given, name)
        : this.#typed(member, depth);
      members.set(name, value);
    }
    for (const name of given?.keys().filter((name) => !members.has(name)) ?? []) {
      members.set(
        name,
        this.#value(given!, name, { type: typeOf(given!.value(name)), name: "", depth }),
      );
    }
    return sorted([...members]);
  }
}

/** A guess, for a member that no project declares. */
function typeOf(value: unknown): string {
  if (typeof value === "object") return Array.isArray(value) ? "list" : "class";
  return typeof value === "number" ? "float" : typeof value === "boolean" ? "bool" : "string";
}

/** Of two entries with one name the later counts. Their order in a file must not. */
function sorted(entries: [string, SourceValue][]): SourceProperties {
  return Object.fromEntries([...new Map(entries)].sort(([a], [b]) => a < b ? -1 : 1));
}

/** A folder, and those above it, from the nearest. */
export function foldersAbove(folder: string, count = MAX_FOLDERS_UP): string[] {
  return count === 0 ? [folder] : [folder, ...foldersAbove(dirname(folder), count - 1)];
}

function findProject(mapFolder: string): string | undefined {
  for (const folder of foldersAbove(mapFolder)) {
    try {
      const names = Array.from(Deno.readDirSync(folder), ({ name }) => name);
      const [name] = names.filter((name) => /^[^.].*\.tiled-project$/.test(name)).sort();
      if (name) return join(folder, name);
    } catch {
      return undefined;
    }
  }
}
