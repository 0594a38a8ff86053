// The object list. The game searches it, and only the rows near those in view are fetched.

const ROW_HEIGHT = 24; // as in page.css
const ROW_BLOCK = 40;  // Rows are fetched in whole blocks, so that a small scroll needs no request.
const MAX_ROWS = 500000; // Browsers limit an element's height.

// The game walks all its objects to answer, so a long list is read less often.
const LIST_PERIOD_MS = 1000;
const OBJECTS_PER_MS = 20;

class ObjectList {
  /**
   * @param {Connection} connection
   * @param {(link: Link, replace?: boolean) => void} open
   */
  constructor(connection, open) {
    this.connection = connection;
    this.open = open;
    this.box = byId("objects");
    this.search = /** @type {HTMLInputElement} */ (byId("search"));
    this.loaded = {search: "", offset: 0, total: 0, objects: /** @type {Link[]} */ ([])};
    /** @type {string | undefined} */
    this.chosen = undefined;
    this.cursor = -1;
    this.wanted = false;   // Open the row at the cursor once it is here.
    this.entering = false; // Open the first match once the search is answered, if it has one.
    this.hovered = false;
    this.walking = false; // A run of arrow keys makes one entry in the history.
    this.asked = "";
    /** @type {Watch} */
    this.watch = {
      element: this.box,
      period: LIST_PERIOD_MS,
      request: () => this.request(),
      receive: outcome => this.receive(outcome)
    };
    this.listen();
  }

  listen() {
    this.search.addEventListener("input", () => {
      this.box.scrollTop = 0;
      this.cursor = -1;
      this.wanted = this.entering = false;
      this.fetchIfMoved();
    });
    this.search.addEventListener("keydown", event => {
      if (event.key !== "ArrowDown" && !isEnter(event)) return;
      event.preventDefault();
      this.entering = true;
      this.refresh();
    });
    this.box.addEventListener("pointermove", () => this.hovered = true);
    this.box.addEventListener("pointerleave", () => {
      this.hovered = false;
      this.refresh();
    });
    this.box.addEventListener("scroll", () => this.fetchIfMoved());
    new ResizeObserver(() => this.fetchIfMoved()).observe(this.box);
    this.box.addEventListener("keydown", event => this.press(event));
    this.box.addEventListener("blur", () => this.walking = false);
    // On the press, as the row may hold another object by the time of the release.
    this.box.addEventListener("mousedown", ({target, button}) => {
      const row = /** @type {Element} */ (target).closest("[role=option]");
      if (!row || button) return;
      this.cursor = Number(row.getAttribute("aria-posinset")) - 1;
      this.walking = false;
      this.open(this.loaded.objects[this.cursor - this.loaded.offset]);
      this.draw();
    });
  }

  request() {
    const block = Math.floor(this.box.scrollTop / ROW_HEIGHT / ROW_BLOCK);
    const blocks = Math.ceil(this.box.clientHeight / ROW_HEIGHT / ROW_BLOCK) + 2;
    const offset = Math.max(0, block - 1) * ROW_BLOCK;
    return {
      op: "list",
      search: this.search.value.trim(),
      offset,
      limit: blocks * ROW_BLOCK,
      wide: true
    };
  }

  fetchIfMoved() {
    if (this.asked !== (this.asked = encode(this.request()))) this.refresh();
  }

  refresh() {
    this.watch.due = 0;
    this.connection.hurry();
  }

  /** @param {Outcome} outcome */
  receive({result, error}) {
    const {search, offset, limit} = this.request(), old = this.loaded;
    const held = this.hovered && !this.entering && !this.wanted && old.search === search &&
                 old.offset === offset;
    this.loaded = {search, offset, total: 0, objects: [], ...result};
    const {total} = this.loaded;
    if (held) this.keepPlaces(old, limit);
    const {objects} = this.loaded,
          noun = search ? counted(total, "match", "matches") : counted(total, "object");
    setText(byId("count"),
            error?.message ?? (total > MAX_ROWS ? `${noun}; search to reach the last` : noun));
    if (!search) this.watch.period = Math.max(LIST_PERIOD_MS, total / OBJECTS_PER_MS);
    const chosenAt = objects.findIndex(({id}) => id === this.chosen);
    if (chosenAt >= 0 && !this.wanted) this.cursor = offset + chosenAt;
    if (this.entering && total && document.activeElement === this.search) {
      this.box.focus();
      this.moveTo(0);
    }
    this.entering = false;
    this.openIfWanted();
    this.draw();
  }

