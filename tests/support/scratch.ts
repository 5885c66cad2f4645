/** An empty folder outside the checkout. Hold it with `using`, and it is removed after the test. */
export function scratchFolder(): { readonly path: string } & Disposable {
  const path = Deno.makeTempDirSync({ prefix: "tickwire-" });
  return { path, [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}
