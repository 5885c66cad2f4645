import type { Frame } from "../../mod.ts";
import { CATEGORY, type Football, type Footballer, type FootballWorld } from "./schema.ts";
import { FORWARD, type Team, TEAM_SIZE } from "./schema.ts";

/** Who plays for a team, by seat. */
export function squad({ state }: FootballWorld, team: Team): Footballer[] {
  return [...state.footballers].filter((it) => it.team === team);
}

/** Puts newcomers in the smaller team, takes leavers off, and notes who asks for which team. */
export function admit(world: FootballWorld, { changes, commands }: Frame<Football>): void {
  const { data: { footballer: { radius } }, physics: { bodies }, state: { footballers } } = world;
  for (const { kind, seat } of changes) {
    if (kind === "joined") {
      const team = squad(world, "red").length > squad(world, "blue").length ? "blue" : "red";
      const me = footballers.spawn(seat)!;
      me.team = me.wish = team;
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
  for (const { seat, type, data, text } of commands) {
    const me = footballers.at(seat);
    if (me && type === "team") me.wish = data.wish;
    if (me && text === "team red") me.wish = "red";
    if (me && text === "team blue") me.wish = "blue";
  }
}

/** Moves each footballer to the team asked for, if that has room or someone in it wants to trade. */
export function grantWishes(world: FootballWorld): void {
  for (const me of world.state.footballers) {
    if (me.wish === me.team) continue;
    const others = squad(world, me.wish), partner = others.find(wantsOut);
    if (!partner && others.length === TEAM_SIZE) continue;
    me.team = me.wish;
    if (partner) partner.team = partner.wish;
    for (const each of world.state.footballers) place(world, each);
  }
}

/** Whether it has asked for the other team. */
export const wantsOut = ({ team, wish }: Footballer): boolean => wish !== team;

/** Stands a footballer on a spot in its own half: the front one, unless a lower seat has that. */
export function place(world: FootballWorld, me: Footballer): void {
  const { data, physics: { bodies } } = world;
  const spot = data.kickoff.spots[squad(world, me.team).indexOf(me)];
  bodies.setPosition(me.body, { x: -FORWARD[me.team] * spot, y: data.footballer.radius });
  bodies.setVelocity(me.body, { x: 0, y: 0 });
  me.placings++;
}
