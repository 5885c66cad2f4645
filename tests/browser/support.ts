// What the tests in Chromium do to a page. Functions given to `tab` run in the page.
import { connect } from "../../mod.ts";
import { openUdp } from "../../host.ts";
import arena from "../../games/arena/mod.ts";
import { Random } from "../../engine/math/random.ts";
import { spawnServer, until } from "../support/processes.ts";

/** Spares the bundler V8's optimising compiler, which takes more time than it could save. */
export function serve(args) {
  return spawnServer(args, { env: { DENO_V8_FLAGS: "--liftoff-only" } });
}

export function live(tab) {
  return tab.waitForFunction(() =>
    globalThis.tickwire?.connection.status === "live" && tickwire.scene
  );
}

export function press(tab, name) {
  return tab.getByRole("button", { name, exact: true }).click();
}

export function shows(tab, text) {
  return tab.getByText(text).first().waitFor();
}

/** Who the server thinks the arena's player is, once none of their bullets can still score. */
export async function standing(tab) {
  const answer = await tab.waitForFunction(() => {
    const { confirmed, seat, status } = globalThis.tickwire?.connection ?? {};
    const player = status === "live" && confirmed.players.at(seat);
    if (!player || player.input.fire.down) return;
    if ([...confirmed.state.bullets].some((it) => it.seat === seat)) return;
    return { seat, id: player.id, score: confirmed.state.tanks.at(seat).score };
  });
  return answer.jsonValue();
}

/** Waits until the server has applied this input of the player's. */
export function serverHas(tab, name, value) {
  return tab.waitForFunction(([name, value]) => {
    const { confirmed, seat } = tickwire.connection, read = confirmed.players.at(seat)?.input[name];
    return typeof value === "boolean"
      ? read?.down === value
      : Math.abs(read / (confirmed.numbers === "plain" ? 1 : 65536) - value) < 0.05;
  }, [name, value]);
}

/** A key that drives the player's tank for most of a metre before it meets anything. */
export function openWay(tab) {
  return tab.evaluate(() => {
    const { world, seat } = tickwire.connection, { position, body } = world.state.tanks.at(seat);
    const tank = { shape: { type: "circle", radius: 0.35 * 65536 | 0 }, position, ignore: body };
    const ways = { d: [1, 0], a: [-1, 0], w: [0, 1], s: [0, -1] }, reach = 0.75 * 65536;
    return Object.keys(ways).find((key) =>
      !world.physics.castShape(tank, { x: ways[key][0] * reach, y: ways[key][1] * reach })
    );
  });
}

/**
 * Presses a key with the tank at rest, and tells what the first frame with a later tick shows. It
 * gives nothing if the machine was too busy for the page to keep time.
 */
export async function answerToKey(tab) {
  await serverHas(tab, "moveX", 0);
  await serverHas(tab, "moveY", 0);
  const key = await openWay(tab);
  await tab.evaluate(() => {
    const { connection } = tickwire, { seat } = connection;
    const place = () => connection.world.state.tanks.at(seat).position, { x, y } = place();
    const metresTo = (at, unit) => Math.hypot(at.x / unit - x / 65536, at.y / unit - y / 65536);
    globalThis.answer = new Promise((resolve) =>
      addEventListener("keydown", () => {
        const { world: { tick }, confirmed, network, status } = connection;
        const isSteady = status === "live" && confirmed.tick + network.leadTicks <= tick;
        requestAnimationFrame(function look() {
          const ticks = connection.world.tick - tick;
          if (ticks === 0) return requestAnimationFrame(look);
          resolve(
            isSteady && ticks <= 8 && {
              ticks,
              fraction: connection.fraction,
              predictedMetres: metresTo(place(), 65536),
              drawnMetres: metresTo(tickwire.scene.entities.get(`tank ${seat}`), 1),
              isUnconfirmed: connection.confirmed.tick <= tick,
            },
          );
        });
      }, { once: true })
    );
  });
  await tab.keyboard.down(key);
  const answer = await tab.evaluate(() => globalThis.answer);
  await tab.keyboard.up(key);
  await tab.waitForFunction(
    (tick) => tickwire.connection.confirmed.tick > tick,
    await tab.evaluate(() => tickwire.connection.world.tick + 2),
  );
  return answer;
}

/** The arena's bot on UDP, except that where it would fire it stands still. */
export function sendTarget(server, room) {
  const bot = connect(arena, { server: server.url, room, name: "Target", transport: openUdp });
  const setInput = (it) => bot.setInput(it.fire ? { moveX: 0, moveY: 0 } : it);
  let think;
  const timer = setInterval(() => {
    if (bot.status !== "live") return;
    think ??= arena.schema.bot({ seat: bot.seat, random: new Random(1), setInput });
    think(bot.world);
  }, 16);
  return {
    [Symbol.dispose]() {
      clearInterval(timer);
      bot.leave();
    },
  };
}

/** Holds the mouse down on the other tank until the server gives the player a kill. */
export async function shootDown(tab) {
  await tab.mouse.move(400, 200);
  await tab.mouse.down();
  await until("a kill", async () => {
    const { x, y, score } = await tab.evaluate(() => {
      const { stage, entities, seat } = tickwire.scene, corner = stage.toWorld({ x: 0, y: 0 });
      const it = [...entities.values()].find(({ data }) =>
        data.kind === "tank" && data.seat !== seat
      );
      const { score } = tickwire.connection.confirmed.state.tanks.at(seat);
      return { x: (it.x - corner.x) / stage.pixel, y: (corner.y - it.y) / stage.pixel, score };
    });
    await tab.mouse.move(x, y);
    return score > 0;
  }, 120_000);
  await tab.mouse.up();
}

/** For tabs that share the processor: they draw 20 frames a second. */
export function drawLess() {
  globalThis.requestAnimationFrame = (frame) => setTimeout(() => frame(performance.now()), 50);
}

/** A tab's room, match and seat, once it is live. */
export async function placeOf(tab) {
  await live(tab);
  return await tab.evaluate(() => {
    const { room, match, seat } = tickwire.connection;
    return { room, match, seat };
  });
}

/** Types a name, as a person would. */
export async function rename(tab, name) {
  await tab.getByLabel("Your name").fill(name);
  await tab.keyboard.press("Enter");
}
