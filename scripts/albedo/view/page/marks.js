// Contacts, queries and joints, which are drawn over everything else.

const MAX_MARKS = 20000;
const MAX_FIGURES = 4000;
const MAX_DASHES = 200;
const CROWD = 48;
// The reference's arrows are longer and lie beneath, so that both show where they agree.
const REFERENCE_LENGTH = 1.5;

/** Dots, rods and arrows of one colour. */
class Pen {
  /**
   * @param {number} color
   * @param {number} capacity of each kind of piece
   * @param {number} renderOrder
   */
  constructor(color, capacity, renderOrder) {
    this.capacity = capacity;
    this.pieces = [
      new THREE.SphereBufferGeometry(0.07, 8, 6),
      new THREE.CylinderBufferGeometry(0.02, 0.02, 1, 5).translate(0, 0.5, 0),
      new THREE.CylinderBufferGeometry(0, 0.07, 0.22, 8).translate(0, 0.89, 0),
    ].map(geometry => {
      const look = {color, depthTest: false, transparent: true, fog: false};
      const piece = new THREE.InstancedMesh(geometry, new THREE.MeshBasicMaterial(look), capacity);
      return Object.assign(piece, {frustumCulled: false, renderOrder});
    });
    this.object = new THREE.Group().add(...this.pieces);
    this.pose = new THREE.Object3D();
    this.size = 1;
    this.reach = 1;
  }

  /**
   * Erases all that it has drawn.
   * @param {THREE.Vector3} origin near what is seen, since the GPU has only single precision
   * @param {number} size the length of an arrow, which also sets the width of a rod
   * @param {number} reach lines are cut off this far from the origin
   */
  begin(origin, size, reach) {
    this.object.position.copy(origin);
    Object.assign(this, {size, reach});
    for (const piece of this.pieces) Object.assign(piece, {count: 0, visible: false});
  }

  /**
   * @param {THREE.InstancedMesh} piece
   * @param {THREE.Vector3} at from the origin
   * @param {THREE.Vector3} direction of length 1
   * @param {number} width
   * @param {number} length
   */
  put(piece, at, direction, width, length) {
    if (piece.count === this.capacity) return;
    const {pose} = this;
    pose.position.copy(at);
    pose.scale.set(width, length, width);
    pose.quaternion.setFromUnitVectors(pose.up, direction);
    pose.updateMatrix();
    piece.setMatrixAt(piece.count++, pose.matrix);
    piece.visible = piece.instanceMatrix.needsUpdate = true;
  }

  /** @param {number[]} point */
  local(point) { return vectorOf(point).sub(this.object.position); }

  /** @param {number[]} point */
  dot(point) { this.put(this.pieces[0], this.local(point), this.pose.up, this.size, this.size); }

  /**
   * @param {number[]} point
   * @param {number[]} normal
   * @param {number} length in units of the usual length
   */
  arrow(point, normal, length = 1) {
    if (!drawable(normal) || Math.hypot(...normal) === 0) return;
    const at = this.local(point), direction = vectorOf(normal).normalize(), {size} = this;
    this.put(this.pieces[1], at, direction, size, size * (length - 0.2));
    this.put(this.pieces[2], at.addScaledVector(direction, size * (length - 1)), direction, size,
             size);
  }

  /**
   * A line is made of short rods, since some renderers drop one that reaches behind the camera.
   * @param {THREE.Vector3} from
   * @param {THREE.Vector3} to
   * @param {boolean} dashed
   */
  line(from, to, dashed) {
    const direction = to.clone().sub(from), length = direction.length();
    const nearest = -from.dot(direction.normalize());
    const first = Math.max(0, nearest - this.reach), last = Math.min(length, nearest + this.reach);
    const wanted = (last - first) / (this.size * (dashed ? 0.3 : 4));
    const count = Math.min(Math.ceil(wanted), MAX_DASHES), spacing = (last - first) / count;
    for (let i = 0; i < count; i++) {
      this.put(this.pieces[1], from.clone().addScaledVector(direction, first + i * spacing),
               direction, 0.7 * this.size, spacing * (dashed ? 0.55 : 1));
    }
  }

  /**
   * @param {Mark} mark
   * @param {number} length of its arrows, in units of the usual length
   */
  mark(mark, length) {
    for (const [from, to] of mark.lines) this.line(this.local(from), this.local(to), false);
    for (const [from, to] of mark.dashes) this.line(this.local(from), this.local(to), true);
    for (const [point, axis] of mark.axes) {
      const half = vectorOf(axis).multiplyScalar(this.size);
      this.line(this.local(point).sub(half), this.local(point).add(half), true);
    }
    for (const point of mark.dots) this.dot(point);
    for (const [point, normal] of mark.arrows) this.arrow(point, normal, length);
  }
}

class Marks {
  constructor() {
    this.pens = {
      faint: new Pen(0xc3a8e6, MAX_FIGURES, 1),
      joint: new Pen(0x9a5b00, MAX_FIGURES, 2),
      reference: new Pen(0x1c2430, MAX_FIGURES, 3),
      query: new Pen(0x7b3fc4, MAX_FIGURES, 4),
      contact: new Pen(0xd81b60, MAX_MARKS, 5),
    };
    this.object = new THREE.Group().add(...Object.values(this.pens).map(pen => pen.object));
  }

  /**
   * @param {Contact[]} contacts
   * @param {Mark[]} marks
   * @param {THREE.Vector3} target of the camera
   * @param {number} distance of the camera
   */
  place(contacts, marks, target, distance) {
    const {pens} = this;
    for (const pen of Object.values(pens)) {
      const crowded = (pen === pens.contact ? contacts : marks).length > CROWD;
      pen.begin(target, distance / (crowded ? 40 : 12), 3 * distance);
    }
    for (const {point, normal, reference} of contacts.filter(({point}) => drawable(point))) {
      const pen = reference ? pens.reference : pens.contact;
      pen.dot(point);
      pen.arrow(point, normal, reference ? REFERENCE_LENGTH : 1);
    }
    for (const mark of marks) {
      const pen = mark.faint ? pens.faint : pens[mark.style];
      pen.mark(mark, mark.style === "reference" ? REFERENCE_LENGTH : 1);
    }
  }
}
