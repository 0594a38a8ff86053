// Arrays, lists and maps, a page at a time.

const PAGE_SIZE = 20;
const SHORT_LIST = 8; // Longer ones start folded.

/** @param {Row} row */
function addList(row) {
  const {slot} = row, note = makeNote(), pager = new Pager(slot);
  const fold = new Fold(row, children => fillList(row, pager, children));
  let first = true;
  row.cell.append(note);
  row.showers.push(value => {
    const count = countOf(slot, value);
    setText(note, slot.list?.key ? counted(count, "entry", "entries") : counted(count, "element"));
    if (first)
      fold.restore(count <= SHORT_LIST && slot.depth <= OPEN_DEPTH && !slot.name.startsWith("["));
    first = false;
  });
}

class Pager {
  /** @param {Slot} slot */
  constructor({sheet, label, place}) {
    this.sheet = sheet;
    this.path = place.path;
    this.offset = sheet.pages.get(place.path) ?? 0;
    this.previous = makeButton("‹", `${label}: previous page`,
                               () => this.go(Math.max(0, this.offset - PAGE_SIZE)));
    this.next = makeButton("›", `${label}: next page`, () => this.go(this.offset + PAGE_SIZE));
    this.first = makeBox(`${label}: first index shown`, "first");
    this.rest = makeNote();
    this.element = make("div", {class: "tools"}, this.previous, this.first, this.rest, this.next);
    onCommit(this.first, () => this.go(clamp(parseInt(this.first.value) || 0, 0, 2 ** 31)));
  }

  /** @param {number} offset */
  go(offset) {
    this.offset = offset;
    this.first.value = String(offset);
    if (this.path) this.sheet.pages.set(this.path, offset);
    this.sheet.connection.hurry();
  }

  /** @param {number} count */
  goToEnd(count) { this.go(Math.max(0, count - 1) - Math.max(0, count - 1) % PAGE_SIZE); }

  /** @param {number} count */
  show(count) {
    if (this.offset && this.offset >= count) this.goToEnd(count);
    const end = Math.min(count, this.offset + PAGE_SIZE);
    this.element.hidden = this.offset === 0 && count <= PAGE_SIZE;
    this.previous.disabled = this.offset === 0;
    this.next.disabled = end === count;
    if (document.activeElement !== this.first) this.first.value = String(this.offset);
    setText(this.rest, `to ${end - 1} of ${count.toLocaleString("en")}`);
  }
}

/**
 * @param {Row} row
 * @param {Pager} pager
 * @param {HTMLElement} parent
 */
function fillList(row, pager, parent) {
  const {slot} = row, rows = new Rows(make("div"));
  const editable = !slot.readonly && slot.place instanceof GamePlace;
  let count = 0;
  pager.element.hidden = true;
  parent.append(pager.element, rows.parent);
  if (editable && slot.list?.insert)
    parent.append(makeAdder(slot, () => slot.list?.key || pager.goToEnd(count + 1)));

  watchInto(slot, parent, () => ({depth: 2, offset: pager.offset, limit: PAGE_SIZE}), ({value}) => {
    const entries = entriesOf(slot, value, pager.offset);
    /** @param {number} i */
    const create = i => {
      const element = makeElementRow(slot, entries[i].key, entries[i].item);
      if (editable && slot.list?.remove) addRemover(element, entries[i].id, row);
      return element;
    };
    // An object's row follows the object, when those before it come and go.
    rows.update(entries.map(({id, key}) => id ?? String(key)), create).forEach((element, i) => {
      if (!element.slot.component) setText(element.label, `[${entries[i].key}]`);
      element.show(entries[i].item);
    });
    pager.show(count = countOf(slot, value));
  });
}

/**
 * @param {Slot} slot an array or list
 * @param {any} value
 */
function countOf({list, type}, value) { return Number((list ? value?.count : type.count) ?? 0); }

/**
 * @param {Slot} slot an array or list
 * @param {any} value a page of it
 * @param {number} offset
 * @returns {{item: any, key: string | number, id?: string}[]}
 */
