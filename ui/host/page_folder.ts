// Where a game keeps its page, and which of those files anyone may fetch.

const ENTRIES = ["page/main.ts", "page/main.js", "page.ts", "page.js"];
const MAX_FILES = 4096;
const MAX_DEPTH = 8;

/** A file of any other kind is not served: source, above all. */
const MEDIA_TYPES: Readonly<Record<string, string>> = {
  html: "text/html; charset=utf-8",
  css: "text/css; charset=utf-8",
  txt: "text/plain; charset=utf-8",
  json: "application/json",
  webmanifest: "application/manifest+json",
  wasm: "application/wasm",
  svg: "image/svg+xml",
  png: "image/png",
  jpg: "image/jpeg",
  jpeg: "image/jpeg",
  gif: "image/gif",
  webp: "image/webp",
  avif: "image/avif",
  ico: "image/x-icon",
  woff2: "font/woff2",
  ttf: "font/ttf",
  mp3: "audio/mpeg",
  ogg: "audio/ogg",
  wav: "audio/wav",
  glb: "model/gltf-binary",
};

/** A file that the page may fetch. */
export interface PublicFile {
  readonly url: URL;
  readonly mediaType: string;
}

/** `undefined` for a kind of file that is not served. */
export function mediaTypeOf(name: string): string | undefined {
  const extension = name.slice(name.lastIndexOf(".") + 1).toLowerCase();
  return Object.hasOwn(MEDIA_TYPES, extension) ? MEDIA_TYPES[extension] : undefined;
}

/** The module with which a game's page starts; `undefined` if it has no page. */
export async function findEntry(gameUrl: string): Promise<URL | undefined> {
  if (!gameUrl.startsWith("file:")) return undefined;
  for (const name of ENTRIES) {
    const url = new URL(name, gameUrl);
    if ((await Deno.stat(url).catch(() => undefined))?.isFile) return url;
  }
}

/**
 * The files in the game's `page` folder, by the path that asks for each. A request is looked up
 * here and never becomes a file's name, so no spelling of a path can leave the folder. Hidden files
 * and symbolic links are left out.
 */
export async function listPublicFiles(gameUrl: string): Promise<Map<string, PublicFile>> {
  const files = new Map<string, PublicFile>();
  async function list(folder: URL, path: string, depth: number): Promise<void> {
    for (const entry of await Array.fromAsync(Deno.readDir(folder)).catch(() => [])) {
      const { name } = entry, url = new URL(encodeURIComponent(name), folder);
      const mediaType = mediaTypeOf(name);
      if (name.startsWith(".") || name === "node_modules" || files.size >= MAX_FILES) continue;
      if (entry.isDirectory && depth < MAX_DEPTH) {
        await list(new URL(`${url}/`), `${path}${name}/`, depth + 1);
      } else if (entry.isFile && mediaType) {
        files.set(path + name, { url, mediaType });
      }
    }
  }
  if (gameUrl.startsWith("file:")) await list(new URL("page/", gameUrl), "/", 0);
  return files;
}
