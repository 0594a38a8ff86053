// Arrays, lists and maps, a page at a time.

const PAGE_SIZE = 20;
const SHORT_LIST = 8; // Longer ones start folded.
const DROP_DELAY_MS = 150;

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

  /**
   * @param {number} count
   * @param {boolean} held true if it must not come or go
   */
  show(count, held) {
    if (this.offset && this.offset >= count) this.goToEnd(count);
    const end = Math.min(count, this.offset + PAGE_SIZE);
    if (!held) this.element.hidden = this.offset === 0 && count <= PAGE_SIZE;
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
  let count = 0, shownOffset = -1; // The rows are not held if the user has asked for others.
  const added = () => {
    shownOffset = -1;
    slot.list?.key ? slot.sheet.connection.hurry() : pager.goToEnd(count);
  };
  pager.element.hidden = true;
  // The controls are above the rows, so that they stay where they are as the list grows.
  if (editable && slot.list?.insert) parent.append(makeAdder(slot, () => count, added));
  parent.append(pager.element, rows.parent);

  watchInto(slot, parent, () => ({depth: 2, offset: pager.offset, limit: PAGE_SIZE}), ({value}) => {
    const entries = entriesOf(slot, value, pager.offset);
    /** @param {number} i */
    const create = i => {
      const element = makeElementRow(slot, entries[i].key, entries[i].item);
      if (editable && slot.list?.remove) addRemover(element, entries[i].id, row);
      return element;
    };
    // An object's row follows the object, when those before it come and go.
    const keys = entries.map(({id, key}) => id ?? String(key));
    const held = shownOffset === pager.offset && slot.sheet.steady.holds(rows.parent);
    const shown = held ? rows.hold(keys) : rows.update(keys, create);
    shownOffset = pager.offset;
    row.element.classList.toggle("held", shown.some(element => !element));
    shown.forEach((element, i) => {
      if (!element) return;
      if (!element.slot.component) setText(element.label, `[${entries[i].key}]`);
      element.show(entries[i].item);
    });
    pager.show(count = countOf(slot, value), held);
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
  const element = database.resolve(list?.element ?? type.element);
  return Boolean(attributes.owned || element.owned) && database.isLink(element);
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
  let pending = false;
  row.line.append(makeButton("×", `Remove ${what}`, async () => {
    if (pending) return;
    pending = true;
    const request = {op: "remove", path: id ?? place.path, record: newRecord()};
    const removed = row.answer(await sheet.send(request));
    pending = false;
    // A row that goes by its index has the next element now, so it makes way for a gap.
    if (removed && row.element.isConnected && !id && sheet.steady.holds(row.element)) {
      row.element.before(makeGap(row.element));
      sheet.steady.mark();
    }
    if (removed && document.activeElement === document.body)
      list.label.focus({preventScroll: true});
  }));
}

/**
 * The controls that add an element: with its key for a map, its type if there is a choice, and
 * its object if the list does not own it.
 * @param {Slot} slot
 * @param {() => number} count of its elements
 * @param {() => void} added
 */
function makeAdder(slot, count, added) {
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
    const before = count();
    const outcome =
        await sheet.send({op: "insert", path: place.path, key, type, value, record: newRecord()});
    if (!row.answer(outcome)) return;
    added();
    if (await isDropped(slot, outcome.result?.id, before))
      row.report("Nothing was added: the game dropped the new element at once.");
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
 * Whether a new element is gone again after a few frames, as when the game has a limit of its own.
 * @param {Slot} list
 * @param {string | undefined} id of the element, if it is an object
 * @param {number} before the number of elements without it
 */
async function isDropped(list, id, before) {
  const {sheet, place} = list, {takings} = sheet.connection;
  await new Promise(resolve => setTimeout(resolve, DROP_DELAY_MS));
  const {result, error} = await sheet.send({op: "get", path: id ?? place.path, depth: 0});
  if (sheet.connection.takings !== takings) return false; // The user may have taken it out.
  return id ? error?.code === "dead" : Boolean(result) && countOf(list, result.value) <= before;
}

/**
 * @param {string} label
 * @param {string[]} names
 */
function makeMenu(label, names) {
  return make("select", {"aria-label": label}, ...names.map(name => make("option", {}, name)));
}
