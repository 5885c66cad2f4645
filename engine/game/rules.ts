import { checkMembers } from "../members.ts";
import type { Numbers } from "../math/numbers.ts";
import { type Random, RANDOM_WORDS, randomFor } from "../math/random.ts";
import { mix } from "../state/block.ts";
import * as field from "../state/field.ts";
import { Layout, type Region, type TableRegions } from "../state/layout.ts";
import { type Fields, RowType } from "../state/row.ts";
import { isTable, StateLayout } from "../state/state_layout.ts";
import type { TableLayout } from "../state/table.ts";
import { simulationVersion } from "../version.ts";
import { layOutSecret } from "../views/secret.ts";
import type { ViewOptions } from "../views/spec.ts";
import type { Bot, Game, RematchOptions } from "./contract.ts";
import { loadData } from "./data.ts";
import {
  commandsOf,
  type Definition,
  isStrict,
  numbersOf,
  rematchOf,
  roomOf,
  viewsOf,
} from "./definition.ts";
import { DOOR_FIELDS, requestSpecs, standingFields } from "./door.ts";
import { eventTypes } from "./events.ts";
import { fidget } from "./fidget.ts";
import { FrameData } from "./frame.ts";
import { InputSchema } from "./input_schema.ts";
import { DEFAULT_TICK_RATE } from "./match_config.ts";
import { type GamePart, plansOf } from "./part_plan.ts";
import type { RoomSpec } from "./schema.ts";
import { layOutPlayers, type PlayerFields } from "./seating.ts";
import { resolveSettings } from "./settings.ts";

/** All that two parties must share to compute the same worlds. */
export interface GameIdentity {
  /** The game's name. */
  readonly name: string;
  /** The version of its rules. */
  readonly version: number;
  /** The version of the engine, as far as this game uses it. */
  readonly simulation: number;
  /** A hash of the declarations and the read-only data. */
  readonly checksum: number;
}

const headerFields = {
  tick: field.int,
  seed: field.int,
  tickRate: field.int,
  phase: field.oneOf("lobby", "playing", "finished"),
};

/** The block's header. */
export type HeaderFields = typeof headerFields;

/** A part of a game's worlds, with its place in their blocks. */
export interface PlacedPart extends Omit<GamePart, "layOut"> {
  readonly attach: ReturnType<GamePart["layOut"]>;
}

/** A game, checked and laid out: all that the rest of Tickwire knows of it. */
export class Rules implements Game {
  readonly name: string;
  readonly version: number;
  readonly maxPlayers: number;
  readonly schema: Definition;
  readonly numbers: Numbers;
  /** The rate of a match that is given no other. */
  readonly tickRate: number;
  /** Whether an unknown option, given along with this game, is an error and not a warning. */
  readonly isStrict: boolean;
  /** What it declares as `room`, and the place of the door that this gives its worlds. */
  readonly door: RecordLayout<typeof DOOR_FIELDS> & { readonly spec: RoomSpec } | undefined;
  /** Set if its people can stay for another match. */
  readonly rematch: Required<RematchOptions> | undefined;
  /** What it declares as `views`, and the place of the secret that this gives its worlds. */
  readonly views: { readonly spec: ViewOptions; readonly secret: Region } | undefined;
  readonly identity: GameIdentity;
  readonly input: InputSchema;
  /** The game's bot, or for a game without one, a player who fidgets. */
  readonly bot: Bot;
  readonly data: unknown;
  readonly events: ReadonlyMap<string, RowType>;
  readonly layout: Layout = new Layout();
  readonly header: RecordLayout<HeaderFields>;
  readonly settings: Region;
  readonly random: Region;
  readonly players: TableLayout<PlayerFields>;
  readonly state: StateLayout;
  readonly tables: ReadonlyMap<string, TableLayout>;
  readonly parts: readonly PlacedPart[];
  /** The tables that its parts keep, such as a crowd's agents. */
  readonly partTables: readonly TableRegions[];
  /** What its parts do before each `step`. In most games that is nothing. */
  readonly beforeStep: readonly NonNullable<GamePart["beforeStep"]>[];

