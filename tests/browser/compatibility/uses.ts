// What a page's code uses of the platform, named as MDN's data names it.
import ts from "typescript";
import { ROOT } from "../../support/processes.ts";
import { entryAt } from "./data.ts";

/** The module that a page or a client starts from. */
const ENTRIES = [
  "navigation.ts",
  ...["mod.ts", "browser.ts", "testing.ts", "ui/dev/overlay.ts", "net/record/replayer.ts"],
  ...["arena", "football", "lanes"].map((game) => `games/${game}/page/main.ts`),
  "games/tutorial/page.ts",
];

/** Each feature that the code uses, and one file that uses it. */
export function featuresUsed(): Map<string, string> {
  const program = ts.createProgram(ENTRIES.map((path) => ROOT + path), {
    ...{
      target: ts.ScriptTarget.ESNext,
      strict: true,
      allowImportingTsExtensions: true,
      types: [],
    },
    ...{ module: ts.ModuleKind.ESNext, moduleResolution: ts.ModuleResolutionKind.Bundler },
    paths: { "tickwire": [`${ROOT}mod.ts`], "tickwire/browser": [`${ROOT}browser.ts`] },
  });
  const checker = program.getTypeChecker(), used = new Map();
  for (const file of program.getSourceFiles().filter((it) => !it.isDeclarationFile)) {
    const visit = (node) => {
      if (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) return;
      const paths = ts.isIdentifier(node)
        ? apiNamedBy(node, program, checker)
        : ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node)
        ? cssIn(node.text)
        : [];
      for (const path of paths) {
        if (entryAt(path)?.__compat) used.set(path, file.fileName.replace(ROOT, ""));
      }
      ts.forEachChild(node, visit);
    };
    visit(file);
  }
  return used;
}

/** Where the data may have a name, if the platform declares it. */
function apiNamedBy(node, program, checker): string[] {
  const { parent, text: name } = node;
  // `element` sets these as attributes, which every browser has.
  if (ts.isPropertyAssignment(parent) && /^(role$|aria)/.test(name)) return [];
  const isKey = ts.isObjectLiteralExpression(parent.parent ?? parent) && parent.name === node;
  const owner = isKey
    ? checker.getContextualType(parent.parent)
    : ts.isPropertyAccessExpression(parent) && parent.name === node
    ? checker.getTypeAtLocation(parent.expression)
    : ts.isBindingElement(parent) && ts.isObjectBindingPattern(parent.parent)
    ? checker.getTypeAtLocation(parent.parent)
    : undefined;
  const type = owner && checker.getApparentType(owner.getNonNullableType());
  const declarations =
    (type ? type.getProperty(name) : checker.getSymbolAtLocation(node))?.declarations
      ?.filter((it) => program.isSourceFileDefaultLibrary(it.getSourceFile())) ?? [];
  if (declarations.length === 0) return [];
  // TypeScript declares a member on a mixin, where the data has it on each class that mixes it in.
  const owners = declarations.flatMap((it) => {
    const holder = (ts.isTypeLiteralNode(it.parent) ? it.parent.parent : it.parent).name?.text;
    return holder ? [holder, ...lineage(type)] : [""];
  });
  return owners.flatMap((it) => {
    if (!it) return [`api.${name}`, `api.Window.${name}`, `javascript.builtins.${name}`];
    const builtin = it.replace(/^Readonly|Constructor$/g, "")
      .replace(/^(Big)?(Ui|I)nt\d+(Clamped)?Array$|^Float\d+Array$/, "TypedArray")
      .replace(/^IteratorObject$/, "Iterator");
    const isStatic = declarations.some((member) => ts.isTypeLiteralNode(member.parent));
    const members = isStatic ? [`${name}_static`] : [name, `${name.replace(/^on/, "")}_event`];
    return [
      `javascript.builtins.${builtin}.${name}`,
      ...members.map((member) => `api.${it}.${member}`),
    ];
  });
}

/** The names of a type and of all that it extends. */
function lineage(type): string[] {
  if (!type) return [];
  const next = type.aliasTypeArguments ?? type.types ?? type.getBaseTypes() ?? [];
  return [type.symbol?.name, ...next.flatMap(lineage)].filter(Boolean);
}

/** The properties, keywords, functions, selectors, rules and units in a text, if it is CSS. */
export function cssIn(text: string): string[] {
  if (!/\{\s*[a-z-]+: [^}]*\}|^@layer/.test(text)) return [];
  const found = (pattern) => Array.from(text.matchAll(pattern), (it) => it.slice(1));
  return [
    ...found(/(?<=[{;]\s*)([a-z-]+): ([^;}]+)/g).flatMap(([name, value]) => [
      `css.properties.${name}`,
      ...value.split(/\s+/).map((word) => `css.properties.${name}.${word}`),
    ]),
    ...found(/([a-z-]+)\(/g).flatMap(([name]) =>
      ["", "color.", "gradient.", "transform-function."].map((group) => `css.types.${group}${name}`)
    ),
    ...found(/:([a-z-]+)/g).map(([name]) => `css.selectors.${name}`),
    ...found(/&/g).map(() => "css.selectors.nesting"),
    ...found(/@([a-z-]+)/g).map(([name]) => `css.at-rules.${name}`),
    ...found(/\ddv[hw]/g).map(() => "css.types.length.viewport_percentage_units_dynamic"),
    ...found(/\d([a-z]+)/g).map(([unit]) => `css.types.length.${unit}`),
  ];
}
