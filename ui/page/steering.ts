import type { Schema } from "../../engine/game/contract.ts";
import type { PlayerOptions, SeatedPlayer } from "../../net/client/seated_player.ts";
import type { Connection } from "../../net/connect/connection.ts";
import { charactersOf, MAX_SHOWN_NAME_LENGTH } from "../../net/protocol/names.ts";
import { type Hands, InputSampler } from "../parts/input_sampler.ts";
import { bindingsOf } from "./check_options.ts";
import type { Scene } from "./page.ts";
import { shownName } from "./people.ts";
import type { AnyOptions } from "./picture.ts";
import type { Visitor } from "./visitor.ts";

const AT_REST = { x: 0, y: 0 };

/** One of the players at this screen. */
export interface Steerer {
  readonly player: SeatedPlayer;
  /** Their place in the option `localPlayers`. */
  readonly index: number;
  hands?: Hands;
}

/** Joins each pair of hands at this screen to its player, and seats those who ask to join. */
export class Steering {
  readonly sampler: InputSampler<string>;
  steerers: readonly Steerer[] = [];
  readonly #options: AnyOptions;
  readonly #visitor: () => Visitor;
  readonly #scene: () => Scene<Schema, unknown> | undefined;
  /** The connection's players when they were last matched with hands. */
  #matched: Connection["players"] | undefined;
  #isAdding = false;

  /** `scene` gives nothing while the match is not what is shown. */
  constructor(
    surface: HTMLElement,
    options: AnyOptions,
    page: { visitor(): Visitor; scene(): Scene<Schema, unknown> | undefined },
  ) {
    this.#options = options;
    this.#visitor = page.visitor;
    this.#scene = page.scene;
    this.sampler = new InputSampler(surface, bindingsOf(options), (hands, index) => {
      const steerer = this.steerers.find((it) => it.index === index);
      if (steerer) this.#steer(steerer, steerer.hands = hands);
    });
    this.sampler.onJoin = (index) => this.add(index);
  }

  /** Whether one more could be asked for. */
  get canAdd(): boolean {
    const { status, seat, outcome } = this.#visitor().connection;
    return this.sampler.canAdd && status === "live" && seat !== undefined && !outcome &&
      this.#scene() !== undefined;
  }

  /** The players after the first, who go wherever the first goes to play. */
  get companions(): PlayerOptions[] {
    return this.steerers.slice(1).map((it) => ({ name: this.#nameOf(it) }));
  }

  update(): void {
    const { players } = this.#visitor().connection;
    if (players !== this.#matched) this.#match(players);
    this.sampler.poll();
  }

  /** Asks for a seat for one more: by default the first who is not playing. */
  async add(index: number = this.#firstFree()): Promise<void> {
    if (!this.canAdd || this.#isAdding) return;
    const visitor = this.#visitor(), { connection } = visitor;
    this.#isAdding = true;
    try {
      const player = await connection.addPlayer({ name: this.#newName() });
      if (connection !== visitor.connection || this.steerers.some((it) => it.player === player)) {
        return;
      }
      if (this.sampler.add(index) === index) this.steerers = [...this.steerers, { player, index }];
    } catch (error) {
      console.warn(error);
      if (!connection.closed) visitor.news = "noSeat";
    } finally {
      this.#isAdding = false;
    }
  }

  /** Renames one of {@linkcode steerers}. The first goes by the visitor's name. */
  rename(place: number, name: string): void {
    if (place === 0) this.#visitor().rename(name);
    else this.steerers[place]?.player.setName(name);
  }

  /** Lets go of every control, before the visitor looks away. */
  rest(): void {
    const names = Object.keys(this.#options.buttons ?? {});
    const buttons = Object.fromEntries(names.map((name) => [name, false]));
    for (const steerer of this.steerers) {
      const device = steerer.hands?.device ?? "keyboard";
      this.#steer(steerer, { move: AT_REST, aim: AT_REST, pointer: undefined, buttons, device });
    }
  }

  #steer({ player }: Steerer, hands: Hands): void {
    const scene = this.#scene(), { seat } = player;
    if (!scene?.seats.includes(seat)) return;
    player.setInput(this.#options.input!(hands, seat === scene.seat ? scene : { ...scene, seat }));
  }

  /** After a reload or a move the players are new, and take the hands in order. */
  #match(players: Connection["players"]): void {
    const { sampler } = this, staying = this.steerers.filter((it) => players.includes(it.player));
    const ordered = [...new Set([...this.steerers.map(({ index }) => index), ...sampler.players])];
    const spare = ordered.filter((index) => !staying.some((it) => it.index === index));
    const [first] = staying, hasFirstLeft = first !== undefined && first !== this.steerers[0];
    this.#matched = players;
    this.steerers = players.flatMap((player) => {
      const known = staying.find((it) => it.player === player);
      const index = known?.index ?? spare.shift() ?? sampler.add();
      return known ?? (index === undefined ? [] : { player, index });
    });
    for (const index of spare) sampler.remove(index);
    if (hasFirstLeft) this.rename(0, this.#nameOf(first));
  }

  #firstFree(): number {
    let index = 0;
    while (this.sampler.players.includes(index)) index++;
    return index;
  }

  #nameOf({ player }: Steerer): string {
    const { presence, world } = this.#visitor().connection;
    return shownName(player.seat, presence, world) || this.#visitor().visit.name;
  }

  /** The visitor's, with the lowest number that tells it from the others' at this screen. */
  #newName(): string {
    const name = this.#visitor().visit.name.replace(/ \(\d\)$/, "");
    const start = charactersOf(name).slice(0, MAX_SHOWN_NAME_LENGTH - 4).join("");
    const taken = this.steerers.map((it) => this.#nameOf(it));
    return [name, ...[2, 3, 4].map((n) => `${start} (${n})`)].find((it) => !taken.includes(it))!;
  }
}
