// The handle that sets the object list's width.

const MIN_LIST_WIDTH = 140;

function startSplitter() {
  const splitter = byId("splitter"), width = () => byId("sidebar").offsetWidth;
  /** @param {number} wanted */
  const resize = wanted => {
    const most = Math.round(0.7 * innerWidth),
          pixels = Math.round(clamp(wanted, MIN_LIST_WIDTH, most));
    document.documentElement.style.setProperty("--sidebar", `${pixels}px`);
    splitter.setAttribute("aria-valuemin", String(MIN_LIST_WIDTH));
    splitter.setAttribute("aria-valuemax", String(most));
    splitter.setAttribute("aria-valuenow", String(pixels));
  };
  splitter.addEventListener("pointerdown", down => {
    const start = width();
    down.preventDefault();
    followDrag(down, ({clientX}) => resize(start + clientX - down.clientX));
  });
  splitter.addEventListener("keydown", ({key, altKey}) => {
    const step = {ArrowLeft: -20, ArrowRight: 20}[key];
    if (step && !altKey) resize(width() + step);
  });
  resize(270);
}
