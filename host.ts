/**
 * Hosting: run a Tickwire server from your own program, and sign admissions to it. The server needs
 * Deno, with `--unstable-net`. Signing runs anywhere.
 *
 * @module
 */
export { type Server, startServer } from "./net/host/server/server.ts";
export type {
  DesyncReport,
  InMatch,
  ServerHooks,
  ServerLimits,
  ServerOptions,
  ViolationReport,
} from "./net/host/server/options.ts";
export { openUdp } from "./net/host/bots/udp_transport.ts";
export type { Log, LogEntry, LogFields } from "./net/host/log.ts";
export type { MatchResult } from "./net/host/store.ts";
export { type Admission, signAdmission } from "./net/server/admission.ts";
export type { Desync, Violation, ViolationKind } from "./net/server/room_options.ts";
