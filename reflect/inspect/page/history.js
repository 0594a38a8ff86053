// Undo and redo, and the panel that lists the changes. The game keeps the history, so it outlasts
// the page, and all tabs share it.

const WIDE_WINDOW = 1250; // pixels; in a narrower one, the panel starts closed

const RECORD_PREFIX = Math.random().toString(36).slice(2);
let recordCount = 0;

/** A name for a change. The game makes one entry of the writes that share it, as a drag's do. */
function newRecord() { return `${RECORD_PREFIX}-${++recordCount}`; }

/**
 * @param {any} value
 * @returns {string}
 */
function describeValue(value) {
  if (value === undefined) return "…";
  if (value === null) return "NULL";
  if (typeof value === "number") return formatNumber(tidy(value, Number.isInteger(value) ? 17 : 7));
  if (typeof value !== "object") return String(value) || '""';
  if (String(value.id).startsWith("@")) return value.name || value.type;
  return `(${Object.values(value).map(describeValue).join(", ")})`;
}

/** @param {HistoryEntry} entry */
function describeChange({op, part, element, before, after}) {
  if (op === "set") return `${part}: ${describeValue(before)} → ${describeValue(after)}`;
  return op === "insert" ? `Add ${element} to ${part}` : `Remove ${element} from ${part}`;
}

class ChangeHistory {
  /**
   * @param {Connection} connection
   * @param {Steady} steady
   */
  constructor(connection, steady) {
    this.connection = connection;
    this.steady = steady;
    /** @type {number | undefined} */
    this.revision = undefined;
    this.position = 0;
    /** @type {Watch} */
    this.watch = {
      element: byId("history"),
      request: () => ({op: "history", since: this.revision}),
      receive: ({result}) => result && this.show(result)
    };
    byId("undo").addEventListener("click", () => this.move(-1));
    byId("redo").addEventListener("click", () => this.move(1));
    byId("purge").addEventListener("click", () => connection.send({op: "purge"}));
    byId("show-history").addEventListener("click", () => this.setOpen(byId("history").hidden));
    addEventListener("keydown", event => this.press(event));
    // The browser's own undo would put old text in a box that the user has left.
    addEventListener("beforeinput", event => {
      const isField = /** @type {Element} */ (event.target).closest(".widget, .parts");
      if (isField && event.inputType.startsWith("history")) event.preventDefault();
    });
    this.setOpen(innerWidth >= WIDE_WINDOW);
  }

  /** @param {boolean} open */
  setOpen(open) {
    byId("history").hidden = !open;
    byId("show-history").setAttribute("aria-expanded", String(open));
  }

  /**
   * In a box with text that is not written yet, Ctrl+Z takes back only that.
   * @param {KeyboardEvent} event
   */
  press(event) {
    const direction = undoDirection(event), target = /** @type {Element} */ (event.target);
    if (!direction || (target.matches("[type=search], [data-own-undo]") &&
                       /** @type {HTMLInputElement} */ (target).value))
      return;
    event.preventDefault();
    if (!isTypedIn(target))
      this.move(direction);
    else if (direction < 0)
      forgetTyping(target);
  }

  /** @param {number} steps back if negative */
  async move(steps) {
    const [op, did] = steps < 0 ? ["undo", "Undid"] : ["redo", "Redid"];
    this.steady.release();
    const outcomes =
        await Promise.all(Array.from({length: Math.abs(steps)}, () => this.connection.send({op})));
    const {result, error} = outcomes.find(({error}) => error) ?? outcomes.pop() ?? {};
    if (error) say(`Could not ${op}: ${error.message}`, true);
    if (result) say(`${did} ${result.object} · ${describeChange(result)}`);
  }

  /**
   * @param {{revision: number, count: number, position: number, first: number, entries:
   *     HistoryEntry[]}} history
   */
  show({revision, count, position, first, entries}) {
    const list = byId("changes"), moved = position !== this.position;
    this.revision = revision;
    this.position = position;
    byId("undo").toggleAttribute("disabled", position === 0);
    byId("redo").toggleAttribute("disabled", position === count);
    byId("purge").toggleAttribute("disabled", !entries.some(({kept}) => kept));
    const focused = [...list.children].indexOf(/** @type {Element} */ (document.activeElement));
    list.replaceChildren(this.makeItem(first, first ? counted(first, "earlier change") : "Start"),
                         ...entries.map((entry, i) => this.makeEntry(entry, first + i + 1)));
    /** @type {HTMLElement | undefined} */ (list.children[focused])?.focus({preventScroll: true});
    if (moved && !list.matches(":hover"))
      list.children[position - first].scrollIntoView({block: "nearest"});
  }

  /**
   * @param {number} position of the history when this is its newest change
   * @param {string} text
   */
  makeItem(position, text) {
    const state = {
      class: position > this.position && "undone",
      "aria-current": position === this.position && "step"
    };
    const item = make("button", {type: "button", title: text, ...state},
                      make("span", {class: "change"}, text));
    item.addEventListener("click", ({detail}) => detail > 1 || this.move(position - this.position));
    return item;
  }

  /**
   * @param {HistoryEntry} entry
   * @param {number} position
   */
  makeEntry(entry, position) {
    const item = this.makeItem(position, describeChange(entry));
    const problem =
        entry.problem ?? (entry.lossy ? "undo cannot bring back all of the old member" : "");
    const note = makeNote([entry.object, problem].filter(Boolean).join(": "));
    note.classList.toggle("bad", problem !== "");
    item.title += `\n${note.textContent}`;
    item.append(note);
    return item;
  }
}

/**
 * -1 for the keys of undo, 1 for those of redo, and else 0.
 * @param {KeyboardEvent} event
 */
function undoDirection({key, code, ctrlKey, metaKey, altKey, shiftKey}) {
  if (!(ctrlKey || metaKey) || altKey) return 0;
  const letter = /^[a-z]$/i.test(key) ? key.toLowerCase() : code.replace("Key", "").toLowerCase();
  return letter === "z" ? (shiftKey ? 1 : -1) : Number(letter === "y");
}

/**
 * Tells for a few seconds of something that has no row of its own.
 * @param {string} text
 */
function say(text, bad = false) {
  const toast = byId("said");
  toast.textContent = text;
  toast.classList.toggle("bad", bad);
  toast.animate({opacity: [1, 1]}, bad ? 8000 : 3000);
}
