// The input sampler by itself in real Chromium, beside each kind of control.
import { assertEquals } from "@std/assert";
import { bundleExports } from "../../bench/support/bundles.ts";
import { Bundler } from "../../ui/host/bundle.ts";
import { launchChromium } from "../support/chromium.ts";
import { testWith } from "../support/programs.ts";

const PAGE = `<!doctype html><div class="tw">
<label>Tick <input id="checkbox" type="checkbox"></label>
<input id="slider" type="range">
<select id="select"><option>1<option>2<option>3</select>
<button id="button" onclick="this.value += 'x'">Press</button>
<input id="text" type="text"><input id="number" type="number" value="1">
<button id="unfocused" onmousedown="return false">Invite</button>
</div><main style="position: relative; height: 100px"></main>
<script type="module">
import { InputSampler } from "/parts.js";
const hands = globalThis.hands = [];
const sampler = globalThis.sampler = new InputSampler(document.querySelector("main"), {
  buttons: { kick: { keys: ["Space"], gamepad: [0] } },
  localPlayers: [{}, { buttons: { kick: ["KeyL"] } }, {}],
}, ({ move, buttons }, player) => hands[player] = [move.x, buttons.kick]);
sampler.onJoin = (player) => sampler.add(player);
</script>`;

testWith("chromium", "the input sampler in a browser", async (t, path) => {
  using bundler = new Bundler();
  const script = await bundleExports(bundler, ["InputSampler"]);
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    const [body, type] = url.endsWith(".js") ? [script, "javascript"] : [PAGE, "html"];
    return new Response(body, { headers: { "content-type": `text/${type}` } });
  });
  await using browser = await launchChromium(path);
  const tab = await browser.open(`http://127.0.0.1:${server.addr.port}`), { keyboard } = tab;

  const values = () => tab.$$eval(".tw [id]", (all) => all.map((it) => it.checked || it.value));
  const unfocused = () => tab.waitForFunction(() => document.activeElement === document.body);
  /** Each player's hands while these keys are held. */
  async function holding(...keys) {
    for (const key of keys) await keyboard.down(key);
    const hands = await tab.evaluate(() => (sampler.poll(), globalThis.hands));
    for (const key of keys) await keyboard.up(key);
    return hands;
  }

  const USES = {
    "a checkbox": () => tab.click("#checkbox"),
    "its label": () => tab.click("label", { position: { x: 5, y: 5 } }),
    "a slider": () => tab.click("#slider"),
    "a button": () => tab.click("#button"),
    "a select": () => tab.click("#select").then(() => keyboard.press("2")).then(enter),
    "a text box and Enter": () => tab.fill("#text", "Ann").then(enter).then(unfocused),
    "a text box and Escape": () => tab.press("#text", "Escape").then(unfocused),
    "a text box and a button": () => tab.fill("#text", "Bo").then(() => tab.click("#unfocused")),
    "a number's arrows": async () => {
      const { width } = await tab.locator("#number").boundingBox();
      await tab.click("#number", { position: { x: width - 10, y: 4 } });
    },
  };
  const enter = () => keyboard.press("Enter");
  for (const [name, use] of Object.entries(USES)) {
    await t.step(`the keys steer after ${name}, and leave the controls alone`, async () => {
      for (const [key, hands] of [["Space", [0, true]], ["ArrowRight", [1, false]]]) {
        await use();
        const before = await values();
        assertEquals([await holding(key), await values()], [[hands], before]);
      }
    });
  }

  await t.step("typing steers nobody, and brings nobody in", async () => {
    await tab.fill("#text", "");
    assertEquals(await holding("d", "Space", "l", "ArrowRight"), [[0, false]]);
    assertEquals(await tab.inputValue("#text"), "d l");
  });

  await t.step("the keyboard alone works each control, until it steers", async () => {
    await tab.reload();
    for (const key of ["Space", "ArrowRight", "ArrowDown", "Space"]) {
      await keyboard.press("Tab");
      assertEquals(await holding(key), [[0, false]]);
    }
    assertEquals((await values()).slice(0, 4), [true, "51", "2", "x"]);
    assertEquals(await holding("d", "Space"), [[1, true]]);
    assertEquals((await values())[3], "x");
  });

  await t.step("a second player joins by their key and a third by Start, each alone", async () => {
    await keyboard.press("l");
    assertEquals(await holding("a", "ArrowRight", "l"), [[-1, false], [1, true]]);
    for (const [down, axes] of [[9, [0, 0]], [0, [1, 0]]]) {
      await tab.evaluate(([down, axes]) => {
        const buttons = Array.from({ length: 16 }, (_, i) => ({
          value: +(i === down),
          pressed: i === down,
        }));
        navigator.getGamepads = () => [{ index: 0, id: "pad", mapping: "standard", axes, buttons }];
        sampler.poll();
      }, [down, axes]);
    }
    assertEquals(await holding("Space"), [[0, true], [0, false], [1, true]]);
    assertEquals(tab.problems, []);
  });
});
