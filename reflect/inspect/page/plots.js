// Numbers that are pinned to plots. The game samples each once a frame, and the page fetches what
// is new at every turn.

const PLOT_FRAMES = 600;

class Plots {
  /** @param {Connection} connection */
  constructor(connection) {
    this.connection = connection;
    /** @type {Map<string, Plot>} */
    this.byPath = new Map();
  }

  watches() { return [...this.byPath.values()].map(plot => plot.watch); }

  /**
   * @param {string} path
   * @param {string} title
   */
  toggle(path, title) {
    const old = this.byPath.get(path);
    this.connection.send({op: "samples", path, stop: true});
    old?.element.remove();
    this.byPath.delete(path);
    if (!old) {
      const plot = new Plot(path, title, this.connection, () => this.toggle(path, title));
      this.byPath.set(path, plot);
      byId("plots").append(plot.element);
    }
    for (const pin of document.querySelectorAll(".pin")) this.showPin(pin);
  }

  clear() { [...this.byPath.keys()].forEach(path => this.toggle(path, "")); }

  /** @param {Element} pin */
  showPin(pin) {
    pin.setAttribute("aria-pressed", String(this.byPath.has(pin.getAttribute("data-path") ?? "")));
  }
}

/**
 * The button that plots a box's number, if that is in the game. Alt+P in the box presses it.
 * @param {Slot} slot
 * @param {HTMLElement} box
 */
function makePin({sheet, place, label}, box) {
  if (!(place instanceof GamePlace)) return undefined;
  const toggle = () => sheet.plots.toggle(place.path, `${sheet.title} · ${label}`);
  const pin = makeButton("∿", `Plot ${label}`, toggle);
  Object.assign(pin, {className: "pin", tabIndex: -1, title: `Plot ${label} (Alt+P)`});
  pin.dataset.path = place.path;
  sheet.plots.showPin(pin);
  box.addEventListener("keydown", event => {
    if (!event.altKey || event.code !== "KeyP") return;
    event.preventDefault();
    toggle();
  });
  return pin;
}

class Plot {
  /**
   * @param {string} path
   * @param {string} title
   * @param {Connection} connection
   * @param {() => void} close
   */
  constructor(path, title, connection, close) {
    /** @type {(number | null)[]} */
    this.samples = [];
    this.next = 0;
    this.canvas = make("canvas", {role: "img", "aria-label": `${title} over time`});
    this.figures = {now: make("b"), least: make("b"), greatest: make("b")};
    this.problem = make("span", {class: "note bad"});
    const reset = makeButton("↺", `Restart the plot of ${title}`, () => {
      connection.send({op: "samples", path, stop: true});
      this.samples = [];
      this.next = 0;
    });
    const figures = Object.entries(this.figures)
                        .map(([name, figure]) => make("span", {class: name}, `${name} `, figure));
    this.element = make("figure", {class: "plot"},
                        make("figcaption", {class: "bar"}, make("h3", {title}, title), this.problem,
                             reset, makeButton("×", `Unpin ${title}`, close)),
                        this.canvas, make("div", {class: "figures"}, ...figures));
    /** @type {Watch} */
    this.watch = {
      element: this.element,
      request: () => ({op: "samples", path, since: this.next}),
      receive: outcome => this.receive(outcome)
    };
  }

  /** @param {Outcome} outcome */
  receive({result, error}) {
    setText(this.problem, error?.code === "dead" ? "ended" : error?.message ?? "");
    if (!result) return;
    const {next, values} = result, isContinued = next - values.length === this.next;
    this.samples = [...(isContinued ? this.samples : []), ...values].slice(-PLOT_FRAMES);
    this.next = next;
    const numbers = {...result, now: this.samples[this.samples.length - 1]};
    for (const [name, figure] of Object.entries(this.figures)) {
      setText(figure, typeof numbers[name] === "number" ? roundForReading(numbers[name]) : "–");
      figure.title = String(numbers[name] ?? "");
    }
    this.draw();
  }

  /** The newest frame is at the right edge, and the scale fits the frames that are shown. */
  draw() {
    const {canvas, samples} = this, {clientWidth: width, clientHeight: height} = canvas;
    Object.assign(canvas, {width: width * devicePixelRatio, height: height * devicePixelRatio});
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const known = /** @type {number[]} */ (samples.filter(sample => sample !== null));
    if (!known.length) return;
    const low = Math.min(...known), high = Math.max(...known), margin = 4;
    const style = getComputedStyle(canvas);
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(
        pen,
        {strokeStyle: style.color, lineWidth: 1.5, lineJoin: "round", font: "10px sans-serif"});
    samples.forEach((sample, i) => {
      if (sample === null) return;
      const x = width * (1 - (samples.length - 1 - i) / (PLOT_FRAMES - 1));
      const y =
          margin + (height - 2 * margin) * (high > low ? (high - sample) / (high - low) : 0.5);
      i && samples[i - 1] !== null ? pen.lineTo(x, y) : pen.moveTo(x, y);
    });
    pen.stroke();
    pen.fillStyle = style.getPropertyValue("--faint");
    pen.fillText(roundForReading(high), 3, 11);
    pen.fillText(roundForReading(low), 3, height - 3);
  }
}