function entriesOf(slot, value, offset) {
  /** @type {any[]} */
  const items = (slot.list ? value?.items : value) ?? [];
  const ids = items.map(item => item?.$id ?? (ownsObjects(slot) ? item?.id : undefined));
  return items.map((item, i) => {
    const key = slot.list?.key ? encode(value.keys[i]) : offset + i;
    return {item, key, id: ids.indexOf(ids[i]) === i ? ids[i] : undefined};
  });
}

/** @param {Slot} slot an array or list */
function ownsObjects({sheet: {database}, list, type, attributes}) {
  return Boolean(attributes.owned) &&
         database.isLink(database.resolve(list?.element ?? type.element));
}

/**
 * An owned object with no name is a component: it goes by its type, and starts unfolded.
 * @param {Slot} list
 * @param {string | number} key
 * @param {any} item
 */
function makeElementRow(list, key, item) {
  const slot = elementSlot(list, key, item?.$id && new GamePlace(list.sheet, item.$id));
  const type = ownsObjects(list) && item && list.sheet.database.resolve(item.type);
  if (!type || list.list?.key || type.fields?.some((/** @type {Field} */ f) => f.name === "name"))
    return makeRow(slot);
  const names = {key: `${list.key}.${item.type}`, name: item.type, label: item.type};
  const row = makeRow({...slot, ...names, doc: type.doc ?? "", component: true});
  row.element.classList.add("card");
  return row;
}

/**
 * @param {Row} row
 * @param {string | undefined} id
 * @param {Row} list takes the focus when the button is gone
 */
function addRemover(row, id, list) {
  const {sheet, place, label} = row.slot;
  const what = label.startsWith("[") ? `from ${list.slot.label}` : label;
  row.line.append(makeButton("×", `Remove ${what}`, async () => {
    const removed = row.answer(await sheet.send({op: "remove", path: id ?? place.path}));
    if (removed && document.activeElement === document.body)
      list.label.focus({preventScroll: true});
  }));
}

/**
 * The controls that add an element: with its key for a map, its type if there is a choice, and
 * its object if the list does not own it.
 * @param {Slot} slot
 * @param {() => void} added
 */
function makeAdder(slot, added) {
  const {sheet, place, label} = slot, {database} = sheet, list = /** @type {List} */ (slot.list);
  const element = database.resolve(list.element), keyType = database.resolve(list.key);
  const row = new Row({...slot, key: `${slot.key}/add`, type: element});
  const family = ownsObjects(slot) ? database.family(database.resolve(element.target)) : [];
  const types = makeMenu(`${label}: type to add`, family), keyLabel = `${label}: key to add`;
  const keyNames = keyType.constants?.map(({name}) => name);
  const keys = keyNames ? makeMenu(keyLabel, keyNames) : makeBox(keyLabel, "");
  /** @param {Link} [value] */
  const add = async value => {
    const key = !list.key ? undefined : isNumber(keyType) ? parseNumber(keys.value) : keys.value;
    const type = types.value || undefined;
    if (row.answer(await sheet.send({op: "insert", path: place.path, key, type, value}))) added();
  };
  const button = database.isLink(element) && !ownsObjects(slot)
                     ? makeChoosing(row, "Add…", `Add to ${label}`, add)
                     : makeButton("Add", `Add to ${label}`, () => add());
  keys.setAttribute("placeholder", "key");
  keys.addEventListener("keydown", event => {
    if (isEnter(/** @type {KeyboardEvent} */ (event))) button.click();
  });
  row.line.className = "tools";
  row.line.replaceChildren(...(list.key ? [keys] : []), ...(family.length > 1 ? [types] : []),
                           button);
  return row.element;
}

/**
 * @param {string} label
 * @param {string[]} names
 */
function makeMenu(label, names) {
  return make("select", {"aria-label": label}, ...names.map(name => make("option", {}, name)));
}
