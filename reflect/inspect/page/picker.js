// Picks a colour by hue, saturation, brightness and opacity.

/** @param {number[]} hsv each from 0 to 1 */
function rgbOfHsv([hue, saturation, brightness]) {
  return [5, 3, 1].map(shift => {
    const k = (shift + 6 * hue) % 6;
    return brightness * (1 - saturation * clamp(Math.min(k, 4 - k), 0, 1));
  });
}

/**
 * @param {number[]} rgb
 * @param {number[]} old gives a grey its hue, and black its saturation
 */
function hsvOfRgb(rgb, old) {
  const [r, g, b] = rgb.map(channel => clamp(channel || 0, 0, 1));
  const high = Math.max(r, g, b), spread = high - Math.min(r, g, b);
  const sixths = high === r   ? (g - b) / spread
                 : high === g ? 2 + (b - r) / spread
                              : 4 + (r - g) / spread;
  return [spread ? (sixths + 6) % 6 / 6 : old[0], high ? spread / high : old[1], high];
}

class Picker {
  /**
   * @param {string} label
   * @param {boolean} hasAlpha
   * @param {(rgba: (number | undefined)[]) => void} change is given only the channels that change
   */
  constructor(label, hasAlpha, change) {
    this.hsv = [0, 0, 0];
    this.change = change;
    this.mark = make("span");
    this.shade = make("div", {
      class: "shade",
      tabindex: 0,
      role: "slider",
      "aria-label": `${label} saturation and brightness`
    },
                      this.mark);
    this.hue = make("input", {type: "range", class: "hue", max: 360, "aria-label": `${label} hue`});
    this.alpha = make("input", {
      type: "range",
      class: "alpha",
      max: 255,
      "aria-label": `${label} opacity`,
      hidden: !hasAlpha
    });
    this.element = make("div", {class: "picker"}, this.shade, this.hue, this.alpha);

    this.hue.addEventListener(
        "input", () => this.pick(this.hue.valueAsNumber / 360, this.hsv[1], this.hsv[2]));
    this.alpha.addEventListener(
        "input", () => change([undefined, undefined, undefined, this.alpha.valueAsNumber / 255]));
    this.shade.addEventListener("pointerdown", event => {
      this.point(event);
      followDrag(event, moved => this.point(moved));
    });
    this.shade.addEventListener("keydown", event => this.nudge(event));
  }

  /** @param {number[]} hsv */
  pick(...hsv) {
    this.hsv = hsv.map(part => clamp(part, 0, 1));
    this.change(rgbOfHsv(this.hsv));
  }

  /** @param {PointerEvent} event */
  point({clientX, clientY}) {
    const {left, bottom, width, height} = this.shade.getBoundingClientRect();
    this.pick(this.hsv[0], (clientX - left) / width, (bottom - clientY) / height);
  }

  /** @param {KeyboardEvent} event */
  nudge(event) {
    const way = {ArrowLeft: [-1, 0],
                 ArrowRight: [1, 0],
                 ArrowDown: [0, -1],
                 ArrowUp: [0, 1]}[event.key];
    if (!way || event.altKey) return;
    event.preventDefault();
    const step = event.shiftKey ? 0.1 : 0.01, [hue, saturation, brightness] = this.hsv;
    this.pick(hue, saturation + step * way[0], brightness + step * way[1]);
  }

  /** @param {number[]} rgba */
  show(rgba) {
    const rgb = rgba.slice(0, 3);
    // The colour that was just picked comes back rounded, which must not move the controls.
    const same = rgbOfHsv(this.hsv).every((channel, i) => Math.abs(channel - rgb[i]) < 0.003);
    if (!same) this.hsv = hsvOfRgb(rgb, this.hsv);
    const [degrees, across, up] = this.hsv.map((part, i) => Math.round(part * (i ? 100 : 360)));
    this.hue.valueAsNumber = degrees;
    this.alpha.valueAsNumber = 255 * clamp(rgba[3] || 0, 0, 1);
    Object.assign(this.mark.style, {left: `${across}%`, top: `${100 - up}%`});
    this.element.style.setProperty("--hue", hexOf(rgbOfHsv([this.hsv[0], 1, 1])));
    this.element.style.setProperty("--solid", hexOf(rgb));
    this.shade.setAttribute("aria-valuenow", String(across));
    this.shade.setAttribute("aria-valuetext", `saturation ${across}%, brightness ${up}%`);
  }
}
