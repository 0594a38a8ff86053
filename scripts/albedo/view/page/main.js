// Ties the controls, the view, the lists and the plot to one step.

/** @type {Record<string, string>} */
const KEY_ALIASES = {
  "R": "r",
  "=": "+"
};
const CLICK_PIXELS = 4;

class Player {
  /** @param {Data} data */
  constructor(data) {
    this.recording = new Recording(data);
    this.plot = new Plot(this.recording);
    this.stage = Stage.open(data, byId("canvas"));
    this.index = this.recording.last;
    /** The pending animation frame while playing, and else 0. */
    this.playing = 0;
    this.chosen = mostTellingBody(this.recording);
  }

  frame() { return this.recording.frame(this.index); }

  refresh() {
    const {recording, index, chosen} = this, frame = this.frame();
    const body = frame.bodies.find(body => body.role.id === chosen);
    const skipped = index > 0 ? frame.step - recording.steps[index - 1].step - 1 : 0;
    const lastStep = recording.steps[recording.last].step;
    byId("clock").textContent =
        `step ${frame.step} of ${lastStep}, t = ${frame.time.toFixed(4)} s` +
        (skipped > 0 ? ` (${skipped} before it not kept)` : "");
    byId("pose").textContent = describeBody(body, recording.data.shapes);
    input("scrubber").value = String(frame.step);
    /** @param {BodyState} body */
    const isLost = body =>
        !hasPlace(body) || recording.leftAfter(body.role.id, frame.step) !== undefined;
    listBodies(frame.bodies, isLost, chosen, input("filter").value);
    listContacts(frame, chosen, recording.data.asked_only);
    listMarks(frame.marks, chosen);
    this.plot.reveal(frame.step);
    this.plot.point(index);
    this.stage?.show(frame, body, this.reminder(), {
      follow: input("follow").checked,
      contacts: input("show-contacts").checked,
      marks: input("show-marks").checked,
      others: input("others").value,
    });
  }

  /**
   * The chosen body as it was before it left, if it has.
   * @returns {Reminder | undefined}
   */
  reminder() {
    const {recording, chosen} = this;
    const step = recording.leftAfter(chosen, recording.steps[this.index].step);
    const body =
        step === undefined ? undefined : recording.body(recording.indexAt("step", step), chosen);
    return body && {body, text: `${body.role.name}, step ${step}`};
  }

  /**
   * @param {number} factor by which the plot's span grows
   * @param {number} step which stays in its place
   */
  zoomPlot(factor, step = this.recording.steps[this.index].step) {
    this.plot.zoom(factor, step);
    this.plot.point(this.index);
  }

  /** @param {number} id */
  choose(id) {
    this.chosen = id;
    this.plot.load(id);
    this.stage?.trace(this.recording.steps.map((_, index) => {
      const body = this.recording.body(index, id);
      return body && hasPlace(body) ? body.pos : undefined;
    }));
    this.refresh();
  }

  /** @param {number} index */
  seek(index) {
    this.pause();
    this.index = Math.max(0, Math.min(index, this.recording.last));
    this.refresh();
  }

  /** @param {number} step */
  seekStep(step) { this.seek(this.recording.indexAt("step", step)); }

  pause() {
    cancelAnimationFrame(this.playing);
    this.playing = 0;
    byId("play").textContent = "Play";
  }

  play() {
    if (this.index === this.recording.last) this.seek(0);
    let time = this.recording.steps[this.index].time, before = performance.now();
    const tick = () => {
      const now = performance.now();
      time += (now - before) / 1000 * Number(input("speed").value);
      before = now;
      const index = this.recording.indexAt("time", time);
      if (index === this.recording.last) return this.seek(index);
      if (index !== this.index) {
        this.index = index;
        this.refresh();
      }
      this.playing = requestAnimationFrame(tick);
    };
    this.playing = requestAnimationFrame(tick);
    byId("play").textContent = "Pause";
  }

  follow() {
    const body = this.recording.body(this.index, this.chosen);
    if (body && input("follow").checked) this.stage?.closeIn(body);
    this.refresh();
  }

  resetView() {
    input("follow").checked = false;
    this.stage?.reset();
  }
}

/**
 * The id of the body to start with: one that has left or has no place, else one that can move, and
 * of those the one that the scene used last, or one in the first contact.
 * @param {Recording} recording
 */
function mostTellingBody(recording) {
  const {bodies, contacts: [first]} = recording.frame(recording.last);
  const {roles, departures, used} = recording.data;
  const moving = bodies.filter(body => body.role.mode !== "static").map(body => body.role.id);
  return departures[0]?.id ?? bodies.find(body => !hasPlace(body))?.role.id ??
         used.find(id => moving.includes(id)) ?? moving.find(id => first && touches(first, id)) ??
         moving[0] ?? used[0] ?? (roles.find(role => role.mode !== "static") ?? roles[0])?.id ??
         NaN;
}

/**
 * Each action has a button and a key.
 * @param {Player} player
 */
