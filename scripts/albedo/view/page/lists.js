// The lists of bodies, contacts, queries and joints beside the view.

const MAX_BODY_ROWS = 100;
const MAX_CONTACT_ROWS = 20;

/**
 * @param {number} shown
 * @param {number} all
 */
function formatCount(shown, all) { return shown < all ? `${shown} of ${all}` : `${all}`; }

/**
 * Lost bodies come first. Rows are reused, so that a click or the focus outlives a step.
 * @param {BodyState[]} bodies
 * @param {(body: BodyState) => boolean} isLost
 * @param {number} chosen an id
 * @param {string} filter
 */
function listBodies(bodies, isLost, chosen, filter) {
  const list = byId("bodies"), wanted = filter.toLowerCase();
  const shown = bodies.filter(body => body.role.name.toLowerCase().includes(wanted))
                    .sort((a, b) => Number(isLost(b)) - Number(isLost(a)))
                    .slice(0, MAX_BODY_ROWS);
  while (list.children.length > shown.length) list.lastElementChild?.remove();
  while (list.children.length < shown.length) {
    list.appendChild(document.createElement("button"))
        .append(textElement("span", ""), textElement("span", ""));
  }
  shown.forEach((body, i) => {
    const row = list.children[i];
    row.setAttribute("value", String(body.role.id));
    row.setAttribute("aria-pressed", String(body.role.id === chosen));
    row.classList.toggle("lost", isLost(body));
    row.children[0].textContent = body.role.name;
    row.children[1].textContent = formatNumbers(body.pos, 4);
  });
  byId("body-count").textContent = `Bodies: ${formatCount(shown.length, bodies.length)}`;
}

/**
 * @param {BodyState | undefined} body
 * @param {Shape[]} shapes
 */
function describeBody(body, shapes) {
  if (!body) return "The chosen body is not in this step.";
  const {name, mode, shape, sensor} = body.role;
  const kind = shapes[shape].kind + (sensor ? " sensor" : "");
  return [
    `${name}: ${mode} ${kind}${hasPlace(body) ? "" : ", not drawn"}`,
    `pos   ${formatNumbers(body.pos, 7)}`,
    `rot   ${formatNumbers(body.rot, 5)} (xyzw)`,
    `vel   ${formatNumbers(body.vel)}`,
    `spin  ${formatNumbers(body.spin)}`,
  ].join("\n");
}

/**
 * Fills one list. What is about the chosen body comes first.
 * @template {Contact | Mark} T
 * @param {string} id of the list
 * @param {T[]} items
 * @param {number} chosen an id
 * @param {(item: T) => {style: string, lines: string[]}} describe
 * @returns {string} how many it shows
 */
function fillList(id, items, chosen, describe) {
  const shown = [...items]
                    .sort((a, b) => Number(touches(b, chosen)) - Number(touches(a, chosen)))
                    .slice(0, MAX_CONTACT_ROWS);
  byId(id).replaceChildren(...shown.map(describe).map(
      ({style, lines}) => Object.assign(textElement("pre", lines.join("\n")), {className: style})));
  return formatCount(shown.length, items.length);
}

/**
 * @param {Frame} frame
 * @param {number} chosen an id
 * @param {boolean} askedOnly whether the engine may have others
 */
function listContacts({bodies, contacts}, chosen, askedOnly) {
  const names = new Map(bodies.map(body => [body.role.id, body.role.name]));
  const count = fillList("contacts", contacts, chosen, contact => {
    const {a, b, depth, normal, point, asked, reference} = contact;
    const source = reference ? " (reference)" : asked ? " (queried)" : "";
    const lines = [
      `${names.get(a) ?? a} out of ${names.get(b) ?? b}${source}`,
      `depth  ${formatNumber(depth)}`,
      `normal ${formatNumbers(normal)}`,
      `point  ${formatNumbers(point)}`,
    ];
    return {style: reference ? "reference" : "contact", lines};
  });
  byId("contact-count").textContent =
      `Contacts${askedOnly ? " that the scene asked for" : ""}: ${count}`;
}

/**
 * @param {Mark[]} marks
 * @param {number} chosen an id
 */
function listMarks(marks, chosen) {
  for (const [id, heading] of [["queries", "Queries"], ["joints", "Joints"]]) {
    const own = marks.filter(mark => (mark.style === "joint") === (id === "joints"));
    const count = fillList(id, own, chosen,
                           ({style, title, details}) => ({style, lines: [title, ...details]}));
    byId(`${id}-count`).textContent = own.length ? `${heading}: ${count}` : "";
  }
}
