import { assertEquals, assertMatch, assertNotEquals, assertThrows } from "@std/assert";
import { Buffer } from "node:buffer";
import { MapError } from "../../cli/map/entry.ts";
import { fixed, OfflineMatch } from "../../mod.ts";
import { importMap } from "../../cli/map/import_map.ts";
import { ENCODINGS, fixture, gameWith, MapFolder, recoded } from "./support.ts";

const pairs = (points) => points.map(({ x, y }) => [x, y]);
const identityOf = (map) => gameWith(map).identity.checksum;

Deno.test("a game gets a map's tiles and objects in metres, with y up", () => {
  using folder = new MapFolder();
  const map = folder.load();
  assertEquals(map.bounds, { x: 0, y: 0, width: 20, height: 6 });
  assertEquals(map.properties, {
    gravity: 9.81234567,
    music: "march.ogg",
    sky: "#ff880080",
    story: `Château "d'If" & more\non a second line`,
  });
  const at = (x, y, layer?) => map.tileAt({ x, y }, layer);
  assertEquals([at(0.5, 0.5).class, at(3.5, 1.5).class, at(5.5, 1.5).flips], ["wall", "ramp", "h"]);
  assertEquals(
    [at(-0.1, 1), at(20, 0), at(1, -0.1), at(1, 6), at(8.9, 1.5)],
    Array(5).fill(undefined),
  );
  assertEquals([at(9, 1.5, "yard").properties, at(9, 1.5, "ground")], [{ slows: 0.25 }, undefined]);
  assertEquals([map.layer("plants").properties, map.layer("plants").groups], [{ zone: "yard" }, [
    "yard",
  ]]);

  const place = (name) => {
    const { shape, position: { x, y }, width, height, angle } = map.object(name);
    return [shape, x, y, width, height, angle];
  };
  assertEquals(place("start"), ["point", 1.5, 1.5, 0, 0, 0]);
  assertEquals(place("gate"), ["rectangle", 1.5, 4, 2, 1, -Math.PI / 2]);
  assertEquals(place("pond"), ["ellipse", 5, 3.5, 2, 1, 0]);
  assertEquals(place("field"), ["polygon", 9, 4, 2, 2, 0]);
  assertEquals(place("barrel"), ["tile", 13, 2, 2, 2, 0]);
  assertEquals(place("last barrel"), ["tile", 17, 5, 2, 2, -Math.PI / 2]);
  assertEquals(place(11), ["tile", 19, 4.25, 3, 2.5, 0]);
  assertEquals(pairs(map.object("gate").points), [[1, 3], [1, 5], [2, 5], [2, 3]]);
  assertEquals(map.object("sign").text, "Keep <out>");
  assertEquals(map.object(map.objectsOf("spawn")[0].properties.route).name, "lane");
  assertEquals(map.objectsOf("barrel").map(({ properties }) => properties), [
    { holds: "oil", hp: 40000, mass: 12.5 },
    { holds: "wine", hp: 40000, mass: 12.5 },
  ]);
  assertThrows(() => map.object("gat"), RangeError, 'Did you mean "gate"?');
  assertThrows(() => map.outlines({ layer: "grund" }), RangeError, 'Did you mean "ground"?');
});

Deno.test("in fixed point a map's fractions are Fixed, and its whole numbers stay whole", () => {
  using folder = new MapFolder();
  const { map } = new OfflineMatch(gameWith(folder.load())).world.data;
  const { position, properties } = map.object("barrel");
  assertEquals([position.x, properties.mass, properties.hp], [fixed(13), fixed(12.5), 40000]);
  assertEquals(map.tileAt({ x: fixed(9), y: fixed(1.5) }).properties.slows, fixed(0.25));
});

Deno.test("pixelsPerMetre sets the scale", () => {
  using folder = new MapFolder();
  folder.edit(
    "keep.tmx",
    "<properties>",
    '$&<property name="pixelsPerMetre" type="int" value="8"/>',
  );
  const map = folder.load();
  assertEquals([map.bounds.width, map.tileWidth, map.object("start").position.y], [40, 2, 3]);
});

