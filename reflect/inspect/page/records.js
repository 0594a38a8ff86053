// Structs and unions, as rows of their fields.

const OPEN_DEPTH = 3;   // What is nested deeper starts folded.
const SMALL_RECORD = 4; // A struct with more fields starts unfolded only at the top.

// Enough for the fields, and for the numbers of those that are vectors.
const RECORD_READ = {
  depth: 2,
  limit: 4
};

/** @param {any} value of a struct */
function nameIn(value) { return typeof value?.name === "string" ? value.name : ""; }

/** @param {any} value of a struct */
function serialIn(value) { return exactInteger(value?.id) === undefined ? undefined : value.id; }

/**
 * What tells an object from its namesakes: its field `id`, or else the end of the inspector's id.
 * @param {Link} link
 */
function tagOf({serial, id = ""}) {
  return serial === undefined ? `@${id.slice(-4)}` : `#${serial}`;
}

/** @param {Link} link */
function titleOf(link) {
  return (link.name || link.type) + (link.serial === undefined ? "" : ` ${tagOf(link)}`);
}

/** @param {Row} row */
function addRecord(row) {
  const {slot} = row, note = row.cell.appendChild(makeNote());
  const fold = new Fold(row, children => fillFields(slot, children));
  row.showers.push(value => setText(note, nameIn(value) || slot.type.name || ""));
  const isSmall = (slot.type.fields?.length ?? 0) <= SMALL_RECORD;
  fold.restore(slot.depth <= (isSmall ? OPEN_DEPTH : 1) && !slot.name.startsWith("["));
}

/**
 * An object that stands alone: its fields, unless its type brings a widget.
 * @param {Slot} slot
 * @param {HTMLElement} parent
 */
function fillObject(slot, parent) {
  if (!hasCustomWidget(slot)) return fillFields(slot, parent);
  /** @type {Row | undefined} */
  let row;
  watchInto(slot, parent, () => RECORD_READ, ({value, writable}) => {
    if (!row) {
      row = makeRow(
          {...slot, key: `${slot.key}.`, readonly: writable === false, depth: slot.depth + 1});
      parent.append(row.element);
    }
    row.show(value);
  });
}

/**
 * A field has a row while the game sends it: a union's member only while it is in use.
 * @param {Slot} slot
 * @param {HTMLElement} parent
 */
function fillFields(slot, parent) {
  const fields = (slot.type.fields ?? []).filter(field => !field.attributes?.hidden);
  const empty = make("p", {class: "note empty"}, "No fields to show.");
  let readonly = slot.readonly;
  const parts = runsOf(fields).map(({group, members}) => {
    const depth = slot.depth + (group ? 1 : 0);
    const create = (/** @type {Field} */ f) => makeRow(fieldSlot({...slot, readonly, depth}, f));
    if (group) return groupRows(slot, group, members, parent, create);
    return fieldRows(members, parent.appendChild(make("div")), create);
  });
  const properties = parent.appendChild(make("div"));
  if (slot.place instanceof GamePlace) fillProperties(slot, properties);
  watchInto(slot, parent, () => RECORD_READ, ({value, writable}) => {
    readonly = slot.readonly || writable === false;
    parts.forEach(show => show(value));
    const hasRows = properties.hasChildNodes() || fields.some(field => isSent(value, field));
    hasRows ? empty.remove() : parent.append(empty);
  });
}

/**
 * Keeps the order of declaration, but gathers a group's fields where its first one is.
 * @param {Field[]} fields
 */
function runsOf(fields) {
  /** @type {{group: string, members: Field[]}[]} */
  const runs = [];
  for (const field of fields) {
    const group = field.attributes?.group ?? "";
    const run = (group ? runs : runs.slice(-1)).find(other => other.group === group);
    run ? run.members.push(field) : runs.push({group, members: [field]});
  }
  return runs;
}

/**
 * @param {object} value
 * @param {Field} field
 */
function isSent(value, field) { return Object.prototype.hasOwnProperty.call(value, field.name); }

/**
 * @param {Field[]} fields
 * @param {HTMLElement} parent
 * @param {(field: Field) => Row} create
 */
function fieldRows(fields, parent, create) {
  const rows = new Rows(parent);
  return (/** @type {any} */ value) => {
    const sent = fields.filter(field => isSent(value, field));
    rows.update(sent.map(field => field.name), i => create(sent[i]))
        .forEach((row, i) => row.show(value[sent[i].name]));
  };
}

/**
 * @param {Slot} slot
 * @param {string} name
 * @param {Field[]} fields
 * @param {HTMLElement} parent
 * @param {(field: Field) => Row} create
 */
function groupRows(slot, name, fields, parent, create) {
  /** @type {object} */
  let newest = {};
  let show = (/** @type {object} */ _) => {};
  const fold =
      makeSection(slot, name, children => (show = fieldRows(fields, children, create))(newest));
  parent.append(fold.row.element);
  fold.row.element.hidden = true;
  fold.restore(true);
  return (/** @type {object} */ value) => {
    newest = value;
    fold.row.element.hidden = !fields.some(field => isSent(value, field));
    if (fold.children) show(value);
  };
}

/**
 * A heading that folds.
 * @param {Slot} slot what it is part of
 * @param {string} name
 * @param {(children: HTMLElement) => void} fill
 */
function makeSection(slot, name, fill) {
  const row = new Row({...slot, key: `${slot.key}/${name}`, label: name, doc: ""});
  row.label.removeAttribute("title");
  row.element.classList.add("section");
  return new Fold(row, fill);
}
