import { startServer } from "@tickwire/tickwire/host";

const server = await startServer({
  game: new URL("./game.ts", import.meta.url),
  port: Number(Deno.env.get("PORT") ?? 7777),
  secret: Deno.env.get("TICKWIRE_SECRET"),
  data: "matches",
  async onResult(result) {
    const url = `${Deno.env.get("BACKEND")}/results/${result.match}`;
    const signal = AbortSignal.timeout(10_000);
    const response = await fetch(url, { method: "PUT", body: JSON.stringify(result), signal });
    if (!response.ok) throw new Error(`The backend answered ${response.status}.`);
  },
  onViolation({ kind, count, remove }) {
    if (kind !== "desync" && count >= 100) remove("Your client keeps breaking the rules.");
  },
});
Deno.addSignalListener("SIGTERM", server.stop);
await server.stopped;
