/**
 * Tickwire: deterministic multiplayer for fast action games. This module has the engine and the
 * client, and loads in a browser.
 *
 * @module
 */
export { type Declarations, type Declared, defineGame } from "./engine/game/define_game.ts";
export type {
  Behaviour,
  BotControls,
  Game,
  Player,
  RematchOptions,
  RoomControls,
  Schema,
  World,
} from "./engine/game/contract.ts";
export type { Part, State, StateSpecs } from "./engine/game/contract.ts";
export type { Command, CommandSpecs } from "./engine/game/commands.ts";
export { type FixedData, type Whole, whole } from "./engine/game/data.ts";
export type { EventSpecs, GameEvent } from "./engine/game/events.ts";
export type { Audience, Hide, ViewOptions } from "./engine/views/spec.ts";
export type { Frame, SeatChange } from "./engine/game/frame.ts";
export * as input from "./engine/game/input.ts";
export type { Button, InputField } from "./engine/game/input.ts";
export type { Controls, InputFields } from "./engine/game/input_schema.ts";
export type {
  CommandData,
  CommandType,
  GameCommand,
  Real,
  RoomSpec,
  Team,
} from "./engine/game/schema.ts";
export type { Settings, SettingSpec, SettingSpecs, SettingValues } from "./engine/game/settings.ts";

export * as field from "./engine/state/field.ts";
export type * from "./engine/state/field_types.ts";
export type { Grid } from "./engine/state/grid.ts";
export { NONE } from "./engine/state/none.ts";
export type { Field, Fields, FieldType, Value, Values } from "./engine/state/row.ts";
export { detach } from "./engine/state/view.ts";
export { table } from "./engine/state/table.ts";
export type { ReadonlyTable, Row, RowHandle, Table, TableSpec } from "./engine/state/table.ts";

export { type Fixed, fixed, type Ordinary } from "./engine/math/fixed.ts";
export type { Numbers, Vec2 } from "./engine/math/numbers.ts";
export * as fx from "./engine/math/fx.ts";
export * as math from "./engine/math/math.ts";
export { Random } from "./engine/math/random.ts";
export * as vec from "./engine/math/vec.ts";
export * as vec2 from "./engine/math/vec2.ts";
export { type Vector, vector } from "./engine/math/vector.ts";

export type { ClientNotices, ClientStatus, Closed, EventNotice } from "./net/client/notices.ts";
export { connect } from "./net/connect/connect.ts";
export type {
  Connection,
  ConnectionProblem,
  ConnectOptions,
  ResumeStore,
} from "./net/connect/connection.ts";
export type { OpenTransport, Transport, TransportListener } from "./net/connect/transport.ts";
export type { Addresses, MatchOutcome, RefusalCode } from "./net/protocol/join.ts";
export type { LinkConditions, Network, ProfileName } from "./net/simulator/profiles.ts";
export type { CloseReason } from "./net/protocol/close.ts";
export type { Difference } from "./engine/state/diff.ts";
export type { ClientOptions } from "./net/client/options.ts";
export { type Chat, openChat } from "./net/client/chat.ts";
export type { ChatLine } from "./net/protocol/chat.ts";
export type { Person, Presence } from "./net/client/presence.ts";
export type { PlayerOptions, SeatedPlayer } from "./net/client/seated_player.ts";
export type { Seated, Shown } from "./net/client/seated.ts";
export type { ClientTotals, Download, NetworkStats } from "./net/client/stats.ts";
export { type ClipOptions, KillCam, type KillCamOptions } from "./net/client/kill_cam.ts";
export type { BudgetReport } from "./net/client/budget.ts";
export {
  type Owned,
  predictOnly,
  type PredictOnlyOptions,
} from "./net/client/partial/predict_only.ts";
export type { Predicted } from "./net/client/predicting.ts";
export {
  type BlendOptions,
  type Entity,
  type EntityLister,
  type EntitySource,
  View,
} from "./net/client/view.ts";
export { OfflineMatch, type OfflineOptions } from "./net/simulator/offline.ts";
export type { LocalPlayer, LocalPlayerOptions } from "./engine/game/local_play.ts";

export type { RecordedBuild } from "./net/record/build.ts";
export { ReplayError } from "./net/record/error.ts";
export type { RecordedFrame, RecordedInput, RecordedPlayer } from "./net/record/frames.ts";
export type { Gap } from "./net/record/recording.ts";
export { type Playback, Replay } from "./net/record/replay.ts";
export type { GameIdentity } from "./engine/game/rules.ts";

export {
  type LagCompensation,
  lagCompensation,
  type LagCompensationOptions,
  type SeenBodies,
} from "./engine/rewind/lag_compensation.ts";
export { TileMap } from "./engine/map/tile_map.ts";
export type { MapLayer, MapObject, MapSelection, MapTile, MapTypes } from "./engine/map/types.ts";

export type * from "./engine/physics/definitions.ts";
export type * from "./engine/physics/joint_definitions.ts";
export {
  moveCharacter,
  type Movement,
  type MoveOptions,
} from "./engine/physics/character/move_character.ts";
export {
  type AnyPhysics,
  type Bodies,
  type Contact,
  type ContactEvent,
  createPhysics,
  type Events,
  type Hit,
  type JointDescription,
  type Joints,
  type Nearest,
  type Physics,
  type PhysicsSnapshot,
  type QueryFilter,
  type ShapeDescription,
  type ShapeQuery,
  type Shapes,
  type StandalonePhysics,
} from "./engine/physics/physics.ts";
