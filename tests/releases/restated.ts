// Declarations that a release listed in other words than today's. Text cannot show that they still
// serve, so the type check does: each is used here with its released type, under a comment that is
// the start of the listed fact.
import type * as web from "../../browser.ts";
import type { MatchResult } from "../../host.ts";
import type * as tw from "../../mod.ts";
import type * as testing from "../../testing.ts";

/** Compiles only if an `Actual` can be used where a `Wanted` is. */
type Serves<Actual extends Wanted, Wanted> = Actual;
type Same<A extends B, B extends C, C = A> = A;

type I = { fire: ReturnType<typeof tw.input.button> };
type S = { at: typeof tw.field.vector; units: tw.TableSpec<{ hp: typeof tw.field.fixed }> };
type E = { hit: { power: typeof tw.field.fixed } };
type O = { rounds: { min: 1; max: 9; default: 3 } };
type D = { speed: number; names: string[] };
type L = { walls: number };
type T = tw.Declared<I, S, E, O, D, L>;
type Data = { readonly speed: tw.Fixed; readonly names: readonly string[] };
type Hp = { hp: number };

declare const define: typeof tw.defineGame, open: typeof web.openPage;
declare const world: tw.World<T>, Viewer: typeof tw.View, Sampler: typeof web.InputSampler;

export type Games = [
  // tickwire: function defineGame<
  Serves<
    typeof define<I, S, E, O, D, L>,
    (definition: tw.Declarations<I, S, E, O, D, L> & tw.Behaviour<T>) => tw.Game<T>
  >,
  // tickwire: type Declared<
  Same<T, { input: I; state: S; events: E; settings: O; data: D; level(match: unknown): L }>,
  // tickwire: interface Declarations<
  // tickwire, Declarations: readonly level?:
  Same<
    tw.Declarations<I, S, E, O, D, L>["level"],
    ((match: { seed: number; settings: tw.SettingValues<O>; data: Data }) => L) | undefined
  >,
  // tickwire: type FixedData<
  Same<tw.FixedData<D>, Data>,
  // tickwire: type Part<
  Same<[tw.Part<T, "state">, tw.Part<T, "events">, tw.Part<T, "settings">], [S, E, O]>,
  // tickwire, Behaviour: step(
  Same<tw.Behaviour<T>["step"], (world: tw.World<T>, frame: tw.Frame) => void>,
  // tickwire: interface Frame {
  // tickwire, Frame: readonly commands:
  Same<tw.Frame["commands"], readonly tw.Command[]>,
  // tickwire: type SeatChange =
  Same<
    tw.SeatChange,
    | { kind: "joined"; seat: number; id: string; name: string; data: string }
    | { kind: "lost" | "back" | "ready" | "left"; seat: number }
  >,
  // tickwire, World: emit<
  Serves<typeof world.emit<"hit">, (type: "hit", key: number) => { power: tw.Fixed }>,
  // tickwire, World: readonly data:
  Same<typeof world.data, Data>,
  // tickwire, World: ticks(
  Serves<typeof world.ticks, (seconds: number) => number>,
];

export type Fields = [
  // tickwire: interface Field<
  // tickwire: const field.fixed:
  Serves<typeof tw.field.fixed, tw.Field<tw.Fixed>>,
  // tickwire: const field.vector:
  Serves<typeof tw.field.vector, tw.Field<tw.Vector>>,
  // tickwire: type Values<
  Same<tw.Values<{ a: tw.Field<tw.Fixed>; b: tw.Field<boolean> }>, { a: tw.Fixed; b: boolean }>,
  // tickwire: type State<
  Same<tw.State<S>, { at: tw.Vector; units: tw.Table<tw.Row<{ hp: tw.Field<tw.Fixed> }>> }>,
  // tickwire: interface InputField<
  // tickwire: interface input.InputField<
  Serves<tw.input.InputField<tw.Fixed, number>, tw.InputField<tw.Fixed, number> & tw.Field>,
  // tickwire: function input.angle(
  Serves<typeof tw.input.angle, (bits?: number) => tw.InputField<tw.Fixed, number>>,
  // tickwire: function input.axis(
  Serves<typeof tw.input.axis, (bits?: number) => tw.InputField<tw.Fixed, number>>,
];

export type Physics = [
  // tickwire: function createPhysics(
  Serves<
    typeof tw.createPhysics,
    (options?: tw.PhysicsOptions & { tickRate?: number }) => tw.StandalonePhysics
  >,
  // tickwire: function moveCharacter(
  Serves<
    typeof tw.moveCharacter,
    (
      physics: tw.Physics,
      character: tw.BodyId,
      velocity: Readonly<tw.Vector>,
      options?: tw.MoveOptions,
    ) => Readonly<tw.Movement>
  >,
  // tickwire/browser: function drawPhysics(
  // tickwire/browser, DebugDrawOptions: readonly previous?:
  Serves<
    typeof web.drawPhysics,
    (to: CanvasRenderingContext2D, physics: tw.Physics, options: { previous: tw.Physics }) => void
  >,
];

export type Clients = [
  // tickwire, Connection: leave()
  Serves<tw.Connection<T>["leave"], () => void>,
  // tickwire, LocalPlayer: setReady()
  Serves<tw.LocalPlayer<T>["setReady"], () => void>,
  // tickwire, EntitySource: readonly position:
  Same<tw.EntitySource<Hp>["position"], Readonly<tw.Vector>>,
  // tickwire: class View<
  // tickwire, View: constructor(
  Serves<typeof Viewer, new (source: tw.Shown<T>, list: tw.EntityLister<T, Hp>) => tw.View<T, Hp>>,
  // tickwire, View: added:
  // tickwire, View: removed:
  Same<tw.View<T, Hp>["added" | "removed"], tw.Entity<Hp>[]>,
  // tickwire, View: readonly entities:
  Same<tw.View<T, Hp>["entities"], Map<string | number, tw.Entity<Hp>>>,
  // tickwire/host, MatchResult: readonly players:
  Same<MatchResult["players"], readonly { seat: number; id: string; name: string }[]>,
];

export type Pages = [
  // tickwire/browser: function openPage<
  // tickwire/browser: interface PageOptions<
  Serves<
    typeof open<T, Hp, "fire">,
    (game: tw.Game<T>, options?: web.PageOptions<T, Hp, "fire">) => web.Page<T, Hp>
  >,
  // tickwire/browser, PageOptions: readonly entities?:
  Serves<tw.EntityLister<T, Hp>, web.PageOptions<T, Hp>["entities"]>,
  // tickwire/browser, InputSampler: constructor(
  Serves<
    typeof Sampler<"fire">,
    new (
      surface: HTMLElement,
      bindings: web.InputBindings<"fire">,
      report: (hands: web.Hands<"fire">) => void,
    ) => web.InputSampler<"fire">
  >,
  // tickwire/browser, NetworkPanel: constructor(
  Serves<typeof web.NetworkPanel, new (to: tw.Connection, over?: tw.Network) => web.NetworkPanel>,
];

export type Simulations = [
  // tickwire/testing, SimulatedMatch: report():
  Serves<testing.SimulatedMatch["report"], () => testing.RunSummary>,
];
