// Tests that need a program which a fresh machine may lack.

/** The full path of the first of `names` that is on PATH. */
export function findProgram(...names: string[]): string | undefined {
  const windows = Deno.build.os === "windows";
  const folders = (Deno.env.get("PATH") ?? "").split(windows ? ";" : ":");
  return names
    .flatMap((name) => folders.map((folder) => `${folder}/${name}${windows ? ".exe" : ""}`))
    .find((path) => {
      try {
        return Deno.statSync(path).isFile;
      } catch {
        return false;
      }
    });
}

/**
 * A test that is skipped, with the reason in its name, where `program` is not installed. With
 * TICKWIRE_REQUIRE_PROGRAMS set, as in CI, it fails instead.
 */
export function testWith(
  program: string,
  name: string,
  body: (context: Deno.TestContext, path: string) => void | Promise<void>,
): void {
  const path = findProgram(program);
  Deno.test({
    name: path ? name : `${name} (needs ${program}, which is not on PATH)`,
    ignore: !path && !Deno.env.get("TICKWIRE_REQUIRE_PROGRAMS"),
    fn(context) {
      if (!path) throw new Error(`${program} is not on PATH.`);
      return body(context, path);
    },
  });
}
