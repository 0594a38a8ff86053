// Which widgets a value gets: the built-in ones, or those that the game brings.

/** @type {Map<string, (field: object) => Widget>} */
const customWidgets = new Map();

// All that the game's widgets.js sees of the page. docs/inspector.md has the contract.
Object.assign(globalThis, {
  albedo: Object.freeze({
    /**
     * @param {string} name
     * @param {(field: object) => Widget} create
     */
    widget(name, create) { customWidgets.set(name, create); },
  }),
});

/** @param {Slot} slot */
function widgetNames(slot) {
  return [...new Set(String(slot.attributes.meta?.widget ?? "").match(/\S+/g) ?? ["default"])];
}

/** @param {Slot} slot */
function hasCustomWidget(slot) { return widgetNames(slot).some(name => name !== "default"); }

/** @param {Slot} slot */
function makeRow(slot) {
  const row = new Row(slot), names = widgetNames(slot), problems = [];
  for (const name of names) {
    try {
      name === "default" ? addDefault(row) : addCustom(row, name);
    } catch (error) {
      problems.push(`widget "${name}": ${/** @type {Error} */ (error)?.message ?? error}`);
    }
  }
  if (problems.length && !names.includes("default")) addDefault(row);
  row.report(problems.join("; "));
  return row;
}

/**
 * @param {Row} row
 * @param {string} name
 */
function addCustom(row, name) {
  const create = customWidgets.get(name), {place, type, list, attributes, readonly} = row.slot;
  if (!create) throw new Error("the game's widgets do not define it");
  const parent = make("div", {class: "widget custom"});
  const show = row.mount(({label}, set) => {
    const widget = create({label, type, attributes, readonly, set});
    if (!(widget?.element instanceof Element)) throw new Error("it gave no element");
    return widget;
  }, row.slot, parent);
  row.cell.append(parent);
  /** @param {unknown} value */
  const showSafely = value => {
    try {
      show(value);
    } catch (error) {
      row.report(`widget "${name}": ${/** @type {Error} */ (error)?.message ?? error}`);
    }
  };
  if (!list && !isRecord(type) && type.kind !== "array") return void row.showers.push(showSafely);
  // What the row is shown is cut short, and this widget may need all of it.
  place.watch(parent, () => ({}), ({result}) => result && showSafely(result.value));
}

/** @param {Row} row */
function addDefault(row) {
  const {slot} = row, {type, attributes, sheet: {database}} = slot, parts = numberParts(slot);
  if (slot.list) return addList(row);
  if (attributes.color && colorFormat(slot)) return addColor(row);
  if (attributes.normalized && parts[0]?.type.kind === "float") return addDirection(row, parts);
  if (isVector(slot, parts)) {
    addVector(row, parts);
    return addSliders(row, parts);
  }
  if (database.isText(type)) return row.add(textWidget);
  if (type.kind === "bool") return row.add(checkboxWidget);
  if (type.kind === "array") return addList(row);
  if (isRecord(type)) return addRecord(row);
  if (database.isLink(type)) return addLink(row);
  if (type.kind === "enum") return addEnum(row);
  if (!isNumber(type)) return row.add(opaqueWidget);
  if (sliderRange(slot)) row.add(sliderWidget);
  row.add(numberWidget);
}
