// Widgets for one number: a box that can be typed in, stepped and dragged, and a slider.

const DRAG_SLACK = 4; // pixels that a click may move
const REST_MS = 700;  // A number that changes again within this time is rounded.

/**
 * `step(0.1f)` arrives as 0.10000000149.
 * @param {number} value
 */
function asWritten(value) {
  const short = tidy(value, 7);
  return Math.fround(short) === Math.fround(value) && !Number.isInteger(value) ? short : value;
}

/** @param {Slot} slot */
function stepOf({type, attributes}) {
  const step = asWritten(Number(attributes.step));
  if (!(step > 0 && step < Infinity)) return undefined;
  return isInteger(type) ? Math.ceil(step) : step;
}

/**
 * The least and greatest value of an integer's type.
 * @param {Slot} slot
 */
function integerBounds({type, bits}) {
  const span = 1n << BigInt(bits ?? 8 * (type.size ?? 8));
  return type.kind === "uint" ? [0n, span - 1n] : [-span / 2n, span / 2n - 1n];
}

/**
 * Where some steps lead from a value, within its range.
 * @param {Slot} slot
 * @param {string} text
 * @param {number} steps
 * @param {number} usual the step of a float that has none
 */
function stepped(slot, text, steps, usual) {
  const from = String(parseNumber(text)), {range = [-Infinity, Infinity]} = slot.attributes;
  if (!isInteger(slot.type)) {
    const step = stepOf(slot) ?? usual, to = Number(from) + steps * step;
    const decimals = clamp(5 - Math.floor(Math.log10(step)), 0, 100);
    if (!Number.isFinite(to)) return undefined;
    return clamp(tidy(Number(to.toFixed(decimals))), toNumber(range[0]), toNumber(range[1]));
  }
  if (exactInteger(from) === undefined) return undefined;
  let to = BigInt(from) + BigInt(steps) * BigInt(stepOf(slot) ?? 1);
  for (const bounds of [range, integerBounds(slot)]) {
    const [low, high] = bounds.map(bound => exactInteger(bound) ?? to);
    to = to < low ? low : to > high ? high : to;
  }
  return to;
}

/** @type {WidgetMaker} */
function numberWidget(slot, set, tools) {
  const box = makeBox(slot.label, "number", slot.readonly);
  const widget = {element: box, pin: makePin(slot, box), show: numberShower(box)};
  if (slot.readonly) return widget;
  /** @param {number | bigint | undefined} value */
  const change = value => {
    if (value === undefined) return;
    showNumber(box, value);
    set(value);
  };
  onCommit(box, () => set(parseNumber(box.value)));
  box.addEventListener("input", () => tools.check(parseNumber(box.value)));
  box.addEventListener("keydown", event => {
    const steps = ({ArrowUp: 1, ArrowDown: -1}[event.key] ?? 0) * (event.shiftKey ? 10 : 1);
    if (!steps) return;
    event.preventDefault();
    if (slot.place instanceof GamePlace && !isTypedIn(box)) {
      return tools.nudge(isInteger(slot.type) ? BigInt(steps) * BigInt(stepOf(slot) ?? 1)
                                              : steps * (stepOf(slot) ?? 0.1));
    }
    const next = stepped(slot, box.value, steps, 0.1);
    if (next !== undefined) forgetTyping(box);
    change(next);
  });
  scrub(box, () => formatNumber(tools.newest()), (text, pixels) => {
    const coarse = isInteger(slot.type) || stepOf(slot);
    change(stepped(slot, text, Math.round(coarse ? pixels / DRAG_SLACK : pixels), 0.01));
  });
  return widget;
}

/**
 * Keeps the digits that can be read as they go by, and all of an integer's.
 * @param {number} value
 */
