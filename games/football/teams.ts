import type { Frame } from "../../mod.ts";
import { CATEGORY, type Football, type Footballer, type FootballWorld } from "./schema.ts";
import { FORWARD, type Team, TEAM_SIZE, TEAMS } from "./schema.ts";

export const squad = ({ state }: FootballWorld, team: Team) =>
  [...state.footballers].filter((it) => it.team === team);

/** Brings newcomers on, takes leavers off, and notes who asks for which team. */
export function admit(world: FootballWorld, { changes, commands }: Frame<Football>): void {
  const { physics: { bodies }, players, state: { footballers } } = world;
  const { radius } = world.data.footballer;
  for (const { kind, seat } of changes) {
    if (kind === "joined") {
      const me = footballers.spawn(seat)!;
      me.team = me.wish = players.at(seat)!.team;
      me.body = bodies.create({
        lockRotation: true,
        user: me.handle,
        shapes: [{ type: "circle", radius, friction: 0, category: CATEGORY.footballer }],
      });
      place(world, me);
    } else if (kind === "left") {
      bodies.destroy(footballers.at(seat)!.body);
      footballers.remove(footballers.at(seat)!);
    }
  }
  changeEnds(world);
  for (const { seat, type, data, text } of commands) {
    const wish = type ? data.wish : TEAMS.find((it) => text === `team ${it}`);
    if (wish && players.at(seat)?.teamFixed === false) footballers.at(seat)!.wish = wish;
  }
}

/** A wish is granted if that team has room, or someone in it wants to trade. */
export function grantWishes(world: FootballWorld): void {
  for (const me of world.state.footballers) {
    if (!wantsOut(me)) continue;
    const others = squad(world, me.wish), partner = others.find(wantsOut);
    if (!partner && others.length >= TEAM_SIZE) continue;
    for (const it of partner ? [me, partner] : [me]) world.room.setTeam(it.index, it.wish);
    changeEnds(world);
  }
}

export const wantsOut = ({ team, wish }: Footballer) => wish !== team;

/** Stands a footballer in its own half: in front, unless a lower seat is there. */
export function place(world: FootballWorld, me: Footballer): void {
  const { data, physics: { bodies } } = world;
  const spot = data.kickoff.spots[squad(world, me.team).indexOf(me)];
  bodies.setPosition(me.body, { x: -FORWARD[me.team] * spot, y: data.footballer.radius });
  bodies.setVelocity(me.body, { x: 0, y: 0 });
  me.placings++;
}

/** Follows the room's teams. */
function changeEnds(world: FootballWorld): void {
  for (const { seat, team } of world.players) {
    const me = world.state.footballers.at(seat)!;
    if (me.team === team) continue;
    me.team = me.wish = team;
    for (const each of world.state.footballers) place(world, each);
  }
}
