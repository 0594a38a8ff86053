// The widget of a `color` field: floats, bytes or one packed integer.

/**
 * Converts between a field's value and red, green, blue and alpha from 0 to 1.
 * @typedef {object} ColorFormat
 * @property {string} order such as "bgra"
 * @property {boolean} hasAlpha
 * @property {(value: any) => number[]} read
 * @property {(rgba: (number | undefined)[], old: any) => unknown} write keeps what is undefined
 */

/**
 * @param {Slot} slot
 * @returns {ColorFormat | undefined}
 */
function colorFormat(slot) {
  if (isInteger(slot.type)) return packedFormat(slot);
  const parts = numberParts(slot);
  const arePacked = slot.type.kind === "array" && parts.some(part => packedFormat(part));
  return parts.length >= 3 && !arePacked ? partsFormat(slot, parts) : undefined;
}

/**
 * The channels in their order: that of `meta(channels, "argb")`, or else `usual`.
 * @param {Slot} slot
 * @param {string[]} usual the first that is an order counts
 */
function channelOrder({attributes: {meta}}, ...usual) {
  const isOrder = (/** @type {string} */ text) => /^a?bgrx?$/.test([...text].sort().join(""));
  return [String(meta?.channels), ...usual].find(isOrder) ?? "";
}

/**
 * @param {Slot} slot
 * @returns {ColorFormat | undefined}
 */
function packedFormat(slot) {
  const width = slot.bits ?? 8 * (slot.type.size ?? 0);
  if (!isInteger(slot.type) || width < 24) return undefined;
  const opaque = width < 32 || Number(slot.attributes.range?.[1]) === 0xffffff;
  const order = channelOrder(slot, opaque ? "rgb" : "rgba");
  const shifts = [..."rgba"]
                     .filter(c => order.includes(c))
                     .map(c => BigInt(8 * (order.length - 1 - order.indexOf(c))));
  return {
    order,
    hasAlpha: shifts.length === 4,
    read: value => shifts.map(shift => Number((exactInteger(value) ?? 0n) >> shift & 255n) / 255),
    write(rgba, old) {
      const bits = shifts.reduce((sum, shift, i) => {
        const channel = rgba[i];
        if (channel === undefined) return sum;
        return sum & ~(255n << shift) | BigInt(Math.round(channel * 255)) << shift;
      }, exactInteger(old) ?? 0n);
      return slot.type.kind === "uint" ? bits : BigInt.asIntN(width, bits);
    },
  };
}

/**
 * @param {Slot} slot
 * @param {Slot[]} parts
 * @returns {ColorFormat}
 */
function partsFormat(slot, parts) {
  const initials = parts.map(part => part.name[0].toLowerCase()).join("");
  const order = channelOrder(slot, initials, "rgba".slice(0, parts.length)).slice(0, parts.length);
  const fulls = parts.map(({type, attributes: {range}}) => {
    return isInteger(type) ? Number(range?.[1] ?? (type.size === 2 ? 65535 : 255)) : 1;
  });
  const places = [..."rgba"].map(channel => order.indexOf(channel)).filter(place => place >= 0);
  return {
    order,
    hasAlpha: places.length === 4,
    read: value => places.map(at => toNumber(splitParts(slot, value)[at]) / fulls[at]),
    write: (rgba, old) => joinParts(slot, splitParts(slot, old).map((kept, at) => {
      const channel = rgba[places.indexOf(at)];
      if (channel === undefined) return kept;
      return isInteger(parts[at].type) ? Math.round(channel * fulls[at]) : tidy(channel, 4);
    })),
  };
}

/** @param {number[]} channels */
function hexOf(channels) {
  const bytes = channels.map(channel => Math.round(255 * clamp(channel || 0, 0, 1)));
  return `#${bytes.map(byte => byte.toString(16).padStart(2, "0")).join("")}`;
}

/** @param {string} text #rgb, #rrggbb or #rrggbbaa */
function parseHex(text) {
  const [, digits] = /^#?([\da-f]{3}|[\da-f]{6}|[\da-f]{8})$/i.exec(text.trim()) ?? [];
  const pairs = digits?.length === 3 ? [...digits].map(d => d + d) : digits?.match(/../g);
  return pairs?.map(pair => parseInt(pair, 16) / 255);
}

/**
 * A swatch that opens the picker, and the colour in hex. Under the picker are the field's own
 * numbers, which also reach what the picker cannot, such as floats above 1.
 * @param {Row} row
 */
function addColor(row) {
  const {slot} = row, parts = numberParts(slot);
  const exact = make("div", {class: "parts exact", hidden: true});
  row.add((_, set) => colorWidget(row, exact, set));
  row.cell.append(exact);
  const order = colorFormat(slot)?.order ?? "";
  if (parts.length)
    return addVector(row, parts.map((part, i) => ({...part, name: order[i]})), exact);
  row.showers.push(row.mount(numberWidget, slot, exact.appendChild(make("div", {class: "part"}))));
}

/**
 * @param {Row} row
 * @param {HTMLElement} exact shown with the picker
 * @param {(value: unknown) => void} set
 * @returns {Widget}
 */
function colorWidget(row, exact, set) {
  const {label, name, readonly} = row.slot;
  const format = /** @type {ColorFormat} */ (colorFormat(row.slot));
  const swatch = make("button", {
    type: "button",
    class: "swatch",
    "aria-expanded": "false",
    "aria-label": `${label}: pick a colour`
  });
  const hex = makeBox(`${label} in hex`, "hex", readonly);
  /** @type {unknown} */
  let current;
  /** @param {unknown} value */
  const show = value => {
    const channels = format.read(current = value);
    swatch.style.setProperty("--color", hexOf(channels));
    setBox(hex, hexOf(channels));
    picker.show(channels);
  };
  /** @param {(number | undefined)[]} rgba */
  const change = rgba => {
    show(format.write(rgba, current));
    set(current);
  };
  const picker = new Picker(label, format.hasAlpha, change);
  picker.element.hidden = true;
  swatch.addEventListener("click", () => {
    exact.hidden = !exact.hidden;
    picker.element.hidden = exact.hidden || readonly;
    swatch.setAttribute("aria-expanded", String(!exact.hidden));
  });
  onCommit(hex, () => {
    const rgba = parseHex(hex.value), form = format.hasAlpha ? "#rrggbbaa" : "#rrggbb";
    rgba ? change(rgba) : row.report(`${name}: "${hex.value}" is not a colour such as ${form}`);
  });
  return {element: make("div", {class: "color"}, swatch, hex, picker.element), show};
}
