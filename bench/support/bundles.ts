// What the server's bundler makes of a page that uses some of Tickwire's exports.
import * as browser from "../../browser.ts";
import * as main from "../../mod.ts";
import * as navigation from "../../navigation.ts";
import type { Bundle, BundleOptions, Bundler } from "../../ui/host/bundle.ts";

const ENTRIES = { tickwire: main, "tickwire/browser": browser, "tickwire/navigation": navigation };

/** All that a game needs to be defined and played over a network. Every world has physics. */
export const CLIENT: readonly string[] =
  "connect createPhysics defineGame detach field fixed fx input NONE Random table vec vector whole"
    .split(" ");

/** Every other export that a page can use. */
export const PARTS: readonly string[] = Object.values(ENTRIES).flatMap(Object.keys)
  .filter((name) => !CLIENT.includes(name));

/** Bundles a module that uses these exports of a page's entry points, and no others. */
export function bundleExports(
  bundler: Bundler,
  names: readonly string[],
  options?: BundleOptions,
): Promise<string> {
  const lines = Object.entries(ENTRIES).flatMap(([entry, exported]) =>
    names.filter((name) => name in exported).map((name) => `export { ${name} } from "${entry}";`)
  );
  return scriptOf(bundler.bundle(lines.join("\n"), options));
}

/** A bundle's script. Throws its problem, since an empty script would pass for a small one. */
export async function scriptOf(bundling: Promise<Bundle>): Promise<string> {
  const { script, problem } = await bundling;
  if (problem !== undefined) throw new Error(problem);
  return script;
}
