// Writes a map's module, and puts its images where the page can fetch them.
import { Buffer } from "node:buffer";
import { basename, dirname, extname, join, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { reasonOf } from "../../net/host/errors.ts";
import { findEntry, mediaTypeOf } from "../../ui/host/page_folder.ts";
import type { ArtImage } from "../../ui/map/art.ts";
import { RunError } from "../command/mod.ts";
import { shown } from "./entry.ts";
import { Files } from "./files.ts";
import { type Imported, importMap } from "./import_map.ts";
import { moduleText, sourceNamedIn } from "./module_text.ts";
import type { UsedImage } from "./palette.ts";
import { foldersAbove } from "./properties.ts";

/** What an import came to. */
export interface Written extends Imported {
  /** Whether the module, or a copy of an image, is not as it was. */
  readonly hasChanged: boolean;
  /** Whether there was no module before. */
  readonly isFirst: boolean;
  /** One line, if some images cannot be shown. The game can do without them. */
  readonly warning: string | undefined;
}

/** Both paths are absolute. `files` learns what the map is made of, even if this throws. */
export async function writeModule(
  mapPath: string,
  out: string,
  files: Files = new Files(),
): Promise<Written> {
  const imported = importMap(mapPath, files), before = readIfThere(out)?.toString() ?? "";
  if (before.trim() !== "" && sourceNamedIn(before) === undefined) {
    throw new RunError(
      `${shown(out)} is there already, and is not a map's. Name another with --out.`,
    );
  }
  const shelf = new Shelf(await pageFolderFor(out), stemOf(out), files);
  const images = imported.images.map((image) => shelf.put(image));
  const text = moduleText(imported.source, { ...imported.art, images }, {
    from: relative(dirname(out), mapPath).replaceAll(sep, "/"),
    isTyped: /\.m?ts$/.test(out),
    before,
  });
  // Git may have given it other line ends.
  const isNew = text !== before.replaceAll("\r\n", "\n");
  if (isNew) write(out, Buffer.from(text));
  const [first, ...others] = shelf.problems;
  const warning = first &&
    first + (others.length > 0 ? ` ${others.length} more cannot be drawn.` : "");
  return { ...imported, hasChanged: isNew || shelf.hasChanged, isFirst: before === "", warning };
}

/** The images of one map in a page's folder. Those that lie elsewhere are copied there. */
class Shelf {
  readonly problems: string[] = [];
  hasChanged = false;
  readonly #page: string;
  readonly #copies: string;
  readonly #files: Files;
  readonly #taken = new Set<string>();

  constructor(page: string, mapName: string, files: Files) {
    this.#page = page;
    this.#copies = join(page, "maps", mapName);
    this.#files = files;
  }

  put({ source, key }: UsedImage): ArtImage {
    if (source.startsWith("data:")) return { url: source, key };
    const path = source.startsWith(this.#page + sep) ? source : this.#placeFor(source);
    const bytes = this.#read(source);
    if (bytes && path !== source && !readIfThere(path)?.equals(bytes)) {
      write(path, bytes);
      this.hasChanged = true;
    }
    return { url: relative(this.#page, path).split(sep).map(encodeURIComponent).join("/"), key };
  }

  #read(source: string): Uint8Array | undefined {
    const problem = `The page cannot draw ${shown(source)}`;
    try {
      if (mediaTypeOf(source)?.startsWith("image/")) return this.#files.bytes(source);
      this.problems.push(`${problem}, which is of no kind that it is served. Convert it to PNG.`);
    } catch (error) {
      this.problems.push(`${problem}: ${reasonOf(error)}. Put it there, and import the map again.`);
    }
  }

  /** Images from different folders may have one name, and a disk may not tell case. */
  #placeFor(source: string): string {
    const extension = extname(source), stem = basename(source, extension).replace(/^\./, "_");
    let name = stem + extension;
    for (let n = 2; this.#taken.has(name.toLowerCase()); n++) name = `${stem}-${n}${extension}`;
    this.#taken.add(name.toLowerCase());
    return join(this.#copies, name);
  }
}

/** `world.1` for `world.1.map.ts`. A folder whose name starts with a dot is not served. */
function stemOf(out: string): string {
  return basename(out).replace(/(\.map)?\.\w+$/, "").replace(/^\./, "_");
}

/** That of the nearest game, with a page or as yet without, or else one beside the module. */
async function pageFolderFor(out: string): Promise<string> {
  const folders = foldersAbove(dirname(out));
  for (const folder of folders) {
    if (await findEntry(pathToFileURL(folder + sep).href)) return join(folder, "page");
  }
  const game = folders.find((it) =>
    readIfThere(join(it, "game.ts")) ?? readIfThere(join(it, "game.js"))
  );
  return join(game ?? folders[0], "page");
}

function readIfThere(path: string): Buffer | undefined {
  try {
    return Deno.statSync(path).isFile ? Buffer.from(Deno.readFileSync(path)) : undefined;
  } catch {
    return undefined;
  }
}

function write(path: string, bytes: Uint8Array): void {
  try {
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeFileSync(path, bytes);
  } catch (error) {
    throw new RunError(`Cannot write ${shown(path)}: ${reasonOf(error)}. Name another with --out.`);
  }
}
