// Starts the page, once the game's widgets.js has run. The library serves this folder's scripts
// as one, in the order of their names, so none may use another's names as it loads.

const STATE_NAMES = {
  live: "Live",
  waiting: "Waiting",
  gone: "Disconnected",
  refused: "No access"
};

/** @param {string} name */
function readAddress(name) {
  return new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get(name) ?? "";
}

/**
 * @param {Connection} connection
 * @param {string} [id] of the object that the address opens
 */
function addressOf({token}, id) {
  return `#token=${encodeURIComponent(token)}${id ? `&object=${id}` : ""}`;
}

function start() {
  const linked = readAddress("object"); // by a pointer's link that was opened in this tab
  /** @type {Connection} */
  const connection = new Connection({
    watches: () => [list.watch, changes.watch, ...(connection.database.canPause ? [pausing] : []),
                    ...plots.watches(), ...view.watches()],
    state(state, reason) {
      if (state === "live" && document.body.dataset.state === state) return;
      document.body.dataset.state = state;
      setText(byId("status"), STATE_NAMES[state]);
      setText(byId("notice"), reason);
      byId("notice").hidden = !reason;
      view.setCut(state === "gone" || state === "refused");
    },
    types(database) {
      byId("functions").hidden = database.functions.length === 0;
      byId("globals").hidden = database.globals.length === 0;
      byId("mods").hidden = !database.hasMods;
      byId("pausing").hidden = !database.canPause;
      list.refresh();
      view.rebuild();
    },
    restarted() {
      view.memory.drafts.clear();
      plots.clear();
      list.forget();
      say("The game has restarted.");
    },
    show: change => steady.during(change),
    turned() {
      if (!view.visit && linked) view.open({id: linked, type: ""});
      if (!view.visit && list.loaded.objects.length) view.open(list.loaded.objects[0]);
      view.update();
    },
  });
  /** @type {ObjectList} */
  const list = new ObjectList(connection, (link, replace) => view.open(link, replace));
  const steady = new Steady(byId("sheet"), byId("fields")), plots = new Plots(connection);
  const changes = new ChangeHistory(connection, steady), pausing = startPausing(connection);
  /** @type {View} */
  const view = new View({connection, steady, plots}, id => list.choose(id));

  for (const page of Object.keys(PAGE_NAMES))
    byId(page).addEventListener("click", () => view.open(page));
  addEventListener("keydown", event => {
    const typing = /** @type {Element} */ (event.target).matches(`${TEXT_BOXES}, [type=search]`);
    if (event.key !== "/" || typing) return;
    event.preventDefault();
    list.search.focus();
    list.search.select();
  });
  addEventListener("popstate", ({state}) => {
    // An entry from before the token changed gets the new one.
    if (state) return history.replaceState(state, "", addressOf(connection));
    connection.token = readAddress("token");
    connection.hurry();
  });
  document.addEventListener("visibilitychange", () => connection.hurry());
  startSplitter();
  startEditsDialog(connection);
  connection.token = readAddress("token");
  if (linked) history.replaceState(history.state, "", addressOf(connection));
  connection.run();
}

addEventListener("DOMContentLoaded", start);
