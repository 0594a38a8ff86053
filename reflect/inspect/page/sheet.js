// The rows of one object, and the reads that keep them live.

/**
 * What outlasts a sheet, through a visit elsewhere or a reload.
 * @typedef {object} Memory
 * @property {Map<string, boolean>} folds by slot key
 * @property {Map<string, number>} pages by path
 * @property {Map<string, Record<string, any>>} drafts the arguments of calls
 */

/** @typedef {{connection: Connection, steady: Steady, plots: Plots}} Services */

class Sheet {
  /**
   * @param {Services} services
   * @param {Memory} memory
   * @param {(link: Link) => void} visit
   */
  constructor({connection, steady, plots}, {folds, pages, drafts}, visit) {
    this.connection = connection;
    this.steady = steady;
    this.plots = plots;
    this.title = "";
    this.database = connection.database;
    this.folds = folds;
    this.pages = pages;
    this.drafts = drafts;
    this.visit = visit;
    this.element = make("div");
    this.closed = false;
    /** @type {Watch[]} */
    this.watches = [];
    /** @type {Map<() => void, Element>} */
    this.redraws = new Map();
  }

  /** @param {Link} link */
  showObject(link) {
    const slot = objectSlot(this, link), methods = methodsOf(this.database, link.type);
    if (slot.doc) this.element.append(make("p", {class: "note doc"}, slot.doc));
    fillObject(slot, this.element.appendChild(make("div", {class: "object"})));
    if (!methods.length) return;
    const section = makeSection(slot, "Functions",
                                parent => fillCalls({...slot, depth: 1}, methods, parent, link));
    this.element.append(section.row.element);
    section.restore(true);
  }

  /** @param {string} page */
  showPage(page) {
    const slot = objectSlot(this, {type: ""});
    this.title = PAGE_NAMES[page];
    if (page === "functions") fillCalls(slot, this.database.functions, this.element);
    if (page === "mods") fillMods(slot, this.element);
    if (page === "globals") fillGlobals(slot, this.element);
  }

  /** @param {Watch} watch */
  watch(watch) {
    const {element, receive} = watch;
    this.watches.push({...watch, receive: outcome => this.shows(element) && receive(outcome)});
    this.connection.hurry();
  }

  /** @param {Element} element */
  shows(element) { return !this.closed && this.element.contains(element); }

  /** The reads that are still of use. */
  liveWatches() { return this.watches = this.watches.filter(({element}) => this.shows(element)); }

  /** True once every row has had a value. */
  isFilled() { return this.liveWatches().every(watch => watch.due !== undefined); }

  /** Shows the values that are in the page, not in the game. */
  redraw() {
    for (const [draw, element] of this.redraws) {
      this.shows(element) ? draw() : this.redraws.delete(draw);
    }
  }

  /**
   * @param {Record<string, unknown>} request
   * @returns {Promise<Outcome>}
   */
  send(request) { return this.connection.send(request); }

  /**
   * @param {string} key
   * @param {Record<string, any>} blank
   */
  draft(key, blank) {
    const draft = this.drafts.get(key) ?? blank;
    this.drafts.set(key, draft);
    return draft;
  }
}

/**
 * Notes where the user is in a sheet and what they are typing, and returns the function that takes
 * them to the same place in the sheet that replaces it.
 * @param {HTMLElement} parent
 */
function markFocus(parent) {
  /** @param {Element} control */
  const identify = control => {
    const key = control.closest(".row")?.getAttribute("data-key");
    return [key, control.getAttribute("type"), control.getAttribute("aria-label")].join();
  };
  const focused = /** @type {HTMLInputElement} */ (document.activeElement);
  const identity = identify(focused), typed = isTypedIn(focused);
  forgetTyping(focused); // or its removal would write it
  return () => {
    const twin = [...parent.querySelectorAll(focused.tagName)].find(c => identify(c) === identity);
    if (!(twin instanceof HTMLElement)) return;
    twin.focus({preventScroll: true});
    if (!typed) return;
    Object.assign(twin, {value: focused.value});
    twin.dispatchEvent(new Event("input", {bubbles: true}));
  };
}
