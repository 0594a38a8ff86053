// The 3D view.

const FIELD_OF_VIEW = 35;
const MAX_LABELS = 16;
const MAX_MARKS = 20000;
const CROWD = 48;

class Stage {
  /**
   * @param {Data} data
   * @param {THREE.WebGLRenderer} renderer
   */
  constructor(data, renderer) {
    this.data = data;
    this.renderer = renderer;
    this.wardrobe = new Wardrobe(data.shapes);
    this.marks = new ContactMarks(MAX_MARKS);
    this.bodies = new THREE.Group();
    /** @type {Map<Role, THREE.Object3D>} */
    this.objects = new Map();
    /** @type {Frame} */
    this.frame = {step: 0, time: 0, bodies: [], contacts: []};
    /** @type {BodyState | undefined} */
    this.chosen = undefined;
    this.drawing = 0;

    this.camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW);
    const lamp = new THREE.DirectionalLight(0xffffff, 0.35);
    lamp.position.set(1, 2, 3);
    this.scene = new THREE.Scene().add(new THREE.HemisphereLight(0xffffff, 0x80848c, 0.8), lamp,
                                       this.bodies, this.marks.object);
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
    const width = 2.5 * this.wardrobe.reach(body.role);
    if (width > 0 && hasPlace(body)) this.fit(body.pos, [width, width, width]);
  }

  /**
   * @param {Frame} frame
   * @param {BodyState | undefined} chosen
   * @param {{follow: boolean, contacts: boolean}} options
   */
  show(frame, chosen, options) {
    this.frame = frame;
    this.chosen = chosen;
    this.marks.object.visible = options.contacts;
    if (options.follow && chosen && hasPlace(chosen)) this.lookAt(chosen.pos, this.offset());
    this.drawSoon();
  }

  drawSoon() { this.drawing ||= requestAnimationFrame(() => this.draw()); }

  draw() {
    cancelAnimationFrame(this.drawing);
    this.drawing = 0;
    const {clientWidth: width, clientHeight: height} = this.renderer.domElement;
    const distance = this.offset().length(), {contacts} = this.frame;
    this.renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    Object.assign(this.camera, {aspect: width / height, near: distance / 100, far: distance * 1e4});
    this.camera.updateProjectionMatrix();
    this.scene.fog = new THREE.Fog(BACKGROUND, distance, distance * 3.5);
    this.placeBodies(10 ** Math.round(Math.log10(distance / 8)));
    this.marks.place(contacts.slice(0, MAX_MARKS), this.controls.target,
                     distance / (contacts.length > CROWD ? 40 : 12));
    this.renderer.render(this.scene, this.camera);
    this.placeLabels(width, height);
  }

  /** @param {number} cell the width of a square of the planes' grids */
  placeBodies(cell) {
    const present = new Map();
    let hasGrid = false;
    for (const body of this.frame.bodies.filter(hasPlace)) {
      const object = this.objects.get(body.role) ?? this.wardrobe.object(body.role);
      object.position.fromArray(body.pos);
      object.quaternion.fromArray(body.rot).normalize();
      if (this.data.shapes[body.role.shape].kind === "plane") {
        this.spread(object, cell);
        hasGrid = true;
      }
      if (!this.objects.delete(body.role)) this.bodies.add(object);
      present.set(body.role, object);
    }
    for (const gone of this.objects.values()) this.bodies.remove(gone);
    this.objects = present;
    byId("grid").textContent = hasGrid ? `grid: ${formatNumber(cell)} m ·` : "";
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
   * @param {number} width
   * @param {number} height
   */
  placeLabels(width, height) {
    const solid = this.frame.bodies.filter(
        body => hasPlace(body) && this.data.shapes[body.role.shape].kind !== "plane");
    const named = solid.length > MAX_LABELS ? solid.filter(body => body === this.chosen) : solid;
    byId("labels").replaceChildren(...named.flatMap(body => {
      const {x, y, z} = vectorOf(body.pos).project(this.camera);
      if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > 1) return [];
      const label = textElement("span", body.role.name);
      label.style.left = `${(1 + x) * width / 2}px`;
      label.style.top = `${(1 - y) * height / 2}px`;
      return [label];
    }));
  }
}
