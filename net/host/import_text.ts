import { Buffer } from "node:buffer";

/** Imports a module that is given as text. `name` is what its stack traces call it. */
export function importText<M>(text: string, name: string): Promise<M> {
  // A data URL is no base for another, and a game may make those of its images as it loads.
  const based = text.replaceAll("import.meta.url", JSON.stringify(`file:///${name}`));
  // Not a blob, which Deno lets no module under node_modules import.
  const encoded = Buffer.from(`${based}\n//# sourceURL=${name}\n`).toString("base64");
  return import(`data:text/javascript;base64,${encoded}`);
}
