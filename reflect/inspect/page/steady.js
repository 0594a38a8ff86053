// Keeps what is under the pointer where it is. While the user aims, lists hold their rows. Whatever
// else changes its height above the pointer is made up for by scrolling, or by padding.

const AIM_MS = 1500; // The user is taken to be aiming for this long after the pointer has moved.

class Steady {
  /**
   * @param {HTMLElement} scroller
   * @param {HTMLElement} content whose padding has the variables --above and --below
   */
  constructor(scroller, content) {
    this.scroller = scroller;
    this.content = content;
    this.pointer = {x: -1, y: -1, movedAt: 0};
    this.active = false;
    /** @type {Element | null} */
    this.anchor = null;
    this.top = this.scrollTop = this.above = this.below = 0;
    scroller.addEventListener("pointermove", event => this.follow(event));
    scroller.addEventListener("pointerdown", event => this.follow(event));
    scroller.addEventListener("pointerleave", () => this.release());
    scroller.addEventListener("scroll", () => this.settle());
    // A choice from a menu is meant to change the rows, and leaves the pointer anywhere.
    scroller.addEventListener("change", ({target}) => {
      if (target instanceof HTMLSelectElement) this.release();
    });
    new ResizeObserver(() => this.correct()).observe(content);
  }

  /** @param {PointerEvent} event */
  follow({type, clientX: x, clientY: y}) {
    if (type === "pointermove" && x === this.pointer.x && y === this.pointer.y) return;
    this.settle();
    this.pointer = {x, y, movedAt: performance.now()};
    this.active = true;
    this.mark();
  }

  /** Follows a scroll by the user, or else makes up for what has changed. */
  settle() { this.scroller.scrollTop === this.scrollTop ? this.correct() : this.mark(); }

  /**
   * Makes up for a change at once, so that no click can come in between.
   * @param {() => void} change
   */
  during(change) {
    this.settle();
    change();
    this.correct();
  }

  /** Lets all move, until the pointer does. */
  release() {
    this.active = false;
    this.anchor = null;
    this.pad(0, 0);
  }

  /** @param {Element} list tells whether its rows must stay as they are */
  holds(list) {
    const {top, bottom} = list.getBoundingClientRect(), {y, movedAt} = this.pointer;
    return this.active && (performance.now() - movedAt < AIM_MS || (top <= y && y <= bottom));
  }

  /** Notes where the line under the pointer is, or the last one above it. */
  mark() {
    if (!this.active) return;
    this.scrollTop = this.scroller.scrollTop;
    this.anchor = null;
    for (const line of this.content.querySelectorAll(".line, .tools, .gap")) {
      const {top, height} = line.getBoundingClientRect();
      if (!height) continue;
      if (top > this.pointer.y) break;
      this.anchor = line;
      this.top = top;
    }
  }

  correct() {
    if (!this.anchor?.isConnected || !this.anchor.clientHeight) return this.mark();
    const {scroller} = this, shift = this.anchor.getBoundingClientRect().top - this.top;
    if (Math.abs(shift) < 0.5) return;
    const wanted = scroller.scrollTop + shift - this.above;
    this.pad(Math.max(0, -wanted), 0);
    const filled = this.content.offsetHeight;
    this.pad(this.above, wanted > 0 ? Math.max(0, wanted + scroller.clientHeight - filled) : 0);
    scroller.scrollTop = Math.max(0, wanted);
    this.scrollTop = scroller.scrollTop;
  }

  /**
   * @param {number} above
   * @param {number} below
   */
  pad(above, below) {
    this.content.style.setProperty("--above", `${this.above = above}px`);
    this.content.style.setProperty("--below", `${this.below = below}px`);
  }
}

/**
 * An empty place as tall as a row that has gone.
 * @param {HTMLElement} row
 */
function makeGap(row) {
  const gap = make("div", {class: "gap note"}, "removed"), style = getComputedStyle(row);
  Object.assign(gap.style,
                {height: `${row.getBoundingClientRect().height}px`, margin: style.margin});
  return gap;
}
