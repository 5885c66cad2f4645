// `deno task compile [FLAGS]`: the server as one binary, with the sample games and their pages.
// Any flags go to `deno compile`, such as `--target`.
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** What is loaded by a worker or read by the page's bundler, where `deno compile` cannot see it. */
const INCLUDED = [
  "net/host/server/worker.ts",
  "ui/host/build_worker.ts",
  "ui/host/bundle_worker.ts",
  "ui/host/release_1/engine.js",
  "ui/replay/release_1_viewer.ts",
  "net/record/replayer.ts",
  "browser.ts",
  "games",
];

/**
 * The test data of a package that prom-client depends on. Deno 2.9 parses it as one expression of
 * 100,000 terms, and overflows its stack.
 */
function unparsableFolder(): string {
  const tdigest = createRequire(import.meta.resolve("prom-client")).resolve("tdigest");
  return join(dirname(createRequire(tdigest).resolve("bintrees")), "test");
}

const { code } = await new Deno.Command(Deno.execPath(), {
  args: [
    ...["compile", "--allow-net", "--allow-read", "--allow-write", "--allow-env"],
    // The server gives FFI up as it starts, unless it is run with `--udp batch`.
    ...["--allow-sys=networkInterfaces", "--allow-ffi"],
    // As in the task. WebAssembly is optimised only once it has run long, as the cipher's does. For
    // the bundler's, that takes more time than it saves.
    "--v8-flags=--wasm-tiering-budget=100000000",
    ...INCLUDED.flatMap((path) => ["--include", path]),
    ...["--exclude-unused-npm", "--exclude", unparsableFolder()],
    ...["--output", "dist/tickwire-server", ...Deno.args, "server.ts"],
  ],
}).spawn().status;
Deno.exit(code);
