// Joins a widget to its value. The widget is shown no value while the user is at work in it or its
// write is under way, and the newest as soon as that is over.

const CHECK_DELAY_MS = 250; // An argument is checked once the typing rests.

/** @implements {WidgetTools} */
class Binding {
  /**
   * @param {Row} row
   * @param {Slot} slot
   * @param {HTMLElement} parent
   * @param {WidgetMaker} maker
   */
  constructor(row, slot, parent, maker) {
    this.row = row;
    this.place = slot.place;
    this.parent = parent;
    /** @type {unknown} */
    this.value = undefined;
    this.shown = "";
    this.writes = this.checking = 0;
    /** @type {{record: string, start: unknown} | undefined} */
    this.written = undefined;
    this.guard = new Guard(parent, () => this.refresh(true), () => this.cancel());
    this.widget = maker(slot, value => this.set(value), this);
    parent.append(this.widget.element, this.widget.pin ?? "");
  }

  newest() { return this.value; }

  /** @param {unknown} value */
  receive(value) {
    this.value = value;
    this.refresh();
  }

  refresh(anew = false) {
    const busy = this.guard.isBusy();
    if (anew || busy || this.writes) this.shown = "";
    this.markHeld(busy && !this.guard.pressed);
    if (busy || this.writes || !this.widget || this.value === undefined) return;
    if (this.shown !== (this.shown = encode(this.value))) this.widget.show(this.value);
  }

  /**
   * A box that is not live says so, with the value that the game has.
   * @param {boolean} held
   */
  markHeld(held) {
    const {parent, value} = this;
    if (!held || !(this.place instanceof GamePlace) || !document.activeElement?.matches(TEXT_BOXES))
      return parent.removeAttribute("data-held");
    parent.dataset.held = typeof value === "object"
                              ? "not live"
                              : `not live · game: ${describeValue(value).slice(0, 24)}`;
  }

  /** @param {Promise<Outcome>} command */
  async finish(command) {
    clearTimeout(this.checking);
    this.writes++;
    this.row.answer(await command);
    this.writes--;
    this.refresh(true);
  }

  /** @param {unknown} value */
  set(value) {
    const {record, cancelled} = this.guard;
    if (cancelled) return this.refresh(true);
    if (this.written?.record !== record) this.written = {record, start: this.value};
    this.finish(this.place.write(value, record));
  }

  /** @param {number | bigint} by */
  nudge(by) {
    this.guard.editing = false;
    if (this.place instanceof GamePlace) this.finish(this.place.nudge(by, this.guard.record));
  }

  cancel() {
    const {written} = this;
    if (written?.record === this.guard.record)
      this.finish(this.place.cancel(written.record, written.start));
  }

  /** @param {unknown} value */
  check(value) {
    const {place} = this;
    if (!(place instanceof PagePlace)) return;
    clearTimeout(this.checking);
    this.checking = setTimeout(async () => {
      if (isTypedIn(document.activeElement))
        this.row.report((await place.check(value))?.error?.message);
    }, CHECK_DELAY_MS);
  }
}
