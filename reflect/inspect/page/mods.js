// The Mods page: a card for each mod, with its state, costs, settings and console.

const MODS_PERIOD_MS = 500;
const CONSOLE_LINES = 200;

/**
 * @param {Slot} outer
 * @param {HTMLElement} parent
 */
function fillMods(outer, parent) {
  const empty =
      parent.appendChild(make("p", {class: "note empty", hidden: true}, "No mod is loaded."));
  const rows = new Rows(parent.appendChild(make("div")));
  /** @type {Watch} */
  const watch = {
    element: parent,
    period: MODS_PERIOD_MS,
    request: () => ({op: "mods"}),
    receive({result}) {
      /** @type {Mod[]} */
      const mods = result ?? [];
      empty.hidden = mods.length > 0;
      rows.update(mods.map(({name}) => name), i => makeModRow(outer, mods[i].name))
          .forEach((row, i) => row.show(mods[i]));
    }
  };
  outer.sheet.watch(watch);
}

/**
 * Sends a command to a mod, and has the page read in the same turn.
 * @param {Sheet} sheet
 * @param {string} mod
 * @param {object} command
 */
function tellMod(sheet, mod, command) {
  sheet.watches.forEach(watch => watch.due &&= 0);
  return sheet.send({op: "mods", mod, ...command});
}

/** @param {number} bytes */
function formatBytes(bytes) {
  return bytes < 2 ** 20 ? `${Math.round(bytes / 2 ** 10)} KB`
                         : `${(bytes / 2 ** 20).toFixed(1)} MB`;
}

/**
 * @param {Slot} outer
 * @param {string} name
 */
function makeModRow(outer, name) {
  const {sheet} = outer, slot = {...outer, key: `mods/${name}`, name, label: name, depth: 1};
  const row = new Row(slot), version = makeNote(), state = make("span", {class: "state"});
  const time = make("span", {class: "cost time"}), memory = make("span", {class: "cost memory"});
  const failure = make("pre", {class: "failure"}), warnings = make("pre", {class: "warnings"});
  const settings = new Rows(make("div"));
  const body = make("div", {class: "children"}, failure, warnings, settings.parent,
                    makeConsole(sheet, name));
  let earlier = {seconds: NaN, at: 0};
  row.label.title = name;
  row.cell.append(version, state, time, memory);
  row.line.append(makeButton("Reload", `Reload ${name}`,
                             async () => row.answer(await tellMod(sheet, name, {reload: true}))));
  row.element.classList.add("card", "mod");
  row.element.append(body);
  row.showers.push((/** @type {Mod} */ mod) => {
    const at = performance.now();
    setText(version, mod.version);
    setText(state, state.dataset.state = mod.state);
    setText(memory, formatBytes(mod.memory));
    setText(failure, mod.state === "running" ? "" : `${mod.reason}\n${mod.traceback}`.trim());
    setText(warnings, mod.warnings.trim());
    if (at - earlier.at >= MODS_PERIOD_MS) {
      const rate = 1e6 * (mod.seconds - earlier.seconds) / (at - earlier.at);
      setText(time, rate >= 0 ? `${rate.toFixed(2)} ms/s` : "");
      time.title =
          `Time in its calls, for each second; ${(1000 * mod.seconds).toFixed(1)} ms in all`;
      earlier = {seconds: mod.seconds, at};
    }
    const keys = mod.settings.map(setting => JSON.stringify({...setting, value: ""}));
    settings.update(keys, i => makeSettingRow(slot, mod.settings[i]))
        .forEach((setting, i) => setting.show(mod.settings[i].value));
  });
  return row;
}

/**
 * Each new value reloads the mod, so a number has a box and no slider.
 * @param {Slot} mod
 * @param {ModSetting} setting
 */
function makeSettingRow(mod, {name, description, type, min, max, choices, default: usual}) {
  const {sheet} = mod, place = new PagePlace(sheet, () => [], 0);
  place.write = value => tellMod(sheet, mod.name, {setting: name, value: String(value)});
  const constants =
      choices.map((choice, value) => ({name: choice, value, doc: "", attributes: {}}));
  const row =
      new Row(innerSlot(mod, {name, doc: description, type: {kind: "enum", constants}}, place));
  const limits = [min !== undefined && `at least ${min}`, max !== undefined && `at most ${max}`];
  const facts = [type, ...limits, `${usual || '""'} by default`].filter(Boolean).join(", ");
  row.label.title = `${description}\n${facts}`.trim();
  const show = row.mount(type === "boolean"  ? checkboxWidget
                         : type === "choice" ? menuWidget
                                             : textWidget);
  const reset = makeButton("↺", `Reset ${name}`,
                           async () => row.answer(await tellMod(sheet, mod.name, {setting: name})));
  row.line.append(reset);
  row.showers.push(value => {
    show(type === "boolean" ? value === "true" : value);
    reset.disabled = value === usual;
  });
  return row;
}

/**
 * A line that runs in the mod. The arrow keys bring back earlier ones.
 * @param {Sheet} sheet
 * @param {string} mod
 */
function makeConsole(sheet, mod) {
  const box = makeBox(`Run in ${mod}`, "code"), log = make("div", {class: "log", role: "log"});
  /** @type {string[]} */
  const lines = sheet.draft(`mods/${mod}`, {lines: []}).lines;
  let recalled = lines.length;
  const run = async () => {
    const line = box.value;
    recalled = lines.push(line);
    box.value = "";
    const {result, error} = await tellMod(sheet, mod, {evaluate: line});
    log.append(make("div", {class: "asked"}, `> ${line}`),
               make("div", {class: error ? "failed" : "values"}, error?.message ?? result));
    while (log.children.length > CONSOLE_LINES) log.firstElementChild?.remove();
    log.scrollTop = log.scrollHeight;
  };
  box.placeholder = "Lua to run in this mod";
  box.toggleAttribute("data-own-undo");
  box.addEventListener("keydown", event => {
    const step = {ArrowUp: -1, ArrowDown: 1}[event.key];
    if (isEnter(event) && box.value.trim()) run();
    if (!step) return;
    event.preventDefault();
    box.value = lines[recalled = clamp(recalled + step, 0, lines.length)] ?? "";
  });
  return make("div", {class: "console"}, box, log);
}