function connectActions(player) {
  /** @type {[string, string, (steps: number) => void][]} */
  const actions = [
    ["first", "Home", () => player.seek(0)],
    ["back", "ArrowLeft", steps => player.seek(player.index - steps)],
    ["play", " ", () => player.playing ? player.pause() : player.play()],
    ["forward", "ArrowRight", steps => player.seek(player.index + steps)],
    ["last", "End", () => player.seek(Infinity)],
    ["reset", "r", () => player.resetView()],
    ["zoom-in", "+", () => player.zoomPlot(1 / 2)],
    ["zoom-out", "-", () => player.zoomPlot(2)],
    ["zoom-all", "0", () => player.zoomPlot(Number.MAX_SAFE_INTEGER)],
  ];
  for (const [id, , act] of actions) byId(id).onclick = event => act(event.shiftKey ? 10 : 1);
  // A menu keeps the focus after it is used, so Space is a control's only if Tab has reached it.
  let tabbed = false;
  document.addEventListener("pointerdown", () => { tabbed = false; }, true);
  document.onkeydown = event => {
    tabbed ||= event.key === "Tab";
    if (event.key === "Enter" || event.key === "Escape") byId("filter").blur();
    const pressed = KEY_ALIASES[event.key] ?? event.key;
    const action = actions.find(([, key]) => key === pressed);
    const own = "#filter" + (pressed === " " && tabbed ? ", select, [type=checkbox], button" : "");
    const taken = event.target instanceof Element && event.target.matches(own);
    if (!action || taken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action[2](event.shiftKey ? 10 : 1);
  };
  // After a click, the keys are the player's again.
  document.onclick = ({target, detail}) => {
    if (detail > 0 && target instanceof Element) {
      /** @type {HTMLElement | null} */
      const control = target.closest("button, [type=checkbox]");
      control?.blur();
    }
  };
}

/** @param {Player} player */
function connectPlot(player) {
  const {plot} = player, scrubber = input("scrubber"), area = byId("plot");
  Object.assign(scrubber, {min: plot.first, max: plot.last});
  scrubber.oninput = () => player.seekStep(scrubber.valueAsNumber);
  /** @param {MouseEvent} event */
  const stepUnder = event => {
    const {left, width} = area.getBoundingClientRect();
    return plot.stepAt((event.clientX - left) / width);
  };
  area.onpointerdown = area.onpointermove = event => {
    if (event.buttons !== 1) return;
    area.setPointerCapture(event.pointerId);
    player.seekStep(stepUnder(event));
  };
  area.onwheel = event => {
    event.preventDefault();
    if (event.deltaY)
      player.zoomPlot(2 ** Math.max(-1, Math.min(event.deltaY / 200, 1)), stepUnder(event));
  };
  plot.menu.onchange = byId("log").onchange = () => player.choose(player.chosen);
}

/**
 * A click on a body chooses it. A drag does not.
 * @param {Player} player
 */
function connectCanvas(player) {
  const canvas = byId("canvas");
  let [x, y] = [0, 0];
  canvas.onpointerdown = event => { [x, y] = [event.offsetX, event.offsetY]; };
  canvas.onclick = ({offsetX, offsetY}) => {
    if (Math.hypot(offsetX - x, offsetY - y) > CLICK_PIXELS) return;
    const id =
        player.stage?.bodyAt(2 * x / canvas.clientWidth - 1, 1 - 2 * y / canvas.clientHeight);
    if (id !== undefined) player.choose(id);
  };
}

/** @param {Player} player */
function connectInputs(player) {
  byId("bodies").onclick = ({target}) => {
    const row = target instanceof Element && target.closest("button");
    if (row) player.choose(Number(row.value));
  };
  for (const id of ["filter", "show-contacts", "show-marks", "others"]) {
    byId(id).addEventListener(id === "filter" ? "input" : "change", () => player.refresh());
  }
  byId("follow").onchange = () => player.follow();
}

/**
 * Says which body was the first to leave, and offers to go to that step.
 * @param {Player} player
 */
function showDeparture(player) {
  const {departures: [first], roles} = player.recording.data, button = byId("departure");
  if (!first) return;
  const name = roles.find(role => role.id === first.id)?.name;
  Object.assign(button, {hidden: false, textContent: `${name} leaves after step ${first.step}`});
  button.onclick = () => {
    player.choose(first.id);
    player.seekStep(first.step);
  };
}

function start() {
  /** @type {Data} */
  const data = JSON.parse(byId("data").textContent ?? "");
  document.title = byId("title").textContent = data.title;
  byId("place").textContent = data.place;
  byId("message").textContent = data.message;
  document.body.classList.toggle("small", location.hash === "#small");
  document.body.classList.toggle("still", data.steps.length === 1);
  const player = new Player(data);
  byId("no-webgl").hidden = Boolean(player.stage);
  byId("tools").hidden = byId("hint").hidden = byId("compass").hidden = !player.stage;
  connectActions(player);
  connectPlot(player);
  connectCanvas(player);
  connectInputs(player);
  showDeparture(player);
  player.choose(player.chosen);
}

start();
