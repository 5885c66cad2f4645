// Each line that ends in `sure` or `doubt` must be reported as that, and no other line at all.
import { type Fixed, fixed, fx, vec, vector, type World } from "../../../mod.ts";
import { type BotControls, field, input, math, table, vec2, whole } from "../../../mod.ts";

const schema = {
  input: { run: input.axis(), slot: input.integer(0, 3) },
  state: {
    heroes: table(2, { hp: field.fixed, armor: field.fixed, gold: field.int }),
    bag: field.array(2, field.int),
    bids: field.list(2, field.range(0, 9)),
    wounds: field.list(2, field.fixed),
    tiles: field.grid(2, 2, field.int),
    at: field.vector,
  },
  settings: { length: { min: 1, max: 99, default: 9 } },
  data: { price: 300, seconds: 2, cost: whole(40), costs: whole({ bow: 7 }) },
};
const LIMITS = { low: 50, half: 0.5, raw: 1 << 16, steps: [70, 900] };
const ITEMS = ["sword", "bow"], NOUGHT = fx.ZERO;

export function wrong(world: World<typeof schema>, bot: BotControls<typeof schema>) {
  const { data, state, settings, tick } = world, hero = state.heroes.at(0)!, { hp, armor } = hero;
  const lost = hp - armor, square = hp * hp;
  const earn = (coins: number) => hero.gold += coins; // doubt
  let total = 0, sum = fx.ZERO;
  sum = fx.add(sum, hp);
  for (const other of state.heroes) total += other.hp;
  earn(data.price);
  hero.gold = data.price; // doubt
  hero.gold -= data.price; // doubt
  state.bag[0] = data.price; // doubt
  state.bids.push(data.price); // doubt
  state.tiles.set(0, 0, hp); // doubt
  hero.hp++; // doubt
  hero.hp = hp * armor; // sure
  hero.hp = (hp * armor) as Fixed; // doubt
  hero.hp = (hp * 100 / (100 + armor)) as Fixed; // doubt
  hero.hp = (fx.ONE - 0.5) as Fixed; // doubt
  hero.hp = 0.5 as Fixed; // doubt
  hero.hp *= armor; // doubt
  bot.setInput({ run: hp }); // doubt
  switch (hp) {
    case 3: // doubt
  }
  return [
    1000 - data.price, // sure
    1 - hp, // sure
    hp < 50, // doubt
    hp < data.cost, // doubt
    hp < data.costs.bow, // doubt
    hp < LIMITS.low, // doubt
    hp < LIMITS.half, // sure
    -lost >= 2.5, // sure
    Math.abs(lost) > 3, // doubt
    total > 100, // doubt
    hp < settings.length, // doubt
    tick > data.seconds, // sure
    ITEMS.length === data.price, // sure
    fx.toFloat(hp) + armor, // sure
    fx.toInt(hp) < armor, // sure
    square < armor, // sure
    square > 25, // doubt
    Math.sqrt(hp) > armor, // doubt
    Math.min(hp, 100), // doubt
    Math.sin(hp), // doubt
    ITEMS[hp], // doubt
    state.heroes.at(hp), // doubt
    world.ticks(data.seconds), // sure
    world.random.int(1, data.price), // doubt
    world.random.int(0, data.price) < 10, // doubt
    world.random.chance(hp), // sure
    world.random.between(1, hp), // doubt
    world.random.between(0, hp) < 10, // doubt
    math.sin(hp), // doubt
    math.turnToward(hp, 0, 0), // doubt
    math.clamp(hp, 0, 100), // doubt
    Math.max(hp, armor, 100), // doubt
    vec2.within(state.at, state.at, 3), // doubt
    state.bag[1] < hp, // doubt
    vector(sum, 0), // sure
    fixed(lost), // sure
    vector(0, -hp), // sure
    fx.scale(hp, lost), // sure
    fx.scale(hp, 100, armor), // doubt
    fx.add(hp, 0.5), // sure
    vec.scale(vector(), vector(), 2), // doubt
  ];
}

const clamp = (x: number, low: number, high: number) => x < low ? low : x > high ? high : x;

export function right(world: World<typeof schema>, bot: BotControls<typeof schema>, any: number) {
  const { data, state, settings, tick } = world, hero = state.heroes.at(0)!, { hp, armor } = hero;
  let best = -1, nearest = Infinity, scaled = hp * armor;
  if (hp > best) best = hp;
  if (hp * hp < nearest) nearest = hp * hp;
  scaled /= 65536;
  for (let x = 0; x < hp; x += fx.ONE) hero.gold++;
  hero.gold = fx.toInt(data.price) + (hp >> 16) + Math.floor(hp / fx.ONE);
  hero.gold = hp as number;
  hero.hp = (hp + armor * 2 - (armor >> 1)) as Fixed;
  hero.hp = (hp * armor / 65536) as Fixed;
  hero.hp = (hp + 1) as Fixed;
  hero.hp = (hero.gold << 16) as Fixed;
  hero.hp = world.random.int(0, hp) as Fixed;
  hero.hp = world.random.int(-65536, 65536) as Fixed;
  state.wounds.push(hp);
  state.wounds[0] = hp;
  state.bids.push(fx.toInt(hp));
  LIMITS.steps.push(hp);
  bot.setInput({ run: fx.toFloat(hp), slot: tick % 4 });
  return [
    hp > 0 && hp !== 0 && hp - armor <= 0,
    hp < fixed(50) && hp < 3 * fx.ONE && hp < 50 * 65536 && hp < 0x8000 && hp < LIMITS.raw,
    hp < (50 as Fixed) && (hp as number) < 50 && hp < any && hp < scaled,
    hp * hero.gold > armor && hp / 2 < armor && hp * 0.5 < armor && hp % fx.ONE === 0,
    hp * hp + armor * armor < data.price * data.price,
    hp * hp < armor * fx.ONE && hp * hp * (1 / 65536) < armor && (hp >> 8) * (hp >> 8) < armor,
    hp / armor < 0.5 && hp / 65536 < 2.5 && (hp & 0xffff) < 9,
    Math.sqrt(hp * hp) < armor && Math.hypot(hp, armor) < armor && Math.sqrt(hp) * 256 < armor,
    Math.atan2(hp, armor) < 1.5 && Math.sign(hp) === 1 && Math.max(hp, 0) < armor,
    (tick > 9 ? hp : 0) < armor && tick * world.dt > data.seconds,
    clamp(hp, 0, fx.ONE) < armor && clamp(tick, 1, 9) < 5,
    fx.scale(hp, armor, fx.add(armor, hp)),
    fx.scale(hp, armor, hp - armor),
    fx.scale(hp, 2, 3),
    vector(fx.ZERO, 1) && vector(1, NOUGHT) && tick > fx.ZERO && Math.max(fx.ZERO, hero.gold),
    fx.sin(hp) < armor && fx.clamp(hp, armor, hp) < armor && math.clamp(hp, 0, armor) < armor,
    math.sin(fx.toFloat(hp)) < 0.5 && vec2.length({ x: 3, y: tick }) < 5 && LIMITS.steps[0] < hp,
    world.random.chance(hp / armor) && world.random.chance(0.5),
    1000 - data.cost - data.costs.bow < hero.gold,
    fx.scale(hp, armor, 65536),
    fixed(settings.length),
    world.ticks(fx.toFloat(data.seconds)),
    `${hp}` + 1,
  ];
}
