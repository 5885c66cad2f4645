// A small game in a folder of its own, for tests that edit it under a server.
import { pathToFileURL } from "node:url";
import { openUdp } from "../../host.ts";
import { connect } from "../../mod.ts";
import { scratchFolder } from "../support/scratch.ts";

export const GAME = `import { defineGame, field, input, table } from "tickwire";
import { worth } from "./tuning.ts";

export default defineGame({
  name: "purse",
  version: 1,
  maxPlayers: 4,
  input: { tap: input.button() },
  data: { goal: 100 },
  state: { purses: table(4, { coins: field.int, gift: field.text(8) }), clock: field.int },
  setup({ state }) {
    state.clock = 0;
  },
  step({ state }, { changes, commands }) {
    state.clock += worth;
    for (const { kind, seat, data } of changes) {
      if (kind === "joined") state.purses.spawn(seat).gift = data;
    }
    for (const { seat } of commands) state.purses.at(seat).coins += worth;
  },
});
`;

export class Project implements Disposable {
  readonly #scratch = scratchFolder();
  readonly path = `${this.#scratch.path}/my game é`;
  #copies = 0;

  constructor() {
    Deno.mkdirSync(this.path);
    this.write("game.ts", GAME);
    this.write("tuning.ts", "export const worth = 1;");
  }

  /** Saves as many editors do: into another file, which then takes the place of this one. */
  write(name: string, text: string): void {
    Deno.writeTextFileSync(`${this.path}/.saving`, text);
    Deno.renameSync(`${this.path}/.saving`, `${this.path}/${name}`);
  }

  edit(name: string, before: string, after: string): void {
    const text = Deno.readTextFileSync(`${this.path}/${name}`);
    if (!text.includes(before)) throw new Error(`${name} has no ${before}.`);
    this.write(name, text.replace(before, after));
  }

  /** The game as its files are now. */
  async load() {
    const copy = `${this.#scratch.path}/copy-${++this.#copies}`;
    Deno.mkdirSync(copy);
    for (const name of ["game.ts", "tuning.ts"]) {
      Deno.copyFileSync(`${this.path}/${name}`, `${copy}/${name}`);
    }
    return (await import(pathToFileURL(`${copy}/game.ts`).href)).default;
  }

  /** A client with the game as its files are now. Give it a `tab` to keep a seat, as a page does. */
  async connect(server, { tab = {}, ...options } = {}) {
    const resume = { load: () => tab.token, save: (token) => tab.token = token };
    const client = connect(await this.load(), {
      server: server.url,
      transport: openUdp,
      resume,
      ...options,
    });
    return Object.assign(client, { [Symbol.dispose]: () => client.disconnect() });
  }

  [Symbol.dispose](): void {
    this.#scratch[Symbol.dispose]();
  }
}