function roundForReading(value) {
  const size = Math.abs(value), exact = formatNumber(value);
  if (Number.isSafeInteger(value)) return exact;
  const rounded = size < 0.001 || size >= 1e15 ? value.toExponential(2)
                                               : value.toFixed(size < 10     ? 3
                                                               : size < 1000 ? 2
                                                                             : 1);
  return rounded.length < exact.length ? rounded : exact;
}

/**
 * Shows a number rounded while it keeps changing, and whole once it rests or its box has the focus.
 * @param {HTMLInputElement} box
 */
function numberShower(box) {
  /** @type {unknown} */
  let newest;
  let changedAt = -Infinity, resting = 0;
  const showWhole = () => {
    if (box.classList.contains("rounded")) showNumber(box, newest);
  };
  box.addEventListener("focus", showWhole);
  return (/** @type {unknown} */ value) => {
    const now = performance.now(), changed = newest !== undefined && value !== newest;
    const isFast = changed && now - changedAt < REST_MS && document.activeElement !== box;
    if (changed) changedAt = now;
    newest = value;
    clearTimeout(resting);
    const text = isFast && typeof value === "number" ? roundForReading(value) : formatNumber(value);
    showNumber(box, text);
    if (!box.classList.toggle("rounded", text !== formatNumber(value))) return;
    resting = setTimeout(showWhole, REST_MS);
  };
}

/**
 * @param {HTMLInputElement} box
 * @param {unknown} value
 */
function showNumber(box, value) {
  const text = formatNumber(value), [, exponent] = /^[-\d.]{9,}(e[-+]?\d+)$/.exec(text) ?? [];
  setBox(box, text);
  box.classList.remove("rounded");
  if (exponent)
    box.parentElement?.setAttribute("data-exponent", exponent);
  else
    box.parentElement?.removeAttribute("data-exponent");
}

/**
 * Until a box has the focus, dragging sideways changes its number, and a click selects it.
 * @param {HTMLInputElement} box
 * @param {() => string} exact gives the number, which the box may show rounded
 * @param {(start: string, pixels: number) => void} move
 */
function scrub(box, exact, move) {
  box.addEventListener("pointerdown", down => {
    if (down.button || down.pointerType === "touch" || document.activeElement === box) return;
    down.preventDefault();
    /** @type {HTMLElement | null} */ (document.activeElement)
        ?.blur(); // That box is written first.
    const start = exact();
    let moved = false;
    followDrag(down,
               ({clientX}) => {
                 moved = moved || Math.abs(clientX - down.clientX) > DRAG_SLACK;
                 if (moved) move(start, clientX - down.clientX);
               },
               () => {
                 if (moved) return;
                 box.focus();
                 box.select();
               });
  });
}

/**
 * A slider's ends, if the range has ends that it can hold.
 * @param {Slot} slot
 */
function sliderRange({type, attributes}) {
  const [low, high] = (attributes.range ?? []).map(toNumber);
  if (!(low < high && Math.max(-low, high) <= Number.MAX_SAFE_INTEGER)) return undefined;
  return isInteger(type) ? [Math.ceil(low), Math.floor(high)] : [low, high];
}

/** @type {WidgetMaker} */
function sliderWidget(slot, set) {
  const [low, high] = sliderRange(slot) ?? [],
              step = stepOf(slot) ?? (isInteger(slot.type) ? 1 : 0);
  const ends = {min: asWritten(low), max: asWritten(high), step: step || "any"};
  const slider = make("input", {type: "range", ...ends, "aria-label": slot.label});
  slider.disabled = slot.readonly;
  const decimals = clamp(3 - Math.floor(Math.log10(high - low)), 0, 100);
  slider.addEventListener("input", () => {
    const value = slider.valueAsNumber;
    set(clamp(step ? value : Number(value.toFixed(decimals)), low, high));
  });
  return {
    element: slider,
    show(value) {
      slider.valueAsNumber = clamp(toNumber(value), low, high) || clamp(0, low, high);
      slider.setAttribute("aria-valuetext", formatNumber(value));
    },
  };
}
