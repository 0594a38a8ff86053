// Ties the controls, the view, the lists and the plot to one step.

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
    listBodies(frame.bodies, chosen, input("filter").value);
    listContacts(frame, chosen);
    this.plot.point(index);
    this.stage?.show(frame, body,
                     {follow: input("follow").checked, contacts: input("show-contacts").checked});
  }

  /** @param {number} id */
  choose(id) {
    this.chosen = id;
    this.plot.draw(id);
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
 * @param {string} id
 * @returns {HTMLInputElement}
 */
function input(id) { return byId(id); }

/**
 * The id of the body to start with: one that has no place, else one that can move, and of those
 * one in the first contact.
 * @param {Recording} recording
 */
function mostTellingBody(recording) {
  const {bodies, contacts: [first]} = recording.frame(recording.last);
  const {roles} = recording.data;
  const moving = bodies.filter(body => body.role.mode !== "static");
  const body = bodies.find(body => !hasPlace(body)) ??
               moving.find(body => first && touches(first, body.role.id)) ?? moving[0];
  return (body?.role ?? roles.find(role => role.mode !== "static") ?? roles[0])?.id ?? NaN;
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
  ];
  for (const [id, , act] of actions) byId(id).onclick = event => act(event.shiftKey ? 10 : 1);
  document.onkeydown = event => {
    const action = actions.find(([, key]) => key === event.key);
    // Space presses a control that was reached with Tab.
    const own = "#filter" + (event.key === " " ? ", select, [type=checkbox], button" : "");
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
function connectInputs(player) {
  const {plot} = player, scrubber = input("scrubber"), area = byId("plot");
  Object.assign(scrubber, {min: plot.start, max: plot.start + plot.span});
  scrubber.oninput = () => player.seekStep(scrubber.valueAsNumber);
  area.onpointerdown = area.onpointermove = event => {
    if (event.buttons !== 1) return;
    const {left, width} = area.getBoundingClientRect();
    area.setPointerCapture(event.pointerId);
    player.seekStep(plot.stepAt((event.clientX - left) / width));
  };
  byId("bodies").onclick = ({target}) => {
    const row = target instanceof Element && target.closest("button");
    if (row) player.choose(Number(row.value));
  };
  plot.menu.onchange = () => player.choose(player.chosen);
  byId("filter").oninput = byId("show-contacts").onchange = () => player.refresh();
  byId("follow").onchange = () => player.follow();
}

function start() {
  /** @type {Data} */
  const data = JSON.parse(byId("data").textContent ?? "");
  document.title = byId("title").textContent = data.title;
  byId("place").textContent = data.place;
  byId("message").textContent = data.message;
  const player = new Player(data);
  byId("no-webgl").hidden = Boolean(player.stage);
  byId("tools").hidden = byId("hint").hidden = !player.stage;
  connectActions(player);
  connectInputs(player);
  player.choose(player.chosen);
}

start();
