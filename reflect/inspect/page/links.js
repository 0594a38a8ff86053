// Pointers to objects: follow one, unfold it in place, or point it elsewhere.

const MAX_CHOICES = 8;
const MAX_CHOICE_TYPES = 8;

/** @param {Row} row */
function addLink(row) {
  const {slot} = row, {sheet} = slot;
  const anchor = make("a"), note = makeNote();
  /** @type {Link | null} */
  let link = null;
  const fold = new Fold(row, children => {
    if (!link) return;
    const object = objectSlot(sheet, link, `${slot.key}>${link.type}`, slot.depth);
    fillObject({...object, readonly: slot.type.const === true}, children);
  });
  anchor.addEventListener("click", event => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // The browser opens a new tab.
    event.preventDefault();
    if (link) sheet.visit(link);
  });
  const widget = row.cell.appendChild(make("div", {class: "widget link"}, anchor, note));
  if (!slot.readonly && !slot.attributes.owned) widget.append(...makePointing(row));
  row.showers.push((/** @type {Link | null} */ value) => {
    const changed = value?.id !== link?.id || value?.type !== link?.type;
    if (changed && fold.children?.contains(document.activeElement) &&
        isTypedIn(document.activeElement))
      return;
    link = value?.id ? value : null;
    anchor.hidden = fold.button.disabled = !link;
    anchor.href = addressOf(sheet.connection, link?.id);
    setText(anchor, slot.component ? "open" : value?.name || value?.type || "");
    setText(note, !value ? "NULL" : !link ? value.type : value.name ? `${value.type} ${tagOf(value)}` : "");
    if (!changed) return;
    const isPart = slot.component || (Boolean(slot.attributes.owned) && !slot.name.startsWith("["));
    link ? fold.restore(isPart && slot.depth <= OPEN_DEPTH) : fold.setOpen(false);
  });
}

/**
 * The buttons that set a pointer.
 * @param {Row} row
 */
function makePointing(row) {
  const {place, label} = row.slot;
  const write = async (/** @type {Link | null} */ link) => row.answer(await place.write(link));
  const choose = makeChoosing(row, "Set…", `${label}: choose an object`, write);
  const clear = makeButton("Clear", `${label}: set to NULL`, () => {
    choose.focus();
    write(null);
  });
  row.showers.push(value => clear.style.visibility = value ? "" : "hidden");
  return [choose, clear];
}

/**
 * A button that opens a search below the row, whose type is a pointer.
 * @param {Row} row
 * @param {string} text
 * @param {string} label
 * @param {(link: Link) => void} chosen
 */
function makeChoosing(row, text, label, chosen) {
  /** @type {HTMLElement | undefined} */
  let chooser;
  /** @param {Link} [link] */
  const finish = link => {
    chooser?.remove();
    chooser = undefined;
    button.setAttribute("aria-expanded", "false");
    button.focus();
    if (link) chosen(link);
  };
  const button = makeButton(text, label, () => {
    if (chooser) return finish();
    row.line.after(chooser = makeChooser(row.slot, finish));
    button.setAttribute("aria-expanded", "true");
    chooser.querySelector("input")?.focus();
  });
  button.setAttribute("aria-expanded", "false");
  return button;
}

/**
 * Searches the objects that a pointer may point to.
 * @param {Slot} slot
 * @param {(link?: Link) => void} finish
 */
function makeChooser({sheet, type, label}, finish) {
  const {database} = sheet, target = database.resolve(type.target), found = make("div");
  const search = make("input", {type: "search", "aria-label": `${label}: search`});
  search.placeholder = `Search for ${target.name}`;
  const element = make("div", {class: "chooser"}, search, found);
  let searched = Promise.resolve();
  const update = async () => {
    const text = search.value;
    const wanted = text ? [text] : database.family(target).slice(-MAX_CHOICE_TYPES);
    const outcomes = await Promise.all(
        wanted.map(search => sheet.send({op: "list", search, limit: 200, wide: text !== ""})));
    if (text !== search.value) return;
    /** @type {Link[]} */
    const all = outcomes.flatMap(outcome => outcome.result?.objects ?? []);
    const fit = new Map(
        all.filter(link => database.derives(link.type, target)).map(link => [link.id, link]));
    found.replaceChildren(
        ...[...fit.values()].slice(0, MAX_CHOICES).map(({id, name, type, serial}) => {
          const button = make("button", {type: "button"}, make("span", {}, name ?? ""),
                              makeNote(`${type} ${tagOf({id, type, serial})}`));
          button.addEventListener("click", () => finish({id, name, type, serial}));
          return button;
        }));
    if (fit.size === 0 || fit.size > MAX_CHOICES)
      found.append(makeNote(fit.size ? "Type to find others." : "Nothing fits."));
  };
  search.addEventListener("input", () => searched = update());
  element.addEventListener("keydown", async event => {
    if (event.key === "Escape") finish();
    if (event.target !== search || !isEnter(event)) return;
    event.preventDefault();
    await searched;
    found.querySelector("button")?.click();
  });
  searched = update();
  return element;
}
