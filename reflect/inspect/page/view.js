// The main pane: which object it shows, the way back and forward, and the object's end.

/**
 * An entry of the browser's history. It shows an object, or else one of the pages.
 * @typedef {{index: number, link?: Link, page?: string, standsIn?: boolean}} Visit
 */

/** @type {Record<string, string>} */
const PAGE_NAMES = {
  functions: "Functions",
  globals: "Globals",
  mods: "Mods"
};

// Browsers limit how often the history may change, and a held arrow key would pass that.
const RECORD_DELAY_MS = 250;

class View {
  /**
   * @param {Services} services
   * @param {(id: string | undefined) => void} moved
   */
  constructor(services, moved) {
    this.services = services;
    this.connection = services.connection;
    this.moved = moved;
    /** @type {Memory} */
    this.memory = {folds: new Map(), pages: new Map(), drafts: new Map()};
    /** @type {Visit | undefined} */
    this.visit = history.state ?? undefined;
    /** @type {Sheet | undefined} */
    this.sheet = undefined;
    /** @type {Map<number, number>} */
    this.scrolls = new Map();
    this.lastIndex = this.visit?.index ?? 0;
    this.shownIndex = -1;
    this.dead = this.cut = false;
    this.recording = 0;
    byId("back").addEventListener("click", () => history.back());
    byId("forward").addEventListener("click", () => history.forward());
    addEventListener("popstate", ({state}) => {
      clearTimeout(this.recording);
      state ? this.enter(state) : this.record(); // An address that the user put in has no state.
    });
  }

  /** Writes the visit into the history's present entry. */
  record() {
    clearTimeout(this.recording);
    if (this.visit) history.replaceState(this.visit, "");
  }

  /**
   * @param {Link | string} target an object, or the name of a page
   * @param {boolean} standsIn true if it takes the place of an earlier run's object
   */
  open(target, replace = !this.visit, standsIn = false) {
    const [link, page] = typeof target === "string" ? [undefined, target] : [target, undefined];
    if (this.visit && link?.id === this.visit.link?.id && page === this.visit.page) return;
    const index = (this.visit?.index ?? 0) + (replace ? 0 : 1);
    const visit = {index, page, standsIn, link: link && { ...link, life: this.connection.life }};
    this.scrolls.delete(index);
    if (replace) {
      this.shownIndex = -1;
      clearTimeout(this.recording);
      this.recording = setTimeout(() => this.record(), RECORD_DELAY_MS);
    } else {
      this.record();
      history.pushState(visit, "");
      this.lastIndex = index;
    }
    this.enter(visit);
  }

  /** @param {Visit} visit */
  enter(visit) {
    this.visit = visit;
    this.lastIndex = Math.max(this.lastIndex, visit.index);
    this.rebuild();
  }

  /** The new sheet fills out of sight, so that the page neither flickers nor loses its place. */
  rebuild() {
    if (!this.visit) return;
    const {link, index, page = "functions"} = this.visit;
    if (this.sheet) this.sheet.closed = true;
    const sheet = this.sheet = new Sheet(this.services, this.memory, to => this.open(to));
    this.dead = false;
    byId("back").toggleAttribute("disabled", index === 0);
    byId("forward").toggleAttribute("disabled", index === this.lastIndex);
    this.moved(link?.id);
    this.connection.hurry();
    if (!link) return sheet.showPage(page);
    const request = () => ({op: "get", path: link.id, depth: 1, limit: 1});
    sheet.watch({element: sheet.element, request, receive: outcome => this.check(link, outcome)});
    sheet.showObject(link);
  }

  /**
   * @param {Link} link
   * @param {Outcome} outcome of reading the object
   */
  check(link, {result, error}) {
    if (result) {
      link.life = this.connection.life;
      link.name = nameIn(result.value) || link.name;
      link.serial = serialIn(result.value);
      if (this.sheet) this.sheet.title = titleOf(link);
      if (result.type === link.type) return;
      link.type = result.type;
      return this.rebuild();
    }
    if (error?.code !== "dead" && error?.code !== "not_found") return;
    this.dead = true;
    if (this.sheet) this.sheet.closed = true;
    if (link.life !== this.connection.life) this.findAgain(link);
  }

  /**
   * Ids do not outlive the game. If just one object has the same name, type and `id` field now,
   * it stands in, and the page says so.
   * @param {Link} link
   */
  async findAgain(link) {
    const {result} =
        await this.connection.send({op: "list", search: link.name ?? link.type, limit: 1000});
    /** @type {Link[]} */
    const objects = result?.objects ?? [];
    const alike = objects.filter(({name, type, serial}) => {
      return name === link.name && type === link.type && serial === link.serial;
    });
    if (alike.length === 1 && this.visit?.link === link) this.open(alike[0], true, true);
  }

  /** @param {string} name */
  fate(name) {
    if (this.dead && this.visit?.link?.life !== this.connection.life)
      return `${name} was in an earlier run of the game.`;
    if (this.dead) return `${name} has ended, and can no longer be changed.`;
    return this.visit?.standsIn ? `The game has restarted. This is the new run's ${name}.` : "";
  }

  /** An undo can bring back the object that is shown. */
  watches() {
    const link = this.visit?.link, request = () => ({op: "get", path: link?.id, depth: 0});
    if (!this.dead) return this.sheet?.liveWatches() ?? [];
    const receive = (/** @type {Outcome} */ {result}) => result && this.dead && this.rebuild();
    return [{element: byId("fate"), request, receive}];
  }

  /** @param {boolean} cut true if the game is out of reach */
  setCut(cut) {
    this.cut = cut;
    byId("fields").toggleAttribute("disabled", cut || this.dead);
  }

  /** Call after each turn. */
  update() {
    const {sheet, visit} = this;
    if (!sheet || !visit) return;
    sheet.redraw();
    if (!sheet.element.isConnected && !sheet.isFilled()) return;
    const name = visit.link ? visit.link.name || visit.link.type || "The object"
                            : PAGE_NAMES[visit.page ?? "functions"];
    setText(byId("name"), name);
    setText(byId("type"), visit.link?.name ? visit.link.type : "");
    setText(byId("fate"), this.fate(name));
    byId("fate").hidden = !this.fate(name);
    setText(byId("serial"), visit.link ? tagOf(visit.link) : "");
    setText(byId("title"), `${name} · Albedo inspector`);
    this.setCut(this.cut);
    if (!sheet.element.isConnected) this.swapIn(sheet, visit.index);
  }

  /**
   * @param {Sheet} sheet
   * @param {number} index
   */
  swapIn(sheet, index) {
    const fields = byId("fields"), scroller = byId("sheet");
    const refocus = fields.contains(document.activeElement) && markFocus(fields);
    this.scrolls.set(this.shownIndex, scroller.scrollTop);
    this.services.steady.release();
    fields.replaceChildren(sheet.element);
    scroller.scrollTop = this.scrolls.get(index) ?? 0;
    if (refocus) index === this.shownIndex ? refocus() : byId("name").focus();
    this.shownIndex = index;
  }
}
