// Keeps live values away from a widget while the user is at work in it.

const TEXT_BOXES = "textarea, input[type=text], input[type=number], input:not([type])";
const MENUS = "select, input[type=color]";

class Guard {
  /**
   * @param {HTMLElement} element
   * @param {() => void} release called when the user may have finished
   */
  constructor(element, release) {
    this.element = element;
    this.pressed = false;
    this.editing = false;
    /** @param {() => void} change */
    const end = change => {
      change();
      setTimeout(release); // after the widget's own handlers, which may write
    };
    const begin = () => this.editing = true;
    for (const name of ["focusin", "input"]) element.addEventListener(name, begin, true);
    element.addEventListener("focusout", () => end(() => {}));
    element.addEventListener("keydown", event => {
      if (!isEnter(event) && event.key !== "Escape") return begin();
      end(() => this.editing = false);
    }, true);
    element.addEventListener("pointerdown", () => {
      this.pressed = this.editing = true;
      const over = new AbortController();
      const lift = () => end(() => {
        this.pressed = false;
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
    if (this.pressed) return true;
    if (!focused || !this.element.contains(focused)) return false;
    if (focused.matches(TEXT_BOXES)) return this.editing;
    if (!focused.matches(MENUS)) return false;
    return CSS.supports("selector(:open)") ? focused.matches(":open") : this.editing;
  }
}
