// The game's types and exposed functions, as /api/types gives them.

class Database {
  /** @param {Types} result */
  constructor(result) {
    this.text = JSON.stringify(result);
    this.functions = result.functions;
    this.globals = (result.globals ?? []).filter(({attributes}) => !attributes?.hidden);
    this.properties = result.properties ?? [];
    this.canPause = Boolean(result.pause);
    this.hasMods = Boolean(result.mods);
    this.types =
        new Map(Object.entries(result.types).map(([name, type]) => [name, {...type, name}]));
  }

  /**
   * @param {TypeUse | undefined} use
   * @returns {Type}
   */
  resolve(use = "void") {
    return typeof use === "string" ? this.types.get(use) ?? {kind: "opaque", name: use} : use;
  }

  /**
   * @param {TypeUse} use
   * @param {Type} base which counts as derived from itself
   */
  derives(use, base) {
    let type = this.resolve(use);
    while (type !== base && type.base) type = this.resolve(type.base);
    return type === base;
  }

  /**
   * The names of the types that a pointer to `base` may point to, with its own last.
   * @param {Type} base
   */
  family(base) {
    const derived = [...this.types.values()].filter(t => t !== base && this.derives(t, base));
    return [...derived.map(type => String(type.name)).sort(), String(base.name)];
  }

  /**
   * @param {TypeUse | undefined} use
   * @returns {string} much as C would
   */
  spell(use, bounds = "") {
    const type = this.resolve(use);
    if (type.kind === "array") return this.spell(type.element, `${bounds}[${type.count}]`);
    if (type.kind !== "pointer" || type.name) return (type.name ?? type.kind) + bounds;
    return `${type.const ? "const " : ""}${this.spell(type.target)} *${bounds}`.replace("* *",
                                                                                        "**");
  }

  /** @param {Type} type */
  isText(type) {
    return type.kind === "string" || this.resolve(type.element ?? type.target).kind === "char";
  }

  /**
   * True of floats, and of structs and arrays of nothing else. The game lists none as an object.
   * @param {TypeUse | undefined} use
   * @returns {boolean}
   */
  isFloats(use) {
    const {kind, element, fields = []} = this.resolve(use);
    if (element) return this.isFloats(element);
    return kind === "float" || (fields.length > 0 && fields.every(({type}) => this.isFloats(type)));
  }

  /** @param {Type} type */
  isLink(type) { return type.kind === "pointer" && isRecord(this.resolve(type.target)); }
}

/** @param {Type} type */
function isRecord(type) { return type.kind === "struct" || type.kind === "union"; }

/** @param {Type} type */
function isInteger(type) { return ["int", "uint", "char"].includes(type.kind); }

/** @param {Type} type */
function isNumber(type) { return isInteger(type) || type.kind === "float"; }
