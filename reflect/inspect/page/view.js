// The main pane: which object it shows, the way back and forward, and the object's end.

/**
 * An entry of the browser's history. With no link, it is the page of functions.
 * @typedef {{index: number, link?: Link}} Visit
 */

// Browsers limit how often the history may change, and a held arrow key would pass that.
const RECORD_DELAY_MS = 250;

class View {
  /**
   * @param {Connection} connection
   * @param {(id: string | undefined) => void} moved
   */
  constructor(connection, moved) {
    this.connection = connection;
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

  /** @param {Link | undefined} link */
  open(link, replace = !this.visit) {
    if (this.visit && link?.id === this.visit.link?.id) return;
    const index = (this.visit?.index ?? 0) + (replace ? 0 : 1);
    const visit = {index, link: link && { ...link, life: this.connection.life }};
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
    const {link, index} = this.visit;
    if (this.sheet) this.sheet.closed = true;
    const sheet = this.sheet = new Sheet(this.connection, this.memory, to => this.open(to));
    this.dead = false;
    byId("back").toggleAttribute("disabled", index === 0);
    byId("forward").toggleAttribute("disabled", index === this.lastIndex);
    this.moved(link?.id);
    this.connection.hurry();
    if (!link) return sheet.showFunctions();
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
   * Ids do not outlive the game. Takes the object that has the same name, type and path now.
   * @param {Link} link
   */
  async findAgain(link) {
    const {result} =
        await this.connection.send({op: "list", search: link.name ?? link.type, limit: 1000});
    /** @type {Link[]} */
    const objects = result?.objects ?? [];
    const alike = objects.filter(({name, type}) => name === link.name && type === link.type);
    const twin = alike.length === 1 ? alike[0] : alike.find(({path}) => path === link.path);
    if (twin && this.visit?.link === link) this.open(twin, true);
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
    const name = visit.link ? visit.link.name || visit.link.type : "Functions";
    setText(byId("name"), name);
    setText(byId("type"), visit.link?.name ? visit.link.type : "");
    setText(byId("fate"), this.dead ? `${name} has ended, and can no longer be changed.` : "");
    byId("fate").toggleAttribute("hidden", !this.dead);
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
    fields.replaceChildren(sheet.element);
    scroller.scrollTop = this.scrolls.get(index) ?? 0;
    if (refocus) index === this.shownIndex ? refocus() : byId("name").focus();
    this.shownIndex = index;
  }
}
