// A few numbers on one line.

/**
 * True if its parts have short names, and need no row of their own to say more.
 * @param {Slot} slot
 * @param {Slot[]} parts
 */
function isVector({type, attributes: {color}}, parts) {
  if (type.fields?.some(field => field.attributes?.range)) return false;
  return parts.length > 0 && parts.every(part => {
    const {label, group, color: packed} = part.attributes;
    return part.name.length <= 3 && !(color || packed || label || group || hasCustomWidget(part));
  });
}

/** @param {Slot} part */
function partCell(part) {
  const tag = make("span", {"data-name": part.name, title: tooltipOf(part)}, part.name);
  return make("div", {class: "part"}, ...(part.name.startsWith("[") ? [] : [tag]));
}

/**
 * Each part is a widget of its own, so that y goes on changing while the user types x.
 * @param {Row} row
 * @param {Slot[]} parts
 */
function addVector(row, parts, parent = row.cell.appendChild(make("div", {class: "parts"}))) {
  const cells = parts.map(partCell);
  parent.append(...cells);
  const showers = parts.map((part, i) => {
    return row.mount(numberWidget, {...part, label: `${row.slot.label} ${part.name}`}, cells[i]);
  });
  row.showers.push(value => splitParts(row.slot, value).forEach((part, i) => showers[i](part)));
}

/**
 * A line has no room for sliders, so a vector with a range unfolds to them.
 * @param {Row} row
 * @param {Slot[]} parts
 */
function addSliders(row, parts) {
  if (!parts.some(sliderRange)) return;
  /** @type {Row[]} */
  let rows = [];
  /** @type {unknown[]} */
  let newest = [];
  const show = () => rows.forEach((part, i) => part.show(newest[i]));
  const fold = new Fold(row, children => {
    rows = parts.map(makeRow);
    children.append(...rows.map(part => part.element));
    show();
  });
  row.showers.push(value => {
    newest = splitParts(row.slot, value);
    if (fold.children) show();
  });
  fold.restore(false);
}

/**
 * A `normalized` vector is typed whole, and scaled to length 1 when the user has finished.
 * @param {Row} row
 * @param {Slot[]} parts
 */
function addDirection(row, parts) {
  row.add((slot, set) => {
    const boxes =
        parts.map(part => makeBox(`${slot.label} ${part.name}`, "number typed", slot.readonly));
    const cells = parts.map(partCell), note = makeNote();
    const showers = boxes.map(numberShower);
    cells.forEach(
        (cell, i) => cell.append(
            boxes[i],
            makePin({...parts[i], label: `${slot.label} ${parts[i].name}`}, boxes[i]) ?? ""));
    note.title = "What you enter is scaled to length 1.";
    const element = make("div", {class: "parts"}, ...cells, note);
    onCommit(element, () => {
      const numbers = boxes.map(box => Number(String(parseNumber(box.value)).trim() || NaN));
      const length = Math.hypot(...numbers);
      if (length > 0 && length < Infinity)
        return set(joinParts(slot, numbers.map(n => n / length)));
      row.report(`${slot.name}: a direction takes finite numbers that are not all zero`);
    });
    return {
      element,
      show(value) {
        const numbers = splitParts(slot, value);
        const length = tidy(Math.hypot(...numbers.map(toNumber)), 4);
        numbers.forEach((number, i) => showers[i](number));
        setText(note, length === 1 ? "unit" : `length ${length}`);
      },
    };
  });
}
