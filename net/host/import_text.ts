import { Buffer } from "node:buffer";

/** Imports a module that is given as text. `name` is what its stack traces call it. */
export function importText<M>(text: string, name: string): Promise<M> {
  // A data URL is no base for another, and a game may make those of its images as it loads.
  const based = text.replaceAll("import.meta.url", JSON.stringify(`file:///${name}`));
  return import(moduleUrl(`${based}\n//# sourceURL=${name}\n`));
}

/** A URL from which any thread can import this text. Deno lets no installed package import a blob. */
export function moduleUrl(text: string): string {
  return `data:text/javascript;base64,${Buffer.from(text).toString("base64")}`;
}
