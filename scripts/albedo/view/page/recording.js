// The recorded steps, as replay.lua writes them.

/**
 * @typedef {{kind: "plane"} | {kind: "sphere", radius: number} | {kind: "box", size: number[]}
 *   | {kind: "capsule" | "cylinder", radius: number, height: number}
 *   | {kind: "hull" | "mesh" | "heightfield", vertices: number[][], triangles: number[][]}
 *   | {kind: "compound", parts: {shape: Shape, pos: number[], rot: number[]}[]}} Shape
 * @typedef {{id: number, name: string, mode: string, shape: number, color?: number,
 *   sensor?: boolean}} Role
 * @typedef {{id: number, pos: number[], rot: number[]}} Ghost
 * @typedef {{style: "query" | "reference" | "joint", a?: number, b?: number, faint?: boolean,
 *   title: string, details: string[], lines: number[][][], dashes: number[][][], dots: number[][],
 *   arrows: number[][][], axes: number[][][], ghost?: Ghost}} Mark
 * @typedef {{step: number, time: number, cast: number, bodies: string, contacts: string,
 *   values: string[][], marks: Mark[]}} Step
 * @typedef {{title: string, message: string, place: string, centre: number[], extents: number[],
 *   shapes: Shape[], roles: Role[], casts: number[][], steps: Step[], used: number[], asked_only:
 * boolean, departures: {id: number, step: number}[]}} Data
 * @typedef {{role: Role, pos: number[], rot: number[], vel: number[], spin: number[]}} BodyState
 * @typedef {{a: number, b: number, point: number[], normal: number[], depth: number,
 *   asked: boolean, reference: boolean}} Contact
 * @typedef {{step: number, time: number, bodies: BodyState[], contacts: Contact[],
 *   marks: Mark[]}} Frame
 */

const BODY_NUMBERS = 13;
const CONTACT_NUMBERS = 10;
const REACH = 1e12; // as in solids.lua

/** @param {string} word as C's printf writes a number */
function parseNumber(word) { return Number(word.replace("inf", "Infinity")); }

/**
 * @param {string} text
 * @param {number} width numbers to a record
 */
function parseRecords(text, width) {
  const words = text.split(" ");
  return Array.from({length: Math.floor(words.length / width)},
                    (_, i) => words.slice(i * width, (i + 1) * width).map(parseNumber));
}

/** @param {number[]} numbers */
function drawable(numbers) { return Math.hypot(...numbers) <= REACH; }

/** @param {BodyState} body */
function hasPlace(body) { return drawable(body.pos) && drawable(body.rot); }

/**
 * @param {Contact | Mark} contact
 * @param {number} id
 */
function touches(contact, id) { return contact.a === id || contact.b === id; }

class Recording {
  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    this.steps = data.steps;
    this.last = data.steps.length - 1;
  }

  /**
   * @param {number} index
   * @returns {Frame}
   */
  frame(index) {
    const {step, time, cast, bodies, marks} = this.steps[index];
    const roles = this.data.casts[cast];
    return {
      step,
      time,
      bodies: parseRecords(bodies, BODY_NUMBERS).map((n, i) => this.bodyFrom(roles[i], n)),
      contacts: this.contacts(index),
      marks,
    };
  }

  /**
   * @param {number} role
   * @param {number[]} n
   * @returns {BodyState} with `rot` as x, y, z, w, the order of scenes and of three.js
   */
  bodyFrom(role, n) {
    return {
      role: this.data.roles[role],
      pos: n.slice(0, 3),
      rot: [n[4], n[5], n[6], n[3]],
      vel: n.slice(7, 10),
      spin: n.slice(10, 13),
    };
  }

  /**
   * One body, without the cost of parsing the others.
   * @param {number} index
   * @param {number} id
   */
  body(index, id) {
    const {cast, bodies} = this.steps[index];
    const roles = this.data.casts[cast];
    const place = roles.findIndex(role => this.data.roles[role].id === id);
    if (place < 0) return undefined;
    const words = bodies.split(" ", (place + 1) * BODY_NUMBERS).slice(-BODY_NUMBERS);
    return this.bodyFrom(roles[place], words.map(parseNumber));
  }

  /**
   * @param {number} index
   * @returns {Contact[]} those that the scene asked for, and then the deepest first
   */
  contacts(index) {
    /** @param {Contact} contact */
    const rank = contact => contact.asked || Number.isNaN(contact.depth) ? Infinity : contact.depth;
    return parseRecords(this.steps[index].contacts, CONTACT_NUMBERS)
        .map(n => ({
               a: n[0],
               b: n[1],
               point: n.slice(2, 5),
               normal: n.slice(5, 8),
               depth: n[8],
               asked: n[9] > 0,
               reference: n[9] === 2,
             }))
        .sort((a, b) => rank(b) - rank(a) || 0);
  }

  /**
   * The step after which a body left the scene, if it had by `step`.
   * @param {number} id
   * @param {number} step
   */
  leftAfter(id, step) {
    return this.data.departures.find(gone => gone.id === id && gone.step < step)?.step;
  }

  /** The names of the values that the scene asked to plot. */
  valueNames() { return [...new Set(this.steps.flatMap(step => step.values.map(v => v[0])))]; }

  /**
   * @param {number} index
   * @param {string} name
   */
  value(index, name) {
    const pair = this.steps[index].values.find(pair => pair[0] === name);
    return pair && parseNumber(pair[1]);
  }

  /**
   * The index of the last recorded step that is not after `value`, or else 0.
   * @param {"step" | "time"} field
   * @param {number} value
   */
  indexAt(field, value) {
    const after = this.steps.findIndex(step => step[field] > value);
    return after < 0 ? this.last : Math.max(after - 1, 0);
  }
}