  /**
   * Under the pointer, each object keeps its row, even if it has gone. New ones go at the end.
   * @param {ObjectList["loaded"]} old
   * @param {number} limit
   */
  keepPlaces(old, limit) {
    const {loaded} = this, fresh = new Map(loaded.objects.map(link => [link.id, link]));
    const isWhole = loaded.objects.length === loaded.total,
          known = new Set(old.objects.map(({id}) => id));
    const kept = old.objects.map(link => fresh.get(link.id) ?? {...link, gone: isWhole});
    loaded.objects = [...kept, ...loaded.objects.filter(({id}) => !known.has(id))].slice(0, limit);
    loaded.total = Math.max(loaded.total, old.total, loaded.offset + loaded.objects.length);
  }

  /** The rows of an earlier run are not worth holding. */
  forget() { this.loaded = {...this.loaded, total: 0, objects: []}; }

  /** @param {KeyboardEvent} event */
  press(event) {
    const page = Math.floor(this.box.clientHeight / ROW_HEIGHT);
    const step = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -page,
      PageDown: page,
      Home: -Infinity,
      End: Infinity,
      Enter: 0
    }[event.key];
    if (step === undefined || event.altKey) return;
    event.preventDefault();
    this.moveTo(clamp(this.cursor + step, 0, Math.min(this.loaded.total, MAX_ROWS) - 1));
  }

  /** @param {number} index */
  moveTo(index) {
    const top = index * ROW_HEIGHT;
    this.cursor = index;
    this.wanted = true;
    this.box.scrollTop = clamp(this.box.scrollTop, top + ROW_HEIGHT - this.box.clientHeight, top);
    this.fetchIfMoved();
    this.openIfWanted();
    this.draw();
  }

  openIfWanted() {
    const {search, offset, objects} = this.loaded, link = objects[this.cursor - offset];
    if (!this.wanted || !link || search !== this.request().search) return;
    const moves = link.id !== this.chosen;
    this.wanted = false;
    this.open(link, this.walking || undefined);
    this.walking = this.walking || moves;
  }

  /** @param {string | undefined} id */
  choose(id) {
    this.chosen = id;
    this.draw();
  }

  draw() {
    const {search, offset, total, objects} = this.loaded, rows = byId("rows");
    rows.style.height = `${Math.min(total, MAX_ROWS) * ROW_HEIGHT}px`;
    while (rows.children.length > objects.length) rows.lastElementChild?.remove();
    while (rows.children.length < objects.length) {
      rows.append(make("div", {role: "option"}, make("span", {class: "name"}),
                       make("span", {class: "tag"}), makeNote()));
    }
    objects.forEach((link, i) => {
      const {id, name = "", type, path = "", depth = 0, gone} = link;
      const row = /** @type {HTMLElement} */ (rows.children[i]), index = offset + i;
      Object.assign(row, {
        id: `object-${index}`,
        title: `${name}\n${path}`,
        className: `${index === this.cursor ? "cursor" : ""} ${gone ? "gone" : ""}`.trim()
      });
      Object.assign(row.style, {
        top: `${index * ROW_HEIGHT}px`,
        paddingLeft: `${14 + (search ? 0 : 12 * Math.min(depth, 8))}px`
      });
      row.setAttribute("aria-selected", String(id === this.chosen));
      row.setAttribute("aria-posinset", String(index + 1));
      row.setAttribute("aria-setsize", String(total));
      setText(row.children[0], name);
      setText(row.children[1], depth ? tagOf(link) : "");
      setText(row.children[2], type);
    });
    this.box.setAttribute("aria-activedescendant",
                          objects[this.cursor - offset] ? `object-${this.cursor}` : "");
  }
}
