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
    ...innerSlot(outer, {name, doc, type: "void"}, outer.place),
    key: `${outer.key}/${name}`
  };
  const inputs = paramsOf(database, exposed).filter(p => !p.attributes?.out).slice(self ? 1 : 0);
  const blanks = Object.fromEntries(inputs.map(input => [input.name, blankOf(database, input)]));
  const draft = sheet.draft(slot.key + JSON.stringify(inputs), blanks);
  const row = new Row(slot), status = make("span", {class: "note", role: "status"});
  const form = make("div", {class: "children", role: "group", "aria-label": name});
  const results = make("div", {class: "results"});
  const call = async () => {
    setText(status, "");
    const args = [...(self ? [{id: self.id}] : []), ...inputs.map(input => draft[input.name])];
    const outcome = await sheet.send({op: "call", name, args});
    results.replaceChildren();
    if (!row.answer(outcome)) return;
    setText(status, `called at ${new Date().toLocaleTimeString()}`);
    fillResults(slot, exposed, outcome.result, results);
  };
  /** @param {string} input */
  const check = input => {
    const index = inputs.findIndex(({name}) => name === input) + (self ? 1 : 0);
    return sheet.send({op: "check", name, index, value: new Literal(encode(draft[input]))});
  };
  fillPageValue(slot, inputs, draft, form, check);
  form.append(results);
  row.label.title = [doc, signatureOf(database, exposed)].filter(Boolean).join("\n");
  row.cell.append(status);
  row.line.append(makeButton("Call", `Call ${name}`, call));
  row.element.classList.add("card", "call");
  row.element.append(form);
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
 * The parameters, as fields. An `out` or `inout` one stands for what it points to, as does
 * a `const Vec3 *`.
 * @param {Database} database
 * @param {Exposed} exposed
 * @returns {Field[]}
 */
function paramsOf(database, {params}) {
  return params.map(({name, type, attributes: {hidden, owned, ...attributes} = {}}, i) => {
    const {target, const : isConst} = database.resolve(type);
    const isValue = attributes.out || attributes.inout || (isConst && database.isFloats(target));
    return {name: name || `argument ${i + 1}`, type: isValue && target || type, attributes};
  });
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
  if (isNumber(type)) { // a bound goes back as it came, since a large integer comes as text
    const [low, high] = range ?? [0, 0];
    return toNumber(low) > 0 ? low : toNumber(high) < 0 ? high : 0;
  }
  if (type.kind === "bool") return false;
  if (type.kind === "enum") return type.attributes?.flags ? [] : type.constants?.[0]?.name ?? 0;
  if (database.isText(type)) return "";
  if (type.element) return Array(type.count).fill({name: "", type: type.element}).map(blank);
  if (!isRecord(type)) return null;
  const fields = type.kind === "union" ? [] : type.fields ?? [];
  const plain = fields.filter(({writable, list, attributes = {}}) => {
    return writable !== false && !list && !attributes.tag && isAlwaysShown(attributes);
  });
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
  const fields = paramsOf(database, exposed).filter(p => p.attributes?.out || p.attributes?.inout);
  for (const field of fields) field.attributes = {label: `→ ${field.name}`};
  if (database.resolve(exposed.result).kind !== "void") {
    fields.unshift({name: "return", type: exposed.result, attributes: {label: "→ result"}});
  }
  const locked = {...slot, key: `${slot.key}/results`, readonly: true};
  fillPageValue(locked, fields, {...out, return: value}, parent);
}

/**
 * @param {Slot} slot
 * @param {Field[]} fields
 * @param {object} value has a member for each, and takes the user's changes
 * @param {HTMLElement} parent
 * @param {(name: string) => Promise<Outcome>} [check]
 */
function fillPageValue(slot, fields, value, parent, check) {
  const place = new PagePlace(slot.sheet, () => [value], 0, check);
  if (fields.length) fillFields({...slot, place, type: {kind: "struct", fields}}, parent);
}
