// Starts the page, once the game's widgets.js has run. The library serves this folder's scripts
// as one, in the order of their names, so none may use another's names as it loads.

const STATE_NAMES = {
  live: "Live",
  waiting: "Waiting",
  gone: "Disconnected",
  refused: "No access"
};

function readToken() {
  return new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token") ?? "";
}

function start() {
  const connection = new Connection({
    watches: () => [list.watch, ...(view.sheet?.liveWatches() ?? [])],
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
      list.refresh();
      view.rebuild();
    },
    turned() {
      if (!view.visit && list.loaded.objects.length) view.open(list.loaded.objects[0]);
      view.update();
    },
  });
  /** @type {ObjectList} */
  const list = new ObjectList(connection, (link, replace) => view.open(link, replace));
  /** @type {View} */
  const view = new View(connection, id => list.choose(id));

  byId("functions").addEventListener("click", () => view.open(undefined));
  addEventListener("keydown", event => {
    const typing = /** @type {Element} */ (event.target).matches(`${TEXT_BOXES}, [type=search]`);
    if (event.key !== "/" || typing) return;
    event.preventDefault();
    list.search.focus();
    list.search.select();
  });
  addEventListener("popstate", ({state}) => {
    // An entry from before the token changed gets the new one.
    if (state)
      return history.replaceState(state, "", `#token=${encodeURIComponent(connection.token)}`);
    connection.token = readToken();
    connection.hurry();
  });
  document.addEventListener("visibilitychange", () => connection.hurry());
  startSplitter();
  connection.token = readToken();
  connection.run();
}

addEventListener("DOMContentLoaded", start);
