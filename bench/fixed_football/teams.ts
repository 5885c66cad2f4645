import type { Frame } from "../../mod.ts";
import { addFootballer, place } from "./footballers.ts";
import { type Footballer, type FootballWorld, type Team, TEAM_SIZE } from "./schema.ts";

/** How many play for a team. */
export function teamSize(world: FootballWorld, team: Team): number {
  let size = 0;
  for (const footballer of world.state.footballers) if (footballer.team === team) size++;
  return size;
}

/** Brings newcomers on, takes leavers off, and notes who asks for which team. */
export function admit(world: FootballWorld, { changes, commands }: Frame): void {
  const { footballers } = world.state;
  for (const { kind, seat } of changes) {
    if (kind === "joined") {
      addFootballer(world, seat, world.players.at(seat)!.team);
    } else if (kind === "left") {
      world.physics.bodies.destroy(footballers.at(seat)!.body);
      footballers.remove(footballers.at(seat)!);
      if (world.state.lastTouch === seat) world.state.lastTouch = -1;
    }
  }
  changeEnds(world);
  for (const { seat, text } of commands) {
    const footballer = footballers.at(seat);
    if (!footballer || world.players.at(seat)!.teamFixed) continue;
    if (text === "team red") footballer.wish = "red";
    if (text === "team blue") footballer.wish = "blue";
  }
}

/** Moves each footballer to the team asked for, if that has room or someone in it wants to trade. */
export function grantWishes(world: FootballWorld): void {
  for (const footballer of world.state.footballers) {
    if (footballer.wish === footballer.team) continue;
    const partner = wantsOut(world, footballer.wish);
    if (!partner && teamSize(world, footballer.wish) >= TEAM_SIZE) continue;
    world.room.setTeam(footballer.index, footballer.wish);
    if (partner) world.room.setTeam(partner.index, partner.wish);
    changeEnds(world);
  }
}

/** Follows the room's teams. */
function changeEnds(world: FootballWorld): void {
  for (const { seat, team } of world.players) {
    const footballer = world.state.footballers.at(seat)!;
    if (footballer.team === team) continue;
    footballer.team = footballer.wish = team;
    for (const each of world.state.footballers) place(world, each);
  }
}

/** Someone in `team` who has asked for the other. */
export function wantsOut(world: FootballWorld, team: Team): Footballer | undefined {
  for (const footballer of world.state.footballers) {
    if (footballer.team === team && footballer.wish !== team) return footballer;
  }
}
