// MDN's data on which browser has what.
import data from "@mdn/browser-compat-data" with { type: "json" };

/** Edge has Chrome's numbers, and a phone's browser those of its desktop's. */
export const BROWSERS = {
  chrome: ["chrome", "edge", "chrome_android"],
  firefox: ["firefox", "firefox_android"],
  safari: ["safari", "safari_ios"],
};

/** The entry at a path such as `api.URL.canParse_static`, if there is one. */
export function entryAt(path: string) {
  return path.split(".").reduce(
    (it, name) => Object.hasOwn(it ?? {}, name) ? it[name] : undefined,
    data,
  );
}

/** The version since which a browser has had a feature, with no flag or prefix. */
export function since(path: string, browser: string): number {
  const versions = [entryAt(path).__compat.support[browser] ?? []].flat()
    .filter((it) => !it.flags && !it.prefix && !it.alternative_name)
    // A partial implementation is listed as removed when the whole one comes.
    .filter((it, _, all) =>
      !it.version_removed || all.some((next) => next.version_added === it.version_removed)
    )
    .map((it) => parseFloat(`${it.version_added}`.replace("≤", "")) || Infinity);
  return Math.min(...versions);
}

/** Which of the `oldest` browsers lack a feature, and since when they have had it. */
export function lacking(path: string, oldest: Record<string, number>): string[] {
  return Object.entries(BROWSERS).flatMap(([family, browsers]) =>
    browsers.filter((it) => since(path, it) > oldest[family]).map((it) =>
      `${it} ${since(path, it)}`
    )
  );
}

/** Each global, and each member of one, that any of the `oldest` browsers lacks. */
export function newerThan(oldest: Record<string, number>): [owner: string, member?: string][] {
  const isNewer = (path) => entryAt(path).__compat && lacking(path, oldest).length > 0;
  return ["api", "javascript.builtins"].flatMap((group) =>
    Object.entries(entryAt(group)).flatMap(([owner, members]) =>
      isNewer(`${group}.${owner}`)
        ? [[owner]]
        : Object.keys(members).filter((it) =>
          it !== "__compat" && isNewer(`${group}.${owner}.${it}`)
        )
          .map((member) => [owner, member])
    )
  );
}
