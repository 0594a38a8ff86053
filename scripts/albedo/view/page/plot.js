// The plot of one value over the run, or over a part of it.

/** @typedef {(recording: Recording, index: number, id: number) => number | undefined} Reader */
/** @typedef {{group: string, name: string, read: Reader}} Quantity */

const PLOT_WIDTH = 1000;
const PLOT_HEIGHT = 100;
const LEAST_SPAN = 4;
const TIME_TICKS = 8;
const VALUE_TICKS = 4;

/**
 * @param {string} name
 * @param {(body: BodyState, contacts: () => Contact[]) => number | undefined} read
 * @returns {Quantity}
 */
function bodyQuantity(name, read) {
  return {
    group: "Chosen body",
    name,
    read(recording, index, id) {
      const body = recording.body(index, id);
      const own = () => recording.contacts(index).filter(c => touches(c, id) && !c.reference);
      return body && read(body, own);
    },
  };
}

/** @param {Contact[]} contacts */
function greatestDepth(contacts) {
  return contacts.length ? Math.max(...contacts.map(contact => contact.depth)) : undefined;
}

/**
 * @param {Recording} recording
 * @returns {Quantity[]}
 */
function quantitiesOf(recording) {
  /** @param {"pos" | "vel" | "spin"} field */
  const parts = field => [..."xyz"].map(
      (axis, i) => bodyQuantity(`${field}.${axis}`, body => body[field][i]));
  /** @type {(name: string) => Quantity} */
  const own = name => ({group: "Scene", name, read: (from, index) => from.value(index, name)});
  return [
    ...recording.valueNames().map(own),
    ...parts("pos"),
    ...parts("vel"),
    bodyQuantity("speed", body => Math.hypot(...body.vel)),
    ...parts("spin"),
    bodyQuantity("spin rate", body => Math.hypot(...body.spin)),
    bodyQuantity("contact depth", (_, contacts) => greatestDepth(contacts())),
    bodyQuantity("contact count", (_, contacts) => contacts().length),
  ];
}

class Plot {
  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.quantities = quantitiesOf(recording);
    this.first = recording.steps[0].step;
    this.last = recording.steps[recording.last].step;
    // The steps that are shown.
    this.start = this.first;
    this.span = this.last - this.first;
    /** @type {(number | undefined)[]} */
    this.values = [];
    /** @type {HTMLSelectElement} */
    this.menu = byId("quantity");
    for (const label of new Set(this.quantities.map(quantity => quantity.group))) {
      const group = Object.assign(document.createElement("optgroup"), {label});
      group.append(...this.quantities.filter(quantity => quantity.group === label)
                       .map(quantity => new Option(quantity.name)));
      this.menu.append(group);
    }
    this.menu.selectedIndex = recording.valueNames().length ? 0 : 1; // else pos.y
  }

  /** @param {number} index */
  x(index) {
    return (this.recording.steps[index].step - this.start) / (this.span || 1) * PLOT_WIDTH;
  }

  /** @param {number} fraction of the plot's width */
  stepAt(fraction) { return Math.round(this.start + fraction * this.span); }

  /**
   * Shows `span` steps from `start`, as far as the run has them.
   * @param {number} start
   * @param {number} span
   */
  showSteps(start, span) {
    const whole = this.last - this.first;
    this.span = Math.min(Math.max(Math.round(span), LEAST_SPAN), whole);
    this.start = Math.min(Math.max(Math.round(start), this.first), this.last - this.span);
    this.draw();
  }

  /**
   * @param {number} factor by which the span grows
   * @param {number} step which stays in its place
   */
  zoom(factor, step) {
    const span = Math.max((factor > 1 ? Math.ceil : Math.floor)(this.span * factor), LEAST_SPAN);
    this.showSteps(step - (step - this.start) * span / (this.span || 1), span);
  }

  /**
   * Reads the menu's quantity.
   * @param {number} id of the chosen body
   */
  load(id) {
    const {read} = this.quantities[this.menu.selectedIndex];
    this.values = this.recording.steps.map((_, index) => read(this.recording, index, id));
    this.draw();
  }

  /** Fits the values of the steps that are shown, with a gap wherever there is no finite one. */
  draw() {
    const isLog = input("log").checked;
    const numbers = this.values.map((value = NaN, index) => {
      const x = this.x(index);
      return x < 0 || x > PLOT_WIDTH ? NaN : isLog ? Math.log10(Math.abs(value)) : value;
    });
    const finite = numbers.filter(Number.isFinite);
    const low = Math.min(...finite), high = Math.max(...finite);
    /** @param {number} value */
    const depth = value => high > low ? (high / 2 - value / 2) / (high / 2 - low / 2) : 0.5;
    /** @param {number} value */
    const show = value => isLog ? formatNumber(10 ** value, 6) : formatNumber(value, 8);
    const pieces = numbers.map((value, index) => {
      if (!Number.isFinite(value)) return "";
      const point = `${this.x(index).toFixed(2)} ${(depth(value) * PLOT_HEIGHT).toFixed(2)}`;
      return Number.isFinite(numbers[index - 1]) ? `L${point}` : `M${point}h0`;
    });
    byId("curve").setAttribute("d", pieces.join(""));
    byId("high").textContent = finite.length ? show(high) : "nothing to plot";
    byId("low").textContent = finite.length ? show(low) : "";
    const levels = ticks(low, high, VALUE_TICKS, isLog ? 1 : 0)
                       .filter(value => Math.abs(depth(value) - 0.5) < 0.4);
    this.drawTicks(levels.map(value => ({at: depth(value), text: show(value)})));
  }

  /** @param {{at: number, text: string}[]} levels each at a fraction of the height, from the top */
  drawTicks(levels) {
    const steps = ticks(this.start, this.start + this.span, TIME_TICKS, 1)
                      .map(step => ({at: (step - this.start) / this.span, text: `step ${step}`}))
                      .filter(({at}) => at < 0.98);
    for (const [id, side, marks] of /** @type {const} */ (
             [["levels", "top", levels], ["times", "left", steps]])) {
      byId(id).replaceChildren(...marks.map(({at, text}) => {
        const label = textElement("span", text);
        label.style[side] = `${100 * at}%`;
        return label;
      }));
    }
    byId("rules").setAttribute("d", [
      ...levels.map(({at}) => `M0 ${at * PLOT_HEIGHT}H${PLOT_WIDTH}`),
      ...steps.map(({at}) => `M${at * PLOT_WIDTH} 0V${PLOT_HEIGHT}`),
    ].join(""));
  }

  /**
   * Slides the plot until it shows a step.
   * @param {number} step
   */
  reveal(step) {
    if (step < this.start) this.showSteps(step, this.span);
    if (step > this.start + this.span) this.showSteps(step - this.span, this.span);
  }

  /** @param {number} index */
  point(index) {
    const value = this.values[index];
    const x = this.x(index), isShown = x >= 0 && x <= PLOT_WIDTH;
    byId("cursor").setAttribute("d", isShown ? `M${x} 0V${PLOT_HEIGHT}` : "");
    byId("reading").textContent = value === undefined ? "none" : formatNumber(value, 8);
  }
}

/**
 * At most about `count` round numbers from `low` to `high`.
 * @param {number} low
 * @param {number} high
 * @param {number} count
 * @param {number} least the least spacing
 */
function ticks(low, high, count, least) {
  const spacing = roundUp(Math.max(high / count - low / count, least));
  const first = Math.ceil(low / spacing);
  const values = Array.from({length: count + 1}, (_, i) => (first + i) * spacing);
  return high > low ? [...new Set(values)].filter(value => value <= high) : [];
}