  constructor(definition: Definition, parts: readonly GamePart[]) {
    const { name, version, maxPlayers, settings = {} } = definition;
    const layout = this.layout;
    this.name = name;
    this.version = version;
    this.maxPlayers = maxPlayers;
    this.schema = definition;
    const numbers = this.numbers = numbersOf(definition);
    this.tickRate = definition.tickRate ?? DEFAULT_TICK_RATE;
    this.isStrict = isStrict(definition);
    const room = roomOf(definition);
    const commands = { ...commandsOf(definition), ...room && requestSpecs(room) };
    const lag = plansOf(definition).find((plan) => plan.lag)?.lag;
    this.input = new InputSchema(definition.input, maxPlayers, numbers, commands, lag);
    this.rematch = rematchOf(definition);
    this.bot = definition.bot ?? ((controls) => fidget(this.input, controls));
    this.data = loadData(definition.data, numbers);
    this.events = eventTypes(definition.events ?? {}, numbers);
    resolveSettings(settings);

    this.header = layOutRecord(layout, "world", headerFields);
    this.settings = layout.record("settings", Object.keys(settings));
    this.random = layout.record("random", Array.from({ length: RANDOM_WORDS }, (_, i) => `${i}`));
    this.players = layOutPlayers(layout, maxPlayers, { ...definition.input, ...lag?.fields }, {
      numbers,
      extra: room && standingFields(room),
    });
    this.door = room && { ...layOutRecord(layout, "room", DOOR_FIELDS), spec: room };
    const views = viewsOf(definition);
    this.views = views && { spec: views, secret: layOutSecret(layout) };
    this.state = new StateLayout(layout, definition.state ?? {}, numbers, !!views);
    this.tables = this.state.tables;
    const tableCount = layout.tables.length;
    this.parts = parts.map((part) => ({ ...part, attach: part.layOut(layout) }));
    this.partTables = layout.tables.slice(tableCount);
    this.beforeStep = parts.flatMap((part) => part.beforeStep ?? []);

    const checksum = checksumOf(this, parts);
    this.identity = { name, version, simulation: simulationVersion(parts), checksum };
  }

  /** Objects to an unknown member of the options that come with this game. */
  checkOptions<O extends object>(
    options: O,
    of: string,
    names: readonly (keyof O & string)[],
  ): void {
    checkMembers(options, { of: `the options of ${of}`, names }, this.isStrict);
  }

  /** A generator in this game's numbers, apart from any world's. */
  createRandom(seed: number): Random {
    return new (randomFor(this.numbers))(seed);
  }

  /** An empty frame of this game's size. */
  createFrame(): FrameData {
    return new FrameData(this.input);
  }
}

/** The rules behind a game that came through the public API. */
export function rulesOf(game: Game): Rules {
  if (game instanceof Rules) return game;
  throw new TypeError("That is not a game. Make it with defineGame, from this copy of Tickwire.");
}

/** Why `theirs` cannot play with `ours`, as a phrase that describes theirs; or `undefined`. */
export function identityMismatch(ours: GameIdentity, theirs: GameIdentity): string | undefined {
  if (theirs.name !== ours.name) {
    return `the game ${JSON.stringify(theirs.name)}, not ${JSON.stringify(ours.name)}`;
  }
  if (theirs.version !== ours.version) {
    return `version ${theirs.version} of ${ours.name}, not ${ours.version}`;
  }
  if (theirs.simulation !== ours.simulation) {
    return `simulation version ${theirs.simulation}, not ${ours.simulation}`;
  }
  if (theirs.checksum !== ours.checksum) return `other data or declarations for ${ours.name}`;
}

interface RecordLayout<F extends Fields = Fields> {
  readonly type: RowType<F>;
  readonly base: number;
}

function layOutRecord<F extends Fields>(
  layout: Layout,
  name: string,
  fields: F,
): RecordLayout<F> {
  const type = new RowType(name, fields);
  return { type, base: layout.record(name, type.wordNames).base };
}

/** A hash of all that a definition declares, which is all but its functions. */
function checksumOf(rules: Rules, parts: readonly GamePart[]): number {
  const { schema, layout, data, numbers } = rules, commands = rules.input.commands.declared;
  const { input, state = {}, settings, minPlayers } = schema;
  const [firstPart, ...otherParts] = parts.map(({ options }) => options);
  const fields = Object.values(state).flatMap((s) => isTable(s) ? Object.values(s.fields) : s);
  const declared = JSON.stringify([
    layout.regions.map(({ name, capacity, fields }) => [name, capacity, fields]),
    Object.values(input).map(({ kind, min, max, meaning }) => [kind, min, max, meaning]),
    // Release 1 did not tell an int from a fixed, and its games keep their checksums.
    fields.map(({ meaning, type }) => meaning ?? (numbers === "plain" ? type : undefined)),
    // Stored matches have their checksums in this order.
    [settings, minPlayers, firstPart, data, ...otherParts],
    // What came later is left out where it is not used, so that older games keep their identity.
    ...numbers === "plain" ? [numbers] : [],
    ...commands ? [commands] : [],
    ...rules.door ? [[rules.door.spec.teamSize, !!rules.door.spec.standIn]] : [],
  ]);
  let checksum = 0;
  for (let i = 0; i < declared.length; i++) checksum = mix(checksum, declared.charCodeAt(i));
  return checksum >>> 0;
}
