// The plot of one value over the whole run.

/** @typedef {(recording: Recording, index: number, id: number) => number | undefined} Reader */
/** @typedef {{group: string, name: string, read: Reader}} Quantity */

const PLOT_WIDTH = 1000;
const PLOT_HEIGHT = 100;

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
      return body && read(body, () => recording.contacts(index).filter(c => touches(c, id)));
    },
  };
}

/**
 * A queried contact repeats one of the engine's, if it reports any.
 * @param {Contact[]} contacts
 */
function countContacts(contacts) {
  return contacts.filter(contact => !contact.asked).length || contacts.length;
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
    bodyQuantity("contact count", (_, contacts) => countContacts(contacts())),
  ];
}

class Plot {
  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.quantities = quantitiesOf(recording);
    this.start = recording.steps[0].step;
    this.span = recording.steps[recording.last].step - this.start;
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
   * Draws the menu's quantity, with a gap wherever it has no finite value.
   * @param {number} id of the chosen body
   */
  draw(id) {
    const {read} = this.quantities[this.menu.selectedIndex];
    this.values = this.recording.steps.map((_, index) => read(this.recording, index, id));
    const numbers = this.values.map(value => value ?? NaN),
          finite = numbers.filter(Number.isFinite);
    const low = Math.min(...finite), high = Math.max(...finite);
    const pieces = numbers.map((value, index) => {
      if (!Number.isFinite(value)) return "";
      const height = high > low ? (high / 2 - value / 2) / (high / 2 - low / 2) : 0.5;
      const point = `${this.x(index).toFixed(2)} ${(height * PLOT_HEIGHT).toFixed(2)}`;
      return Number.isFinite(numbers[index - 1]) ? `L${point}` : `M${point}h0`;
    });
    byId("curve").setAttribute("d", pieces.join(""));
    byId("high").textContent = finite.length ? formatNumber(high, 8) : "nothing to plot";
    byId("low").textContent = finite.length ? formatNumber(low, 8) : "";
  }

  /** @param {number} index */
  point(index) {
    const value = this.values[index];
    byId("cursor").setAttribute("d", `M${this.x(index)} -8V${PLOT_HEIGHT + 8}`);
    byId("reading").textContent = value === undefined ? "none" : formatNumber(value, 8);
  }
}
