// Numbers and names as text on the page. A name is only ever set as textContent.

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @returns {T}
 */
function byId(id) { return /** @type {T} */ (document.querySelector(`#${id}`)); }

/**
 * @param {string} id
 * @returns {HTMLInputElement}
 */
function input(id) { return byId(id); }

/**
 * @param {string} tag
 * @param {string} text
 */
function textElement(tag, text) {
  return Object.assign(document.createElement(tag), {textContent: text});
}

/**
 * @param {number} value
 * @param {number} digits
 */
function formatNumber(value, digits = 6) {
  const rounded = Number(value.toPrecision(digits)), size = Math.abs(rounded);
  return size >= 1e9 || size > 0 && size < 1e-4 ? rounded.toExponential() : String(rounded);
}

/**
 * Rounding noise beside a larger part reads as 0.
 * @param {number[]} values
 * @param {number} digits
 */
function formatNumbers(values, digits = 6) {
  const noise = 1e-12 * Math.max(0, ...values.filter(Number.isFinite).map(Math.abs));
  return values.map(value => formatNumber(Math.abs(value) < noise ? 0 : value, digits)).join(", ");
}

/**
 * The least of 1, 2 or 5 times a power of ten that is not below `least`.
 * @param {number} least
 */
function roundUp(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find(factor => factor * power >= least) ?? 10);
}
