import { dirname, resolve } from "node:path";
import { XmlError } from "@rgrove/parse-xml";
import { reasonOf } from "../../net/host/errors.ts";
import { Entry, MapError, type Members, SAVE_AGAIN, shown } from "./entry.ts";
import { fromXml } from "./from_xml.ts";

const MAX_FILE_MB = 64;

type Kind = "map" | "tileset" | "template" | "project";

/** Reads the files that a map is made of, each once, and remembers which those are. */
export class Files {
  /** Every file that was read, or looked for in vain. */
  readonly paths = new Set<string>();
  readonly #opened = new Map<string, Entry>();

  /** `from` is the entry that names the file, and takes the blame if it is not there. */
  open(path: string, kind: Kind, from?: Entry): Entry {
    const entry: Entry = this.#opened.get(path) ?? parse(this.#read(path, kind, from), path);
    this.#opened.set(path, entry);
    const found = entry.text("type", kind === "map" && !entry.has("layers") ? "" : kind);
    if (found === kind) return entry;
    const what = /^(map|tileset|template)$/.test(found) ? `a ${found}, and not` : "not";
    entry.fail(`This is ${what} a Tiled ${kind}. Name the file that Tiled saved the ${kind} in.`);
  }

  /** Throws the system's error, or one for a file that is too large. */
  bytes(path: string): Uint8Array {
    this.paths.add(path);
    const { isFile, size } = Deno.statSync(path);
    if (!isFile) throw new Error("It is not a file");
    if (size > MAX_FILE_MB * 2 ** 20) throw new Error(`It is over the limit of ${MAX_FILE_MB} MB`);
    return Deno.readFileSync(path);
  }

  #read(path: string, kind: Kind, from: Entry | undefined): Uint8Array {
    try {
      return this.bytes(path);
    } catch (error) {
      const reason = reasonOf(error);
      from?.fail(
        `Cannot read the ${kind} ${shown(path)}: ${reason}. Put it there, or open the map in ` +
          "Tiled and locate it.",
      );
      throw new MapError(path, "", `${reason}. Name a ${kind} that Tiled saved.`);
    }
  }
}

/** The file that a member of an entry names. */
export function pathIn(entry: Entry, key: string): string {
  return resolve(dirname(entry.file), entry.text(key).replaceAll("\\", "/"));
}

/** The contents tell XML from JSON, since Tiled lets a file have any name. */
function parse(bytes: Uint8Array, path: string): Entry {
  const text = decode(bytes, path), first = text.trimStart()[0];
  if (first !== "<" && first !== "{") {
    const problem = first ? "This is neither XML nor JSON." : "The file is empty.";
    throw new MapError(path, "", `${problem} Save it from Tiled as TMX or JSON.`);
  }
  try {
    // XML allows nothing before its declaration, so blank lines there move to after it.
    const xml = () => text.replace(/^(\s+)(<\?xml.*?\?>)/, "$2$1");
    return new Entry(first === "<" ? fromXml(xml()) : JSON.parse(text) as Members, path);
  } catch (error) {
    const reason = reasonOf(error);
    const line = error instanceof XmlError ? error.line : Number(/\(line (\d+)/.exec(reason)?.[1]);
    const problem = `The ${first === "<" ? "XML" : "JSON"} is broken: ` +
      `${reason.replace(/( in JSON at position \d+)? \(line .*/, "")}. ${SAVE_AGAIN}`;
    throw new MapError(path, line || "", problem);
  }
}

function decode(bytes: Uint8Array, path: string): string {
  const start = String.fromCharCode(...bytes.subarray(0, 100));
  const declared = /^<\?xml[^>]*encoding=["'](?!utf-16)([\w-]+)/i.exec(start)?.[1];
  const encoding = { "\xff\xfe": "UTF-16LE", "\xfe\xff": "UTF-16BE" }[start.slice(0, 2)] ??
    declared ?? "UTF-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new MapError(path, "", `This is not text in ${encoding}. Save it as UTF-8.`);
  }
}
