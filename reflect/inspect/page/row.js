// One line of the sheet: a label, widgets, the reason for a refusal, and what unfolds below.

let errorCount = 0;

class Row {
  /** @param {Slot} slot */
  constructor(slot) {
    this.slot = slot;
    /** @type {HTMLElement} */
    this.label = make("span", {class: "label", title: tooltipOf(slot)}, slot.label);
    this.label.classList.toggle("documented", slot.doc !== "");
    this.cell = make("div", {class: "value"});
    this.line = make("div", {class: "line"}, this.label, this.cell);
    this.line.style.setProperty("--depth", String(slot.depth - 1));
    this.element = make("div", {class: "row", "data-key": slot.key}, this.line);
    this.line.addEventListener("keydown", event => event.key === "Escape" && this.report());
    /** @type {((value: any) => void)[]} */
    this.showers = [];
    /** @type {HTMLElement | undefined} */
    this.error = undefined;
  }

  /** @param {any} value */
  show(value) { this.showers.forEach(show => show(value)); }

  /**
   * Adds a widget, and returns the function that gives it values.
   * @param {WidgetMaker} maker
   */
  mount(maker, slot = this.slot, parent = this.cell.appendChild(make("div", {class: "widget"}))) {
    const binding = new Binding(this, slot, parent, maker);
    for (const control of slot.doc ? parent.querySelectorAll("input, select, textarea") : []) {
      control.setAttribute("aria-description", slot.doc);
    }
    return (/** @type {unknown} */ value) => binding.receive(value);
  }

  /** @param {WidgetMaker} maker */
  add(maker) { this.showers.push(this.mount(maker)); }

  /**
   * Shows why a command failed, or clears the last reason. Tells whether it succeeded.
   * @param {Outcome} outcome
   */
  answer({error}) {
    this.report(error?.message);
    this.error?.scrollIntoView({block: "nearest"});
    return !error;
  }

  report(message = "") {
    if (message === (this.error?.firstChild?.textContent ?? "")) return;
    this.error?.remove();
    this.error = undefined;
    const id = `error-${++errorCount}`;
    this.element.classList.toggle("refused", message !== "");
    for (const control of this.line.querySelectorAll("input, select, textarea")) {
      control.setAttribute("aria-invalid", String(message !== ""));
      control.setAttribute("aria-errormessage", id);
    }
    if (!message) return;
    this.error = make("div", {class: "error"}, make("span", {id, role: "alert"}, message),
                      makeButton("×", "Dismiss", () => this.report()));
    this.line.after(this.error);
  }
}

/** Makes a row's label a button that shows and hides more rows. Hidden ones cost no reads. */
class Fold {
  /**
   * @param {Row} row
   * @param {(children: HTMLElement) => void} fill
   */
  constructor(row, fill) {
    this.row = row;
    this.fill = fill;
    const {className, title, textContent} = row.label;
    this.button = make("button", {type: "button", class: className, title}, textContent ?? "");
    this.button.addEventListener("click", () => {
      row.slot.sheet.folds.set(row.slot.key, !this.children);
      this.setOpen(!this.children);
    });
    row.label.replaceWith(this.button);
    row.label = this.button;
    /** @type {HTMLElement | undefined} */
    this.children = undefined;
    this.setOpen(false);
  }

  /**
   * Fills it afresh, if the user last left it open, or has not said and `usually` is true.
   * @param {boolean} usually
   */
  restore(usually) { this.setOpen(this.row.slot.sheet.folds.get(this.row.slot.key) ?? usually); }

  /** @param {boolean} open */
  setOpen(open) {
    this.children?.remove();
    this.children = open ? make("div", {class: "children", role: "group"}) : undefined;
    this.button.setAttribute("aria-expanded", String(open));
    if (!this.children) return;
    this.children.setAttribute("aria-label", this.button.textContent ?? "");
    this.fill(this.row.element.appendChild(this.children));
  }
}

/**
 * Reads `slot` at every turn while `element` is shown. A failure takes the place of its children.
 * @param {Slot} slot
 * @param {HTMLElement} element
 * @param {() => ReadOptions} options
 * @param {(result: {value: any, writable?: boolean}) => void} show
 */
function watchInto(slot, element, options, show) {
  const problem = make("p", {class: "problem", hidden: true});
  element.prepend(problem);
  slot.place.watch(element, options, ({result, error}) => {
    setText(problem, error?.code === "dead" ? "This object has ended." : error?.message ?? "");
    problem.hidden = !error;
    if (!error) show(result);
  });
}

/** Rows that come and go. One that stays is never made anew, and so keeps the user's work. */
class Rows {
  /** @param {HTMLElement} parent which holds nothing else */
  constructor(parent) {
    this.parent = parent;
    /** @type {Map<string, Row>} */
    this.byKey = new Map();
  }

  /**
   * @param {string[]} keys
   * @param {(index: number) => Row} create
   */
  update(keys, create) {
    for (const gap of this.parent.querySelectorAll(":scope > .gap")) gap.remove();
    const old = this.byKey, rows = keys.map((key, i) => old.get(key) ?? create(i));
    this.byKey = new Map(keys.map((key, i) => [key, rows[i]]));
    old.forEach((row, key) => this.byKey.has(key) || row.element.remove());
    // Moving an element takes the focus from it, so the others go round the one that has it.
    const fixed = rows.find(row => row.element.contains(document.activeElement))?.element;
    let next = this.parent.firstElementChild;
    for (const {element} of rows) {
      if (element === next || element === fixed)
        next = element.nextElementSibling;
      else
        this.parent.insertBefore(element, next);
    }
    return rows;
  }

  /**
   * Moves no row: one that has gone leaves a gap, and a new one waits.
   * @param {string[]} keys
   */
  hold(keys) {
    for (const [key, {element}] of this.byKey) {
      if (keys.includes(key)) continue;
      element.replaceWith(makeGap(element));
      this.byKey.delete(key);
    }
    return keys.map(key => this.byKey.get(key));
  }
}
