// Values that are read one by one, as they are no part of a struct: globals and properties.

/**
 * Adds a row that reads its own value, and shows why if that fails.
 * @param {Slot} slot
 * @param {HTMLElement} parent
 */
function addLooseRow(slot, parent) {
  const row = makeRow(slot);
  let failed = false;
  parent.append(row.element);
  slot.place.watch(row.element, () => RECORD_READ, ({result, error}) => {
    if (result) row.show(result.value);
    if (error?.code !== "dead" && failed !== (failed = Boolean(error))) row.report(error?.message);
  });
}

/**
 * @param {Slot} slot a struct in the game
 * @param {HTMLElement} parent
 */
function fillProperties(slot, parent) {
  const {database} = slot.sheet;
  for (const property of database.properties) {
    if (database.derives(slot.type, database.resolve(property.owner)))
      addLooseRow(fieldSlot(slot, property), parent);
  }
}

/**
 * Each module's globals are a section.
 * @param {Slot} outer
 * @param {HTMLElement} parent
 */
function fillGlobals(outer, parent) {
  const {sheet} = outer, {globals} = sheet.database;
  for (const module of new Set(globals.map(global => global.module))) {
    const slot =
        {...outer, key: `::${module}`, place: new GamePlace(sheet, `::${module}`), depth: 1};
    const section = makeSection(outer, module, children => {
      for (const global of globals.filter(global => global.module === module)) {
        addLooseRow(fieldSlot(slot, global), children);
      }
    });
    parent.append(section.row.element);
    section.restore(true);
  }
}
