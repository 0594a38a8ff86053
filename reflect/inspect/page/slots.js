// What a field or an element takes over from the value around it.

/**
 * @param {Slot} outer
 * @param {Field} field
 * @param {Place} place
 * @returns {Slot}
 */
function innerSlot(outer, field, place) {
  const type = outer.sheet.database.resolve(field.type);
  const {range, step} = outer.attributes, own = field.attributes ?? {};
  const meta = {...(field.list ? {} : type.attributes?.meta), ...own.meta};
  return {
    sheet: outer.sheet,
    place,
    key: `${outer.key}.${field.name}`,
    name: field.name,
    label: own.label ?? field.name,
    doc: field.doc || (isRecord(type) || type.constants ? type.doc ?? "" : ""),
    type,
    attributes: {range, step, ...own, ...(type.owned && {owned: true}), meta},
    readonly: outer.readonly || field.writable === false,
    depth: outer.depth + 1,
    bits: field.bits,
    list: field.list ?? type.list,
  };
}

/**
 * @param {Slot} outer
 * @param {Field} field
 */
function fieldSlot(outer, field) { return innerSlot(outer, field, outer.place.member(field.name)); }

/**
 * @param {Slot} outer an array or list
 * @param {number | string} key
 */
function elementSlot(outer, key, place = outer.place.element(key)) {
  const {color, normalized, owned, meta: {widget, ...meta} = {}} = outer.attributes;
  const type = outer.list?.element ?? outer.type.element ?? "void";
  const attributes = {color, normalized, owned, meta};
  return {...innerSlot(outer, {name: `[${key}]`, type, attributes}, place), doc: ""};
}

/**
 * The object that a link leads to. It takes over nothing: the pointer's limits are not its own.
 * @param {Sheet} sheet
 * @param {Link} link
 * @returns {Slot}
 */
function objectSlot(sheet, link, key = link.type, depth = 0) {
  const type = sheet.database.resolve(link.type), place = new GamePlace(sheet, link.id ?? "");
  const names = {key, name: link.type, label: link.type, doc: type.doc ?? ""};
  const attributes = {meta: type.attributes?.meta};
  return {sheet, place, ...names, type, attributes, readonly: false, depth};
}

/**
 * The two to four numbers that a struct or array consists of, or else none.
 * @param {Slot} slot
 */
function numberParts(slot) {
  const {kind, count = 0, fields = []} = slot.type;
  const length = kind === "array" ? count : kind === "struct" ? fields.length : 0;
  if (slot.list || length < 2 || length > 4 || slot.sheet.database.isText(slot.type)) return [];
  const parts = Array.from({length}, (_, i) => kind === "array" ? elementSlot(slot, i)
                                                                : fieldSlot(slot, fields[i]));
  return parts.every(part => isNumber(part.type) && isAlwaysShown(part.attributes)) ? parts : [];
}

/** @param {Slot["attributes"]} attributes of a field */
function isAlwaysShown({hidden, net_transient: withheld, when}) {
  return !(hidden || withheld || when);
}

/**
 * @param {Slot} slot
 * @param {any} value of a struct or array of numbers
 * @returns {unknown[]}
 */
function splitParts(slot, value) { return slot.type.fields?.map(f => value[f.name]) ?? value; }

/**
 * @param {Slot} slot
 * @param {unknown[]} parts
 */
function joinParts({type: {fields}}, parts) {
  return fields ? Object.fromEntries(fields.map((field, i) => [field.name, parts[i]])) : parts;
}

/** @param {Slot} slot */
function tooltipOf({sheet, name, doc, type, list, attributes: {range}, readonly}) {
  const spelled = list ? `${list.key ? "map" : "list"} of ${sheet.database.spell(list.element)}`
                       : sheet.database.spell(type);
  const facts = [`${name}: ${spelled}`, range?.join(" to "), readonly && "read-only"];
  return [doc, facts.filter(Boolean).join(", ")].filter(Boolean).join("\n");
}
