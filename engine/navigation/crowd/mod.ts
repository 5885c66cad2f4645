export type { Agent, AgentDefinition, AgentId } from "./agent.ts";
export type { Crowd } from "./crowd.ts";
export type { CrowdOptions } from "./part.ts";
