// The lists of bodies and contacts beside the view.

const MAX_BODY_ROWS = 100;
const MAX_CONTACT_ROWS = 20;

/**
 * @param {number} shown
 * @param {number} all
 */
function formatCount(shown, all) { return shown < all ? `${shown} of ${all}` : `${all}`; }

/**
 * Rows are reused, so that a click or the focus outlives a step.
 * @param {BodyState[]} bodies
 * @param {number} chosen an id
 * @param {string} filter
 */
function listBodies(bodies, chosen, filter) {
  const list = byId("bodies"), wanted = filter.toLowerCase();
  const shown =
      bodies.filter(body => body.role.name.toLowerCase().includes(wanted)).slice(0, MAX_BODY_ROWS);
  while (list.children.length > shown.length) list.lastElementChild?.remove();
  while (list.children.length < shown.length) {
    list.appendChild(document.createElement("button"))
        .append(textElement("span", ""), textElement("span", ""));
  }
  shown.forEach((body, i) => {
    const row = list.children[i];
    row.setAttribute("value", String(body.role.id));
    row.setAttribute("aria-pressed", String(body.role.id === chosen));
    row.classList.toggle("lost", !hasPlace(body));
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
  const {name, mode, shape} = body.role;
  return [
    `${name}: ${mode} ${shapes[shape].kind}${hasPlace(body) ? "" : ", not drawn"}`,
    `pos   ${formatNumbers(body.pos, 7)}`,
    `rot   ${formatNumbers(body.rot, 5)} (xyzw)`,
    `vel   ${formatNumbers(body.vel)}`,
    `spin  ${formatNumbers(body.spin)}`,
  ].join("\n");
}

/**
 * The chosen body's contacts come first.
 * @param {Frame} frame
 * @param {number} chosen an id
 */
function listContacts({bodies, contacts}, chosen) {
  const names = new Map(bodies.map(body => [body.role.id, body.role.name]));
  const shown = [...contacts]
                    .sort((a, b) => Number(touches(b, chosen)) - Number(touches(a, chosen)))
                    .slice(0, MAX_CONTACT_ROWS);
  /** @param {Contact} contact */
  const lines =
      ({a,
        b,
        depth,
        normal,
        point,
        asked}) => [`${names.get(a) ?? a} out of ${names.get(b) ?? b}${asked ? " (queried)" : ""}`,
                    `depth  ${formatNumber(depth)}`,
                    `normal ${formatNumbers(normal)}`,
                    `point  ${formatNumbers(point)}`,
  ];
  byId("contacts").replaceChildren(...shown.map(c => textElement("pre", lines(c).join("\n"))));
  byId("contact-count").textContent = `Contacts: ${formatCount(shown.length, contacts.length)}`;
}