Deno.test("a tile's picture and its shapes follow its tileset's render size and fill mode", () => {
  using folder = new MapFolder();
  const grid = 'tilerendersize="grid"', fit = 'fillmode="preserve-aspect-fit"';
  // A tile of 32 by 16 in a cell of 16 or an object of 16 by 32: left, bottom, width and height.
  const cases = [
    ["", 1, [0, 0, 32, 16], [0, 0, 16, 32]],
    ["", 0x2000_0001, [0, 0, 16, 32]],
    [fit, 1, [0, 0, 32, 16], [0, 12, 16, 8]],
    [grid, 1, [0, 0, 16, 16], [0, 0, 16, 32]],
    [`${grid} ${fit}`, 0x8000_0001, [0, 4, 16, 8], [0, 12, 16, 8]],
    [`${grid} ${fit}`, 0xa000_0001, [4, 0, 8, 16]],
  ];
  const corners = ([x, y, w, h]) => [x, y, x, y + h, x + w, y + h, x + w, y];
  for (const [modes, gid, inCell, inObject] of cases) {
    const { source, art } = importMap(folder.write(
      "modes.tmx",
      `<map width="1" height="1" tilewidth="16" tileheight="16">
        <tileset firstgid="1" tilewidth="32" tileheight="16" ${modes}><tile id="0">
          <image source="tree.png" width="32" height="16"/>
          <objectgroup><object width="32" height="16"/></objectgroup></tile></tileset>
        <layer width="1" height="1"><data encoding="csv">${gid}</data></layer>
        <objectgroup><object gid="${gid}" y="16" width="16" height="32"/></objectgroup></map>`,
    ));
    assertEquals(source.tiles[0].shapes[0].points, corners(inCell), modes);
    const [a, b, c, d, x, y] = art.tiles[0].matrix, [width, height] = [a + c, b + d];
    const drawn = [x + Math.min(0, width), 16 - y - Math.max(0, height), width, height];
    assertEquals(drawn.map(Math.abs), inCell, modes);
    if (inObject) assertEquals(source.layers[1].objects[0].shapes[0].points, corners(inObject));
  }
});

Deno.test("every encoding, finite or infinite, gives the same level and identity", () => {
  using folder = new MapFolder();
  const map = folder.load();
  for (const encoding of ENCODINGS) {
    for (const infinite of [false, true]) {
      folder.write("other.tmx", recoded(encoding, { infinite }));
      assertEquals(folder.load("other.tmx").toJSON(), map.toJSON(), `${encoding} ${infinite}`);
    }
  }
});

Deno.test("an infinite map that has outgrown its size is as large as its tiles", () => {
  using folder = new MapFolder();
  folder.write("keep.tmx", recoded("zlib", { infinite: true, shift: -32 }));
  const map = folder.load();
  assertEquals([map.columns, map.rows, map.tileAt({ x: 3.5, y: 1.5 }).class], [20, 5, "ramp"]);
  assertEquals(map.object("start").position, { x: 33.5, y: -30.5 });
});

Deno.test("how a file was saved, and how the map looks, leave the identity alone", () => {
  using folder = new MapFolder();
  const identity = identityOf(folder.load()), text = fixture("keep.tmx");
  const embedded = fixture("keep.tsx").replace(/^.*\n<tileset/, '<tileset firstgid="11"');
  const forms = {
    windows: "\ufeff" + text.replaceAll("\n", "\r\n"),
    utf16: Buffer.from("\ufeff" + text.replace("UTF-8", "UTF-16"), "utf16le"),
    latin1: Buffer.from(text.replace("UTF-8", "ISO-8859-1"), "latin1"),
    padded: `\n\n${text.replace("<layer", "<!-- a note --><layer")}\n\n`,
    backslashes: text.replace('"keep.tsx"', '".\\keep.tsx"'),
    embedded: text.replace(/<tileset firstgid="11".*/, embedded),
    tiled19: text.replace('type="spawn"', 'class="spawn"'),
    digits: text.replace("13.3333", "13.333333333333334"),
    looks: text.replace("#203040", "#ffffff").replace('visible="0"', 'parallaxx="0.5"')
      .replaceAll("tree.png", "art/oak.png").replace("sounds/", "../").replace('bold="1"', ""),
  };
  for (const [name, content] of Object.entries(forms)) {
    folder.write("other.xml", content);
    assertEquals(identityOf(folder.load("other.xml")), identity, name);
  }
  for (const [before, after] of [["0,17,", "0,11,"], ['x="24"', 'x="25"'], ["red", "blue"]]) {
    folder.write("other.xml", text.replace(before, after));
    assertNotEquals(identityOf(folder.load("other.xml")), identity, after);
  }
});

