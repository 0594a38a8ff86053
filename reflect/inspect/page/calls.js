// Forms that call exposed functions. Arguments and results get the widgets that fields do.

/**
 * The exposed functions whose first parameter takes an object of this type.
 * @param {Database} database
 * @param {string} typeName
 */
function methodsOf(database, typeName) {
  return database.functions.filter(({params: [first]}) => {
    const type = database.resolve(first?.type);
    return database.isLink(type) && !first.attributes?.out &&
           database.derives(typeName, database.resolve(type.target));
  });
}

/**
 * @param {Slot} outer
 * @param {Exposed[]} functions
 * @param {HTMLElement} parent
 * @param {Link} [self] the first argument of each
 */
function fillCalls(outer, functions, parent, self) {
  for (const exposed of functions.filter(({attributes}) => !attributes.hidden)) {
    parent.append(makeCall(outer, exposed, self).element);
  }
}

/**
 * @param {Slot} outer
 * @param {Exposed} exposed
 * @param {Link | undefined} self
 */
function makeCall(outer, exposed, self) {
  const {sheet} = outer, {database} = sheet, {name, doc} = exposed;
  const slot = {
    ...outer,
    key: `${outer.key}/${name}`,
    name,
    label: name,
    doc,
    attributes: {},
    depth: outer.depth + 1
  };
  const params =
      exposed.params.map((param, i) => ({...param, name: param.name || `argument ${i + 1}`}))
          .filter(param => !param.attributes?.out)
          .slice(self ? 1 : 0)
          .map(param => asField(database, param));
  const args =
      sheet.draft(slot.key + JSON.stringify(params),
                  () => Object.fromEntries(params.map(p => [p.name, blankOf(database, p)])));
  const row = new Row(slot), status = make("span", {class: "note", role: "status"}),
        results = make("div", {class: "results"});
  const children = make("div", {class: "children", role: "group", "aria-label": name});
  row.label.title = [doc, signatureOf(database, exposed)].filter(Boolean).join("\n");
  row.element.classList.add("card", "call");
  row.element.append(children);
  fillPageValue(slot, params, args, children);
  children.append(results);
  row.cell.append(status);
  row.line.append(makeButton("Call", `Call ${name}`, async () => {
    setText(status, "");
    const given = [...(self ? [self] : []), ...params.map(param => args[param.name])];
    const values = given.map(value => value?.id && value.type ? {id: value.id} : value);
    const outcome = await sheet.send({op: "call", name, args: values});
    results.replaceChildren();
    if (!row.answer(outcome)) return;
    setText(status, `called at ${new Date().toLocaleTimeString()}`);
    fillResults({...slot, readonly: true}, exposed, outcome.result, results);
  }));
  return row;
}

/**
 * @param {Database} database
 * @param {Exposed} exposed
 */
function signatureOf(database, {name, result, params}) {
  const spelled = params.map(param => `${database.spell(param.type)} ${param.name}`.trim());
  return `${database.spell(result)} ${name}(${spelled.join(", ")})`.replaceAll("* ", "*");
}

/**
 * An `out` or `inout` parameter stands for what it points to.
 * @param {Database} database
 * @param {Field} param
 * @returns {Field}
 */
function asField(database, param) {
  const {target} = database.resolve(param.type), {out, inout} = param.attributes ?? {};
  return {
    ...param,
    type: (out || inout) && target || param.type,
    attributes: {...param.attributes, hidden: undefined, owned: undefined}
  };
}

/**
 * What an argument is until the user changes it: zero, or the nearest value that is allowed.
 * @param {Database} database
 * @param {Field} field
 * @returns {unknown}
 */
function blankOf(database, {type: use, attributes: {range} = {}}) {
  const type = database.resolve(use);
  /** @param {Field} part */
  const blank = part => blankOf(database, {...part, attributes: {range, ...part.attributes}});
  if (isNumber(type)) return range ? clamp(0, Number(range[0]), Number(range[1])) : 0;
  if (type.kind === "bool") return false;
  if (type.kind === "enum") return type.attributes?.flags ? [] : type.constants?.[0]?.name ?? 0;
  if (database.isText(type)) return "";
  if (type.kind === "array")
    return Array.from({length: type.count ?? 0}, () => blank({name: "", type: type.element ?? ""}));
  if (!isRecord(type)) return null;
  const plain =
      (type.kind === "union" ? [] : type.fields ?? [])
          .filter(field => field.writable !== false && !field.list && !field.attributes?.tag);
  return Object.fromEntries(plain.map(field => [field.name, blank(field)]));
}

/**
 * @param {Slot} slot
 * @param {Exposed} exposed
 * @param {{value: unknown, out?: object}} result
 * @param {HTMLElement} parent
 */
function fillResults(slot, exposed, {value, out}, parent) {
  const {database} = slot.sheet;
  const fields = exposed.params.filter(p => p.attributes?.out || p.attributes?.inout)
                     .map(p => asField(database, p));
  if (database.resolve(exposed.result).kind !== "void")
    fields.unshift({name: "return", type: exposed.result});
  const labelled = fields.map(
      field => (
          {...field, attributes: {label: `→ ${field.name === "return" ? "result" : field.name}`}}));
  fillPageValue({...slot, key: `${slot.key}/results`}, labelled, {...out, return: value}, parent);
}

/**
 * @param {Slot} slot
 * @param {Field[]} fields
 * @param {object} value has a member for each, and takes the user's changes
 * @param {HTMLElement} parent
 */
function fillPageValue(slot, fields, value, parent) {
  const place = new PagePlace(slot.sheet, () => [value], 0);
  if (fields.length) fillFields({...slot, place, type: {kind: "struct", fields}}, parent);
}
