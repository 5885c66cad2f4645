// Brings TMX, TSX and TX to the shape of Tiled's JSON, so that one reader serves both.
import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { LINE, type Members } from "./entry.ts";

const LAYER_TYPES: Readonly<Record<string, string>> = {
  layer: "tilelayer",
  objectgroup: "objectgroup",
  imagelayer: "imagelayer",
  group: "group",
};

/** Throws the parser's `XmlError`. */
export function fromXml(text: string): Members {
  const root = parseXml(text, { includeOffsets: true }).root!;
  return { ...convert(root), type: root.name };

  function convert(element: XmlElement): Members {
    const members: Members = { ...element.attributes };
    members[LINE] = () => text.slice(0, element.start).split(/\r\n?|\n/).length;
    const lists: Record<string, Members[]> = {};
    const append = (key: string, item: Members) => (lists[key] ??= []).push(item);
    for (const child of childrenOf(element)) {
      const { name, attributes } = child, parent = element.name;
      if (name === "properties") members.properties = childrenOf(child).map(property);
      else if (name === "animation") members.animation = childrenOf(child).map(convert);
      else if (name === "image") Object.assign(members, image(child));
      else if (name === "data") Object.assign(members, layerData(child));
      else if (name === "text") members.text = { ...convert(child), text: child.text };
      else if (/^(ellipse|point|capsule)$/.test(name)) members[name] = true;
      else if (/^poly(gon|line)$/.test(name)) members[name] = points(attributes.points, members);
      else if (name === "tileoffset" || parent === "tile" || parent === "template") {
        members[name] = convert(child);
      } else if (/^(tileset|tile|object)$/.test(name)) append(`${name}s`, convert(child));
      else if (Object.hasOwn(LAYER_TYPES, name)) {
        append("layers", { ...convert(child), type: LAYER_TYPES[name] });
      }
    }
    return Object.assign(members, lists);
  }

  function property(element: XmlElement): Members {
    const { properties = [], ...members } = convert(element);
    if (members.type === "list") members.value = childrenOf(element).map(property);
    else if (members.type === "class") {
      const entries = (properties as Members[]).map((it) => [it.name, untyped(it)]);
      members.value = Object.fromEntries(entries);
    } else members.value ??= element.text || undefined;
    return members;
  }

  function layerData(element: XmlElement): Members {
    const { encoding, compression } = element.attributes;
    const dataOf = (holder: XmlElement) =>
      encoding ? holder.text : childrenOf(holder).map(({ attributes }) => +(attributes.gid ?? 0));
    const chunks = childrenOf(element).filter(({ name }) => name === "chunk")
      .map((chunk) => ({ ...convert(chunk), data: dataOf(chunk) }));
    return { encoding, compression, ...chunks.length > 0 ? { chunks } : { data: dataOf(element) } };
  }
}

function childrenOf({ children }: XmlElement): XmlElement[] {
  return children.filter((child) => child instanceof XmlElement);
}

function image(element: XmlElement): Members {
  const { source, format, width, height, trans } = element.attributes;
  const embedded = element.text.replace(/\s/g, "");
  return {
    image: source ?? (embedded && `data:image/${format ?? "png"};base64,${embedded}`),
    ...{ imagewidth: width, imageheight: height, transparentcolor: trans },
  };
}

function points(text = "", object: Members): Members[] {
  return text.split(/\s+/).filter(Boolean).map((pair) => {
    const [x, ...rest] = pair.split(",");
    return { x, y: rest.join(), [LINE]: object[LINE] };
  });
}

/** JSON does not say the types of a class's members, so they must not count here either. */
function untyped({ type, value = "" }: Members): unknown {
  if (type === "bool") return value === "true" || value === "1";
  return /^(int|float|object)$/.test(`${type}`) ? Number(value) : value;
}
