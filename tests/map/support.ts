// Maps in a scratch folder, and the forms in which one can be saved.
import { Buffer } from "node:buffer";
import { fileURLToPath } from "node:url";
import * as zlib from "node:zlib";
import { importMap } from "../../cli/map/import_map.ts";
import { defineGame, input, TileMap } from "../../mod.ts";
import { scratchFolder } from "../support/scratch.ts";

const FIXTURES = fileURLToPath(new URL("fixtures/", import.meta.url));

/** The tileset is kept under another name, or it would be formatted and linted as TypeScript. */
export function fixture(name: string): string {
  return Deno.readTextFileSync(FIXTURES + name.replace(".tsx", "_tsx.txt"));
}

/** A folder that starts with the fixtures in it, and their images. */
export class MapFolder implements Disposable {
  readonly #scratch = scratchFolder();
  readonly path = this.#scratch.path;

  constructor() {
    for (const name of ["keep.tmx", "keep.tsx", "barrel.tx"]) this.write(name, fixture(name));
    this.write("keep.png", png(72, 36));
    this.write("tree.png", png(24, 40));
  }

  write(name: string, content: string | Uint8Array): string {
    const path = `${this.path}/${name}`;
    Deno.mkdirSync(path.replace(/\/[^/]*$/, ""), { recursive: true });
    Deno.writeFileSync(path, Buffer.from(content));
    return path;
  }

  read(name: string): string {
    return Deno.readTextFileSync(`${this.path}/${name}`);
  }

  edit(name: string, before: string | RegExp, after: string): void {
    const text = this.read(name), edited = text.replace(before, after);
    if (edited === text) throw new Error(`${name} has no ${before}.`);
    this.write(name, edited);
  }

  load(name = "keep.tmx"): TileMap {
    return new TileMap(importMap(`${this.path}/${name}`).source);
  }

  /** Runs one of Tiled's programs here, with settings of its own. */
  async run(program: string, ...args: string[]): Promise<void> {
    const home = `${this.path}/.home`;
    Deno.mkdirSync(home, { recursive: true, mode: 0o700 });
    const env = { QT_QPA_PLATFORM: "offscreen", HOME: home, XDG_RUNTIME_DIR: home };
    const { success, stderr } = await new Deno.Command(program, { args, cwd: this.path, env })
      .output();
    if (!success) throw new Error(new TextDecoder().decode(stderr));
  }

  [Symbol.dispose](): void {
    this.#scratch[Symbol.dispose]();
  }
}

/** A game that has the map as its data. */
export function gameWith(map: TileMap, more = {}) {
  const rules = { name: "keep", version: 1, maxPlayers: 1, input: { go: input.button() } };
  return defineGame({ ...rules, data: { map }, step() {}, ...more });
}

export const ENCODINGS = ["xml", "csv", "base64", "zlib", "gzip", "zstd"];

/** The fixture, with its cells in another encoding, and in chunks of 8 if `infinite`. */
export function recoded(encoding: string, { infinite = false, shift = 0 } = {}): string {
  const pack =
    { zlib: zlib.deflateSync, gzip: zlib.gzipSync, zstd: zlib.zstdCompressSync }[encoding];
  const encode = (gids: number[]): string => {
    if (encoding === "xml") {
      return gids.map((gid) => gid ? `<tile gid="${gid}"/>` : "<tile/>").join("");
    }
    const bytes = Buffer.from(Uint32Array.from(gids).buffer);
    return encoding === "csv"
      ? gids.join()
      : `\n  ${(pack?.(bytes) ?? bytes).toString("base64")}\n`;
  };
  const attributes = pack
    ? ` encoding="base64" compression="${encoding}"`
    : encoding === "xml"
    ? ""
    : ` encoding="${encoding}"`;
  return fixture("keep.tmx").replace('infinite="0"', `infinite="${+infinite}"`)
    .replace(/<data encoding="csv">(.*?)<\/data>/gs, (_, csv) => {
      const gids = csv.split(",").map(Number);
      const chunks = [16, 0, 8].map((x) => {
        const part = Array.from(
          { length: 64 },
          (_, i) => x + i % 8 < 20 && gids[(i >> 3) * 20 + x + i % 8] || 0,
        );
        return `<chunk x="${x + shift}" y="${shift}" width="8" height="8">${encode(part)}</chunk>`;
      });
      return `<data${attributes}>${infinite ? chunks.join("\n") : encode(gids)}</data>`;
    });
}

/** An image in which no two nearby blocks are alike, so that any flip or shift shows. */
export function png(width: number, height: number, shade = 0): Uint8Array {
  const pixels = Array.from({ length: height }, (_, y) => [
    0,
    ...Array.from(
      { length: width },
      (_, x) =>
        x % 18 < 4 && y % 18 < 7 ? [255, 0, 255] : [(x >> 1) * 53, (y >> 1) * 71, shade + x * y],
    ).flat(),
  ]).flat();
  const word = (value: number) => Buffer.from(Uint32Array.of(value).buffer).reverse();
  const chunk = (name: string, ...parts: Uint8Array[]) => {
    const body = Buffer.concat([Buffer.from(name), ...parts]);
    return Buffer.concat([word(body.length - 4), body, word(zlib.crc32(body))]);
  };
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", word(width), word(height), Uint8Array.of(8, 2, 0, 0, 0)),
    chunk("IDAT", zlib.deflateSync(Uint8Array.from(pixels))),
    chunk("IEND"),
  ]);
}