Deno.test("classes take their defaults from the project, in XML and in JSON alike", () => {
  using folder = new MapFolder();
  const member = (name, type, value, propertyType?) => ({ name, type, value, propertyType });
  folder.write(
    "game.tiled-project",
    JSON.stringify({
      propertyTypes: [
        {
          type: "class",
          name: "gun",
          members: [member("shots", "int", 6), member("range", "float", 2)],
        },
        {
          type: "class",
          name: "tower",
          members: [member("hp", "int", 9), member("gun", "class", {}, "gun")],
        },
      ],
    }),
  );
  folder.write(
    "maps/a.tmx",
    `<map width="4" height="4" tilewidth="8" tileheight="8">
    <objectgroup name="towers"><object id="1" type="tower" width="16" height="8"><capsule/><properties>
      <property name="gun" type="class" propertytype="gun"><properties>
        <property name="shots" type="int" value="3"/></properties></property>
      <property name="waves" type="list"><item type="int" value="5"/><item value="boss"/></property>
    </properties></object></objectgroup></map>`,
  );
  const properties = [
    {
      name: "waves",
      type: "list",
      value: [{ type: "int", value: 5 }, { type: "string", value: "boss" }],
    },
    { name: "gun", type: "class", propertytype: "gun", value: { shots: 3 } },
  ];
  const objects = [{ id: 1, type: "tower", width: 16, height: 8, capsule: true, properties }];
  folder.write(
    "maps/a.tmj",
    JSON.stringify({
      ...{ width: 4, height: 4, tilewidth: 8, tileheight: 8 },
      layers: [{ type: "objectgroup", name: "towers", objects }],
    }),
  );
  const map = folder.load("maps/a.tmx");
  assertEquals(folder.load("maps/a.tmj").toJSON(), map.toJSON());
  assertEquals(map.inFixed().objects[0].properties, {
    gun: { range: fixed(2), shots: 3 },
    hp: 9,
    waves: [5, "boss"],
  });
});

Deno.test("what cannot be imported gets one line with the file, the place and the remedy", () => {
  const cases: [file: string, before: string | RegExp, after: string, RegExp][] = [
    ["keep.tmx", "orthogonal", "hexagonal", /tmx:2: The map is hexagonal.* Make it orthogonal/],
    [
      "keep.tmx",
      "keep.tsx",
      "gone.tsx",
      /tmx:16: Cannot read the tileset .*gone.tsx.* Put it there/,
    ],
    ["keep.tmx", "barrel.tx", "keep.tsx", /tsx:2: This is a tileset, and not a Tiled template/],
    ["keep.tmx", 'width="20"', 'width="3000"', /tmx:2: .*3000 by 6 .* limit is 2048.* Resize/],
    ["keep.tmx", /(?<=name="ground" width=")20/, "9000000", /tmx:20: .* over 16,777,216 cells/],
    ["keep.tmx", "0,17,", "0,", /tmx:20: The layer "ground" has 119 cells where it needs 120/],
    ["keep.tmx", "0,17,", "0,x,", /tmx:20: .* as its cell 88/],
    [
      "keep.tmx",
      "0,17,",
      "0,19,",
      /tmx:20: The cell 7, 4 .* tile 8 of the tileset "keep".* Replace/,
    ],
    ["keep.tmx", '"csv"', '"base64" compression="lz4"', /tmx:20: .*"lz4". Choose zlib/],
    ["keep.tmx", '"csv"', '"base64" compression="zlib"', /tmx:20: .* damaged zlib data/],
    ["keep.tmx", 'x="24"', 'x="2,4"', /tmx:\d+: "x" must be a number, not "2,4"/],
    ["keep.tmx", 'x="24"', 'x="40000"', /tmx:\d+: The object reaches over 2048 m/],
    ["keep.tmx", "</group>", "", /tmx:\d+: The XML is broken/],
    ["keep.tmx", /^[^]*$/, "", /tmx: The file is empty/],
    ["keep.tmx", /^[^]*$/, '{\n"layers": [1],}', /tmx:2: The JSON is broken/],
    ["keep.tmx", /^[^]*$/, '{"name": "a package"}', /tmx: This is not a Tiled map/],
    [
      "keep.tmx",
      /^[^]*$/,
      '{"width":1,"height":1,"tilewidth":8,"tileheight":8,"layers":[{}]}',
      /tmx, at layers\[0\]: "type" is missing/,
    ],
    ["keep.tsx", "40000", "1.5", /tsx:\d+: "value" must be a whole number/],
    ["barrel.tx", 'gid="6"', 'gid="60"', /tx:4: The object has the tile 59/],
  ];
  for (const [file, before, after, expected] of cases) {
    using folder = new MapFolder();
    folder.edit(file, before, after);
    const { message } = assertThrows(() => folder.load(), MapError);
    assertMatch(message, expected);
    assertMatch(message, /^[^\n]+\. [^\n]+\.$/);
  }
});

Deno.test("any number or attribute may be spoilt, and the map loads or is refused in a line", () => {
  using folder = new MapFolder();
  const wrong = ["", "-1", "0", "1e30", "x"];
  for (const name of ["keep.tmx", "keep.tsx"]) {
    const text = fixture(name);
    [...text.matchAll(/(?<==")[\d.,\- ]+(?=")/g)].forEach(({ 0: value, index }, i) => {
      folder.write(name, text.slice(0, index) + wrong[i % 5] + text.slice(index + value.length));
      try {
        folder.load().inFixed().countShapes();
      } catch (error) {
        assertMatch(
          error.message,
          /^(\/.*:\d+: |The map's property).*\.$/,
          `${name} at ${index}: ${error}`,
        );
      }
    });
    folder.write(name, text);
  }
});
