// The 3D view.

const FIELD_OF_VIEW = 35;
const MAX_LABELS = 16;
const MAX_GHOSTS = 16;
const HALO_PIXELS = 3;

/**
 * @typedef {{follow: boolean, contacts: boolean, marks: boolean, others: string}} ViewOptions
 * @typedef {{body: BodyState, text: string}} Reminder a body as it was at an earlier step
 */

class Stage {
  /**
   * @param {Data} data
   * @param {THREE.WebGLRenderer} renderer
   */
  constructor(data, renderer) {
    this.data = data;
    this.renderer = renderer;
    this.maker = new BodyMaker(data);
    this.marks = new Marks();
    this.bodies = new THREE.Group();
    this.ghosts = new THREE.Group();
    this.trail = new THREE.LineSegments(pointGeometry([]),
                                        new THREE.LineBasicMaterial({color: 0xe0a000, fog: false}));
    /** @type {Map<Role, {object: THREE.Object3D, look: Look}>} */
    this.objects = new Map();
    /** @type {Frame} */
    this.frame = {step: 0, time: 0, bodies: [], contacts: [], marks: []};
    /** @type {BodyState | undefined} */
    this.chosen = undefined;
    /** @type {Reminder | undefined} */
    this.reminder = undefined;
    /** @type {ViewOptions} */
    this.options = {follow: false, contacts: true, marks: true, others: "solid"};
    this.drawing = 0;

    this.camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW);
    const lamp = new THREE.DirectionalLight(0xffffff, 0.35);
    lamp.position.set(1, 2, 3);
    this.scene = new THREE.Scene().add(new THREE.HemisphereLight(0xffffff, 0x80848c, 0.8), lamp,
                                       this.bodies, this.ghosts, this.trail, this.marks.object);
    this.scene.background = new THREE.Color(BACKGROUND);
    this.controls = new THREE.OrbitControls(this.camera, renderer.domElement);
    Object.assign(this.controls, {enableKeys: false, screenSpacePanning: true, zoomSpeed: 2});
    this.controls.addEventListener("change", () => this.drawSoon());
    // Until the user moves the view, it is fitted anew to each size of the window.
    this.moved = false;
    this.controls.addEventListener("start", () => { this.moved = true; });
    new ResizeObserver(() => this.resized()).observe(renderer.domElement);
    this.reset();
  }

  /**
   * Undefined if the browser has no WebGL.
   * @param {Data} data
   * @param {HTMLCanvasElement} canvas
   */
  static open(data, canvas) {
    // The buffer is kept so that "Save image" works between draws.
    const context = canvas.getContext("webgl", {preserveDrawingBuffer: true, antialias: true});
    return context ? new Stage(data, new THREE.WebGLRenderer({canvas, context})) : undefined;
  }

  /** Draws at once, or the old picture would show stretched. */
  resized() {
    if (!this.moved) this.reset();
    this.draw();
  }

  reset() {
    this.controls.target.set(0, 0, 0);
    this.camera.position.set(0.45, 0.4, 1);
    this.controls.update();
    this.fit(this.data.centre, this.data.extents);
    this.moved = false;
  }

  /** The camera's place, from the point that it orbits. */
  offset() { return this.camera.position.clone().sub(this.controls.target); }

  /**
   * @param {number[]} point
   * @param {THREE.Vector3} offset
   */
  lookAt(point, offset) {
    this.moved = true;
    this.camera.position.copy(this.controls.target.fromArray(point)).add(offset);
    this.controls.update();
    this.drawSoon();
  }

  /**
   * Fills the view with a box, from the present direction.
   * @param {number[]} centre
   * @param {number[]} extents
   */
  fit(centre, extents) {
    const {clientWidth, clientHeight} = this.renderer.domElement;
    const aspect = clientWidth / clientHeight || 1,
          slope = 0.9 * Math.tan(FIELD_OF_VIEW * Math.PI / 360);
    const toCamera = this.camera.quaternion.clone().conjugate();
    const distances = Array.from({length: 8}, (_, bits) => {
      const corner = extents.map((extent, axis) => extent * ((bits >> axis & 1) - 0.5));
      const {x, y, z} = vectorOf(corner).applyQuaternion(toCamera);
      return z + Math.max(Math.abs(x) / aspect, Math.abs(y)) / slope;
    });
    this.lookAt(centre, this.offset().setLength(Math.max(...distances)));
  }

  /** @param {BodyState} body */
  closeIn(body) {
    const width = 2.5 * this.maker.reach(body.role);
    if (width > 0 && hasPlace(body)) this.fit(body.pos, [width, width, width]);
  }

  /**
   * Draws the chosen body's path.
   * @param {(number[] | undefined)[]} points its position at each step at which it has one
   */
  trace(points) {
    const {centre} = this.data;
    const ends = points.flatMap((to, i) => {
      const from = points[i - 1];
      return from && to ? [from, to].map(point => point.map((n, axis) => n - centre[axis])) : [];
    });
    this.trail.geometry.dispose();
    this.trail.geometry = pointGeometry(ends);
    this.trail.position.fromArray(centre);
  }

  /**
   * @param {Frame} frame
   * @param {BodyState | undefined} chosen
   * @param {Reminder | undefined} reminder
   * @param {ViewOptions} options
   */
  show(frame, chosen, reminder, options) {
    Object.assign(this, {frame, chosen, reminder, options});
    if (options.follow && chosen && hasPlace(chosen)) this.lookAt(chosen.pos, this.offset());
    this.drawSoon();
  }

  /**
   * The id of the nearest body under a point of the view.
   * @param {number} x from -1 to 1
   * @param {number} y
   */
  bodyAt(x, y) {
    const ray = new THREE.Raycaster();
    ray.setFromCamera(new THREE.Vector2(x, y), this.camera);
    const hits = [...this.objects].flatMap(
        ([{id}, {object}]) =>
            ray.intersectObjects(object.children.filter(child => child.name === "surface"))
                .map(({distance}) => ({id, distance})));
    return hits.sort((a, b) => a.distance - b.distance)[0]?.id;
  }

  drawSoon() { this.drawing ||= requestAnimationFrame(() => this.draw()); }

  draw() {
    cancelAnimationFrame(this.drawing);
    this.drawing = 0;
    const {clientWidth: width, clientHeight: height} = this.renderer.domElement;
    const distance = this.offset().length();
    const pixel = 2 * distance * Math.tan(FIELD_OF_VIEW * Math.PI / 360) / height;
    this.renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    Object.assign(this.camera, {aspect: width / height, near: distance / 100, far: distance * 1e4});
    this.camera.updateProjectionMatrix();
    this.scene.fog = new THREE.Fog(BACKGROUND, distance, distance * 3.5);
    const bodies = this.frame.bodies.filter(body => hasPlace(body) && this.isShown(body));
    const marks = this.options.marks ? this.aboutShown(this.frame.marks) : [];
    this.placeBodies(bodies, 10 ** Math.round(Math.log10(distance / 8)), pixel);
    this.placeGhosts(marks);
    this.marks.place(this.options.contacts ? this.aboutShown(this.frame.contacts) : [], marks,
                     this.controls.target, distance);
    this.renderer.render(this.scene, this.camera);
    drawCompass(this.camera.quaternion.clone().conjugate(), pixel);
    placeLabels(this.labels(bodies, width, height), width, height);
  }

  /** @param {BodyState} body */
  isPlane(body) { return this.data.shapes[body.role.shape].kind === "plane"; }

  /**
   * A plane is never hidden, since it is see-through.
   * @param {BodyState} body
   */
  isShown(body) {
    return this.options.others !== "hidden" || body === this.chosen || this.isPlane(body);
  }

  /**
   * @template {Contact | Mark} T
   * @param {T[]} items
   */
  aboutShown(items) {
    const id = this.chosen?.role.id ?? NaN;
    return items.filter(item => this.options.others !== "hidden" || touches(item, id) ||
                                item.a === undefined);
  }

  /**
   * @param {BodyState[]} bodies
   * @param {number} cell the width of a square of the planes' grids
   * @param {number} pixel the width of one, in metres
   */
  placeBodies(bodies, cell, pixel) {
    const present = new Map(), others = this.options.others === "clear" ? "clear" : "solid";
    for (const body of bodies) {
      const look = body === this.chosen ? "chosen" : others, old = this.objects.get(body.role);
      const object = old?.look === look ? old.object : this.maker.object(body.role, look);
      if (object === old?.object)
        this.objects.delete(body.role);
      else
        this.bodies.add(object);
      setPose(object, body);
      if (this.isPlane(body)) this.spread(object, cell);
      if (look === "chosen") fitHalo(object, HALO_PIXELS * pixel);
      present.set(body.role, {object, look});
    }
    for (const gone of this.objects.values()) this.bodies.remove(gone.object);
    this.objects = present;
    const hasGrid = bodies.some(body => this.isPlane(body));
    byId("grid").textContent = hasGrid ? `grid: ${formatNumber(cell)} m ·` : "";
  }

  /**
   * Shows where sweeps stop, and where the chosen body was before it left.
   * @param {Mark[]} marks
   */
  placeGhosts(marks) {
    const swept = marks.flatMap(({ghost}) => {
      const body = ghost && this.frame.bodies.find(body => body.role.id === ghost.id);
      return body ? [{...body, ...ghost}] : [];
    });
    for (const old of [...this.ghosts.children]) this.ghosts.remove(old);
    for (const body of swept.slice(0, MAX_GHOSTS)) {
      this.ghosts.add(setPose(this.maker.object(body.role, "clear"), body));
    }
    const past = this.reminder?.body;
    if (past) this.ghosts.add(setPose(this.maker.object(past.role, "past"), past));
  }

  /**
   * A plane has no end, so its sheet slides under the view, by whole cells.
   * @param {THREE.Object3D} plane
   * @param {number} cell
   */
  spread(plane, cell) {
    const slide = this.controls.target.clone().sub(plane.position);
    slide.applyQuaternion(plane.quaternion.clone().conjugate()).setY(0);
    slide.divideScalar(cell).round().multiplyScalar(cell);
    plane.position.add(slide.applyQuaternion(plane.quaternion));
    plane.scale.setScalar(cell);
  }

  /**
   * @param {BodyState[]} bodies
   * @param {number} width
   * @param {number} height
   * @returns {Label[]} the chosen body's first
   */
  labels(bodies, width, height) {
    const solid = bodies.filter(body => !this.isPlane(body));
    const others = solid.length > MAX_LABELS ? [] : solid.filter(body => body !== this.chosen);
    const named = [...solid.filter(body => body === this.chosen), ...others].map(
        body => ({body, text: body.role.name}));
    return [...(this.reminder ? [this.reminder] : []), ...named].flatMap(({body, text}) => {
      const {x, y, z} = vectorOf(body.pos).project(this.camera);
      if (!(Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) <= 1)) return [];
      const chosen = body === this.chosen || body === this.reminder?.body;
      return [{text, chosen, x: (1 + x) * width / 2, y: (1 - y) * height / 2}];
    });
  }
}

/**
 * @param {THREE.Object3D} object
 * @param {BodyState} body
 */
function setPose(object, body) {
  object.position.fromArray(body.pos);
  object.quaternion.fromArray(body.rot).normalize();
  return object;
}
