// Widgets for booleans, text, enums, and what cannot be looked into.

/** @type {WidgetMaker} */
function checkboxWidget(slot, set) {
  const box = make("input", {type: "checkbox", "aria-label": slot.label, disabled: slot.readonly});
  box.addEventListener("change", () => set(box.checked));
  return {element: box, show: value => box.checked = value};
}

/**
 * A text area, as an input would drop line breaks.
 * @type {WidgetMaker}
 */
function textWidget(slot, set, tools) {
  const box = make("textarea", {rows: 1, spellcheck: "false", "aria-label": slot.label});
  box.readOnly = slot.readonly;
  onCommit(box, () => set(box.value));
  box.addEventListener("input", () => tools.check(box.value));
  return {
    element: box,
    show(value) {
      const isText = typeof value === "string"; // A bare `char *` may point to anything.
      setBox(box, isText ? value : "");
      box.placeholder = isText ? "" : value ? "char *" : "NULL";
    },
  };
}

/** @type {WidgetMaker} */
function opaqueWidget({sheet, type}) {
  const note = makeNote(), spelled = sheet.database.spell(type).replace("function *", "function");
  return {element: note, show: value => setText(note, value === null ? "NULL" : spelled)};
}

/** @param {Row} row */
function addEnum(row) {
  const {flags, open} = row.slot.type.attributes ?? {};
  row.add(flags ? flagsWidget : menuWidget);
  if (!open) return;
  const show = row.mount(numberWidget, {...row.slot, type: {...row.slot.type, kind: "int"}});
  row.showers.push(value => show(enumBits(row.slot.type, value)));
}

/**
 * @param {Type} type
 * @param {unknown} value a name, a number, or an array of those
 */
function enumBits({constants = []}, value) {
  let bits = 0n;
  for (const part of [value].flat()) {
    bits |= exactInteger(constants.find(({name}) => name === part)?.value ?? part) ?? 0n;
  }
  return bits;
}

/** @type {WidgetMaker} */
function menuWidget({type, label, readonly}, set) {
  const offered = (type.constants ?? []).filter(({attributes}) => !attributes.hidden);
  const options = offered.map(({name, doc}) => make("option", {title: doc || undefined}, name));
  const other = make("option", {disabled: true});
  const menu = make("select", {"aria-label": label, disabled: readonly}, ...options);
  menu.addEventListener("change", () => set(menu.value));
  return {
    element: menu,
    show(value) {
      const index = offered.findIndex(({name}) => name === value);
      setText(other, String(value));
      index < 0 ? menu.append(other) : other.remove();
      (options[index] ?? other).selected = true;
    },
  };
}

/** @type {WidgetMaker} */
function flagsWidget({type, label, readonly}, set) {
  const group = make("div", {class: "flags", role: "group", "aria-label": label});
  const rest = makeNote(), constants = type.constants ?? [];
  let bits = 0n;
  const flags = constants.filter(flag => flag.value && !flag.attributes.hidden).map(flag => {
    const box = make("input", {type: "checkbox", disabled: readonly}), mask = BigInt(flag.value);
    group.append(make("label", {title: flag.doc || undefined}, box, flag.name));
    box.addEventListener("change", () => set(bits = box.checked ? bits | mask : bits & ~mask));
    return {box, mask};
  });
  const declared = enumBits(type, constants.map(({name}) => name));
  group.append(rest);
  return {
    element: group,
    show(value) {
      bits = enumBits(type, value);
      for (const {box, mask} of flags) {
        box.checked = (bits & mask) === mask;
        box.indeterminate = !box.checked && (bits & mask) !== 0n;
      }
      const others = BigInt.asUintN(8 * (type.size ?? 8), bits & ~declared);
      setText(rest, others ? `and 0x${others.toString(16)}` : "");
    },
  };
}
