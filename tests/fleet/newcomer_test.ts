import { admit, host, SECRET } from "../host/support.ts";
import { play, returnAfter, TALLY } from "../record/support.ts";
import { until } from "../support/processes.ts";
import { testWith } from "../support/programs.ts";
import { Redis } from "./redis.ts";

testWith("redis-server", "a player hears of a server that started after it joined", async () => {
  await using redis = await Redis.start();
  const options = { game: TALLY, redis: redis.url, secret: SECRET, leaseSeconds: 2 };
  await using first = await host(options);
  using player = await play(first, { admission: admit("early") });
  await player.scores();

  const real = globalThis.fetch, heard: string[] = [];
  using _spy = { [Symbol.dispose]: () => void (globalThis.fetch = real) };
  globalThis.fetch = async (url, init) => {
    // The first server passes no rejoin on, as it could not if it had died.
    if (String(url) === `${first.url}/join`) throw new TypeError("It is gone.");
    const response = await real(url, init);
    heard.push(await response.clone().text());
    return response;
  };
  await using second = await host({ ...options, drainSeconds: 0 });
  await until("news of it", () => heard.some((text) => text.includes(second.url)));
  await returnAfter([player], () => first.stop());
});
