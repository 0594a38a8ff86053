// Keeps live values away from a widget while the user is at work in it.

const TEXT_BOXES = "textarea, input[type=text], input[type=number], input:not([type])";
const MENUS = "select, input[type=color]";

class Guard {
  /**
   * @param {HTMLElement} element
   * @param {() => void} release called when the user may have finished
   * @param {() => void} cancel called when the user presses Escape in a drag
   */
  constructor(element, release, cancel) {
    this.element = element;
    this.pressed = false;
    this.editing = false;
    this.cancelled = false;    // The rest of this drag is ignored.
    this.record = newRecord(); // It names the press of a key or of the pointer.
    /** @param {() => void} change */
    const end = change => {
      change();
      setTimeout(release); // after the widget's own handlers, which may write
    };
    const begin = () => end(() => this.editing = true);
    for (const name of ["focusin", "input"]) element.addEventListener(name, begin, true);
    element.addEventListener("focusout", () => end(() => {}));
    element.addEventListener("keydown", event => {
      if (["Control", "Meta", "Shift", "Alt"].includes(event.key)) return;
      if (!event.repeat && !this.pressed) this.record = newRecord();
      const undoes =
          undoDirection(event) < 0 || (undoDirection(event) && !isTypedIn(document.activeElement));
      if (!isEnter(event) && event.key !== "Escape" && !undoes) return begin();
      end(() => this.editing = false);
    }, true);
    element.addEventListener("pointerdown", () => {
      this.pressed = this.editing = true;
      this.cancelled = false;
      this.record = newRecord();
      const over = new AbortController();
      addEventListener("keydown", ({key}) => {
        if (key !== "Escape" || this.cancelled) return;
        this.cancelled = true;
        cancel();
      }, {signal: over.signal, capture: true});
      const lift = () => end(() => {
        this.pressed = false;
        setTimeout(() => this.cancelled = false); // A slider's last input may follow the release.
        over.abort();
      });
      for (const name of ["pointerup", "pointercancel", "contextmenu", "mousemove"]) {
        // A menu swallows the release, which then shows only in the next move.
        addEventListener(name, event => {
          if (name !== "mousemove" || !(/** @type {MouseEvent} */ (event).buttons)) lift();
        }, {signal: over.signal, capture: true});
      }
    }, true);
  }

  isBusy() {
    const focused = document.activeElement;
    if (this.cancelled) return false;
    if (this.pressed) return true;
    if (!focused || !this.element.contains(focused)) return false;
    if (focused.matches(TEXT_BOXES)) return this.editing;
    if (!focused.matches(MENUS)) return false;
    return CSS.supports("selector(:open)") ? focused.matches(":open") : this.editing;
  }
}
