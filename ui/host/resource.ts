import { bytesToHex } from "../../deps.ts";

type Bytes = Uint8Array<ArrayBuffer>;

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
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes), 0, 12);
  const gzipped = /text|json|xml|wasm/.test(mediaType) ? await gzip(bytes) : undefined;
  return { mediaType, bytes, gzipped, etag: `W/"${bytesToHex(digest)}"` };
}

/** The answer to a GET or a HEAD. A browser keeps it, but asks each time whether it has changed. */
export function respond(request: Request, resource: Resource, more: HeadersInit = {}): Response {
  const { mediaType, bytes, gzipped, etag } = resource, headers = new Headers(more);
  headers.set("content-type", mediaType);
  headers.set("x-content-type-options", "nosniff");
  headers.set("cache-control", "no-cache");
  headers.set("vary", "accept-encoding");
  headers.set("etag", etag);
  if (request.headers.get("if-none-match")?.includes(etag)) {
    return new Response(null, { status: 304, headers });
  }
  const packed = /\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))/.test(
    request.headers.get("accept-encoding") ?? "",
  ) && gzipped;
  if (packed) headers.set("content-encoding", "gzip");
  return new Response(request.method === "HEAD" ? null : packed || bytes, { headers });
}

function gzip(bytes: Bytes): Promise<Bytes> {
  return new Response(new Blob([bytes]).stream().pipeThrough(new CompressionStream("gzip")))
    .bytes();
}
