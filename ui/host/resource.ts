import { setTimeout as sleep } from "node:timers/promises";
import { bytesToHex } from "../../deps.ts";

type Bytes = Uint8Array<ArrayBuffer>;

const GZIP_SLICE_BYTES = 32_768;

export const HTML_TYPE = "text/html; charset=utf-8";
export const SCRIPT_TYPE = "text/javascript; charset=utf-8";

/** Something to serve, ready in memory. */
export interface Resource {
  readonly mediaType: string;
  readonly bytes: Bytes;
  /** Only for text. */
  readonly gzipped: Bytes | undefined;
  readonly etag: string;
}

export async function resource(content: string | Bytes, mediaType: string): Promise<Resource> {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  const gzipped = /text|json|xml|wasm/.test(mediaType) ? await gzip(bytes) : undefined;
  return { mediaType, bytes, gzipped, etag: `W/"${(await sha256(bytes)).slice(0, 24)}"` };
}

/** In hexadecimal. It is worked out on another thread. */
export async function sha256(content: string | Uint8Array): Promise<string> {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  return bytesToHex(new Uint8Array(await crypto.subtle.digest("SHA-256", bytes as Bytes)));
}

/** The answer to a GET or a HEAD. By default a browser keeps it, but asks if it has changed. */
export function respond(request: Request, resource: Resource, more: HeadersInit = {}): Response {
  const { mediaType, bytes, gzipped, etag } = resource, headers = new Headers(more);
  headers.set("content-type", mediaType);
  headers.set("x-content-type-options", "nosniff");
  if (!headers.has("cache-control")) headers.set("cache-control", "no-cache");
  headers.set("vary", "accept-encoding");
  headers.set("etag", etag);
  if (request.headers.get("if-none-match")?.includes(etag)) {
    return new Response(null, { status: 304, headers });
  }
  const packed = /\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))/.test(
    request.headers.get("accept-encoding") ?? "",
  ) && gzipped;
  if (packed) headers.set("content-encoding", "gzip");
  // As a stream, since a response would copy plain bytes.
  const body = request.method === "HEAD" ? null : ReadableStream.from([packed || bytes]);
  return new Response(body, { headers });
}

/** In slices, since it runs on the thread that ticks. */
function gzip(bytes: Bytes): Promise<Bytes> {
  async function* slices(): AsyncGenerator<Bytes> {
    for (let at = 0; at < bytes.length; at += GZIP_SLICE_BYTES) {
      yield bytes.subarray(at, at + GZIP_SLICE_BYTES);
      await sleep(1);
    }
  }
  return new Response(ReadableStream.from(slices()).pipeThrough(new CompressionStream("gzip")))
    .bytes();
}
