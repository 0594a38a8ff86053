// Numbers on their way to and from the game, with no digit lost.

/** A number as the user typed it, so that only the game rounds it. */
class Literal {
  /** @param {string} text valid JSON */
  constructor(text) { this.text = text; }

  toString() { return this.text; }
}

/**
 * @param {any} value
 * @returns {string}
 */
function encode(value) {
  if (value instanceof Literal || typeof value === "bigint") return String(value);
  if (typeof value === "number") return Number.isFinite(value) ? formatNumber(value) : `"${value}"`;
  if (Array.isArray(value)) return `[${value.map(encode).join()}]`;
  if (typeof value !== "object" || !value) return JSON.stringify(value) ?? "null";
  const members = Object.keys(value).filter(name => value[name] !== undefined);
  return `{${members.map(name => `${JSON.stringify(name)}:${encode(value[name])}`).join()}}`;
}

/**
 * A long double that no JavaScript number holds stays text, where the browser tells its source.
 * @param {string} text
 */
function decode(text) {
  if (!/[\d.]{18}|e[-+]?\d{3}/i.test(text)) return JSON.parse(text); // many times faster
  return JSON.parse(text, (_, value, /** @type {{source?: string}} */ context = {}) => {
    if (typeof value !== "number" || !context.source) return value;
    const digits = context.source.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "");
    const lost = digits.length > 17 || !Number.isFinite(value) || (digits !== "" && value === 0);
    return lost ? context.source : value;
  });
}

/** @param {unknown} value a number, or its text: the game spells "inf", "-inf" and "nan…" */
function toNumber(value) {
  return typeof value === "string" ? Number(value.replace(/inf$/, "Infinity")) : Number(value);
}

/** @param {unknown} value likewise */
function formatNumber(value) {
  return Object.is(value, -0) ? "-0"
                              : String(/^(-?inf$|nan)/.test(`${value}`) ? toNumber(value) : value);
}

/**
 * What to send for typed text. Text that is no number goes as it is, for the game to refuse.
 * @param {string} typed
 */
function parseNumber(typed) {
  const [, sign, rest] = /** @type {string[]} */ (/^([-+]?)(.*)$/s.exec(typed.trim()));
  const minus = sign === "-" ? "-" : "";
  if (/^nan$/i.test(rest)) return "NaN";
  if (/^inf(inity)?$/i.test(rest)) return `${minus}Infinity`;
  if (/^(0x[\da-f]+|0b[01]+)$/i.test(rest)) return new Literal(minus + BigInt(rest));
  const [, whole, fraction, exponent] =
      /^(?=\.?\d)0*(\d*)(?:\.(\d*))?(e[-+]?\d+)?$/i.exec(rest) ?? [];
  if (whole === undefined) return typed;
  return new Literal(minus + (whole || "0") + (fraction ? `.${fraction}` : "") + (exponent ?? ""));
}

/**
 * @param {unknown} value
 * @returns {bigint | undefined} if it is an integer, or the text of one
 */
function exactInteger(value) {
  return /^-?\d+$/.test(String(value)) ? BigInt(String(value)) : undefined;
}

/**
 * Drops the noise that arithmetic leaves in the last digits.
 * @param {number} value
 */
function tidy(value, digits = 15) { return Number(value.toPrecision(digits)); }
