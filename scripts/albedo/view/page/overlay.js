// What lies flat on the 3D view: names, the world's axes and a scale.

const LABEL_HEIGHT = 20;
const MAX_LABEL_SHIFTS = 20;
const AXIS_LENGTH = 28;
const LEAST_SCALE_WIDTH = 60;

/** @typedef {{text: string, x: number, y: number, chosen: boolean}} Label */
/** @typedef {{left: number, top: number, width: number, height: number}} Box */

/**
 * @param {Box} a
 * @param {Box} b
 */
function overlap(a, b) {
  return a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height &&
         b.top < a.top + a.height;
}

/**
 * Where a label may go, the nearest to its point first.
 * @param {number} x
 * @param {number} y
 * @param {number} width
 * @returns {Box[]}
 */
function placesFor(x, y, width) {
  const shifts =
      Array.from({length: 2 * MAX_LABEL_SHIFTS + 1}, (_, n) => Math.ceil(n / 2) * (n % 2 ? 1 : -1));
  return shifts.flatMap(
      shift => [x + 6, x - 6 - width].map(
          left =>
              ({left, top: y + LABEL_HEIGHT * (shift - 0.5), width, height: LABEL_HEIGHT - 1})));
}

/**
 * Each label takes the free line nearest to its point, and one that has moved gets a leader.
 * @param {Label[]} labels the first have the first choice
 * @param {number} width of the view
 * @param {number} height
 */
function placeLabels(labels, width, height) {
  const elements = labels.map(label => textElement("span", label.text));
  byId("labels").replaceChildren(...elements);
  const widths = elements.map(element => element.offsetWidth);
  /** @type {Box[]} */
  const taken = ["tools", "compass", "hint"].map(id => {
    const {offsetLeft, offsetTop, offsetWidth, offsetHeight} = byId(id);
    return {left: offsetLeft, top: offsetTop, width: offsetWidth, height: offsetHeight};
  });
  let leaders = "";
  labels.forEach(({x, y, chosen}, i) => {
    const box = placesFor(x, y, widths[i])
                    .find(box => box.left >= 0 && box.left + box.width <= width && box.top >= 0 &&
                                 box.top + LABEL_HEIGHT <= height &&
                                 !taken.some(other => overlap(box, other)));
    if (!box) return elements[i].remove();
    taken.push(box);
    elements[i].classList.toggle("chosen", chosen);
    Object.assign(elements[i].style, {left: `${box.left}px`, top: `${box.top}px`});
    const middle = box.top + LABEL_HEIGHT / 2;
    const edge = box.left > x ? box.left : box.left + box.width;
    if (Math.abs(middle - y) > 1) leaders += `M${x} ${y}L${edge} ${middle}`;
  });
  byId("leaders").setAttribute("d", leaders);
}

/**
 * @param {THREE.Quaternion} toCamera
 * @param {number} pixel its width in metres, at the point that the camera orbits
 */
function drawCompass(toCamera, pixel) {
  [..."xyz"].forEach((name, axis) => {
    const {x, y} = vectorOf([0, 1, 2].map(i => i === axis ? 1 : 0)).applyQuaternion(toCamera);
    const [line, text] = [byId(`axis-${name} path`), byId(`axis-${name} text`)];
    line.setAttribute("d", `M0 0L${x * AXIS_LENGTH} ${- y * AXIS_LENGTH}`);
    text.setAttribute("x", String(x * (AXIS_LENGTH + 8)));
    text.setAttribute("y", String(4 - y * (AXIS_LENGTH + 8)));
  });
  const metres = roundUp(LEAST_SCALE_WIDTH * pixel);
  byId("scale").textContent = `${formatNumber(metres)} m`;
  byId("scale").style.width = `${metres / pixel}px`;
}
