// Making elements. Text from the game is only ever set as text, never parsed as markup.

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @returns {T}
 */
function byId(id) { return /** @type {T} */ (document.querySelector(`#${id}`)); }

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined>} attributes false leaves one out
 * @param {(Node | string)[]} children
 */
function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) continue;
    element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...children);
  return element;
}

/**
 * @param {string} text
 * @param {string} label for those who do not see the button's place
 * @param {() => unknown} action
 */
function makeButton(text, label, action) {
  const button = make("button", {type: "button", "aria-label": label, title: label}, text);
  button.classList.toggle("icon", text.length === 1);
  // After the first click of two, another × may be under the pointer.
  button.addEventListener("click", ({detail}) => (text === "×" && detail > 1) || action());
  return button;
}

/**
 * @param {string} label
 * @param {string} className
 */
function makeBox(label, className, readonly = false) {
  const plain = {type: "text", autocomplete: "off", spellcheck: "false"};
  return make("input", {...plain, class: className, "aria-label": label, readonly});
}

function makeNote(text = "") { return make("span", {class: "note"}, text); }

/**
 * Leaves equal text alone, so that a selection in it lasts.
 * @param {Node} node
 * @param {string} text
 */
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * A box that has the focus stays selected, so that typing replaces whatever it shows by then.
 * @param {HTMLInputElement | HTMLTextAreaElement} box
 * @param {string} text
 */
function setBox(box, text) {
  if (box.value === text) return;
  box.value = text;
  if (document.activeElement === box) box.select();
}

/**
 * Calls `commit` when the user presses Enter or leaves, if they have typed. Escape forgets it.
 * @param {HTMLElement} element a box, or a group of them
 * @param {() => void} commit
 */
function onCommit(element, commit) {
  const finish = () => {
    if (!isTypedIn(element)) return;
    forgetTyping(element);
    commit();
  };
  element.addEventListener("input", () => element.setAttribute("data-typed", ""));
  element.addEventListener("keydown", event => {
    if (event.key === "Escape") forgetTyping(element);
    if (!isEnter(event)) return;
    event.preventDefault();
    finish();
  });
  element.addEventListener("focusout", event => {
    const inside = element.contains(/** @type {Node | null} */ (event.relatedTarget));
    if (!inside && document.hasFocus()) finish();
  });
}

/** @param {Element | null} box */
function isTypedIn(box) { return Boolean(box?.closest("[data-typed]")); }

/** @param {Element} box */
function forgetTyping(box) { box.closest("[data-typed]")?.removeAttribute("data-typed"); }

/** @param {KeyboardEvent} event */
function isEnter(event) { return event.key === "Enter" && !event.shiftKey && !event.isComposing; }

/**
 * Follows a drag that starts with `event`, wherever the pointer goes.
 * @param {PointerEvent} event
 * @param {(event: PointerEvent) => void} move
 */
function followDrag(event, move, end = () => {}) {
  const element = /** @type {HTMLElement} */ (event.currentTarget);
  element.setPointerCapture(event.pointerId);
  element.addEventListener("pointermove", move);
  element.addEventListener("lostpointercapture", () => {
    element.removeEventListener("pointermove", move);
    end();
  }, {once: true});
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function clamp(value, low, high) { return Math.max(low, Math.min(value, high)); }

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun, plural = `${noun}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}
