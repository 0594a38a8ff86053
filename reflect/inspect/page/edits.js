// The dialog that gives all edits as JSON, one document for each root.

/** @param {Connection} connection */
function startEditsDialog(connection) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("edits"));
  const withLists = /** @type {HTMLInputElement} */ (byId("with-lists"));
  const fill = async () => {
    const {result, error} = await connection.send({op: "edits", lists: withLists.checked});
    /** @type {{root: string, text: string}[]} */
    const documents = result?.documents ?? [];
    const notes = error ? [error.message] : [...new Set(/** @type {string[]} */ (result.notes))];
    if (!error && !documents.length) notes.unshift("There are no edits to copy.");
    byId("documents").replaceChildren(...documents.map(makeDocument));
    byId("edit-notes").replaceChildren(...notes.map(note => make("li", {}, note)));
  };
  withLists.addEventListener("change", fill);
  byId("copy-edits").addEventListener("click", async () => {
    await fill();
    dialog.showModal();
    /** @type {HTMLElement | null} */ (dialog.querySelector(".copy"))?.click();
  });
  byId("close-edits").addEventListener("click", () => dialog.close());
}

/** @param {{root: string, text: string}} document */
function makeDocument({root, text}) {
  const box = make("textarea", {readonly: true, "aria-label": `Edits of ${root}`}, text);
  const status = make("span", {class: "note", role: "status"});
  const copy = makeButton("Copy", `Copy the edits of ${root}`, () => {
    box.select();
    navigator.clipboard.writeText(text).then(() => setText(status, "copied"),
                                             () => setText(status, "press Ctrl+C to copy"));
  });
  copy.classList.add("copy");
  return make("section", {}, make("div", {class: "bar"}, make("h3", {}, root), status, copy), box);
}
