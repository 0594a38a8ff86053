// The three.js objects for bodies.

const BACKGROUND = 0xf4f6f9;
const HIGHLIGHT = 0xffc21a;
/** @type {Record<string, number>} */
const MODE_COLOURS = {
  dynamic: 0x5b9cec,
  kinematic: 0x3dbb9a,
  static: 0xaab3c0
};
const GRID_CELLS = 128;
const MANY_BODIES = 300;

/**
 * @param {number} radius
 * @param {number} half of the straight part
 * @param {number} sides a multiple of 4
 */
function capsuleGeometry(radius, half, sides) {
  const profile = [], turn = 2 * Math.PI / sides;
  for (let i = -sides / 4; i <= sides / 4; i++) {
    const x = radius * Math.cos(i * turn), y = radius * Math.sin(i * turn);
    if (i <= 0) profile.push(new THREE.Vector2(x, y - half));
    if (i >= 0) profile.push(new THREE.Vector2(x, y + half));
  }
  return new THREE.LatheBufferGeometry(profile, sides);
}

/** @param {number[][]} points */
function pointGeometry(points) {
  return new THREE.BufferGeometry().setAttribute(
      "position", new THREE.Float32BufferAttribute(points.flat(), 3));
}

/**
 * Rings that show how a round body has turned.
 * @param {number} radius
 * @param {number} half
 * @param {number} sides
 */
function ringGeometry(radius, half, sides) {
  const turn = 2 * Math.PI / sides;
  /** @type {((c: number, s: number, side: number) => number[])[]} */
  const rings = [
    (c, s) => [c, half, s],
    (c, s) => [c, -half, s],
    (c, s, side) => [c, s + side * half, 0],
  ];
  const points = [[radius, -half, 0], [radius, half, 0], [-radius, -half, 0], [-radius, half, 0]];
  for (const ring of rings) {
    for (let i = 0; i < sides; i++) {
      for (const angle of [i * turn, (i + 1) * turn]) {
        points.push(
            ring(radius * Math.cos(angle), radius * Math.sin(angle), i < sides / 2 ? 1 : -1));
      }
    }
  }
  return pointGeometry(points);
}

/**
 * @param {THREE.BufferGeometry} surface of about unit size, since edges are found with a fixed
 *     tolerance
 * @param {number[]} scale
 * @param {number} crease the least angle of an edge that is drawn, in degrees
 */
function withEdges(surface, scale, crease) {
  const [x, y, z] = scale;
  const lines = new THREE.EdgesGeometry(surface, crease).scale(x, y, z);
  return {lines, surface: surface.scale(x, y, z)};
}

/** @param {{kind: string, vertices: number[][], triangles: number[][]}} shape */
function facetedGeometry(shape) {
  const size = shape.vertices.flat().reduce((most, n) => Math.max(most, Math.abs(n)), 0) || 1;
  const surface =
      pointGeometry(shape.triangles.flat().map(i => shape.vertices[i - 1].map(n => n / size)));
  surface.computeVertexNormals();
  return withEdges(surface, [size, size, size], shape.kind === "hull" ? 0.5 : 15);
}

/**
 * @param {Shape} shape
 * @param {number} sides of a sphere or a capsule
 * @returns {{surface: THREE.BufferGeometry, lines: THREE.BufferGeometry} | undefined}
 */
function shapeGeometry(shape, sides) {
  switch (shape.kind) {
  case "sphere":
    return {
      surface: new THREE.SphereBufferGeometry(shape.radius, sides, sides / 2),
      lines: ringGeometry(shape.radius, 0, sides),
    };
  case "capsule": {
    const half = shape.height / 2 - shape.radius;
    return {
      surface: capsuleGeometry(shape.radius, half, sides),
      lines: ringGeometry(shape.radius, half, sides),
    };
  }
  case "box": return withEdges(new THREE.BoxBufferGeometry(1, 1, 1), shape.size, 15);
  case "cylinder":
    return withEdges(new THREE.CylinderBufferGeometry(1, 1, 1, 32),
                     [shape.radius, shape.height, shape.radius], 15);
  default: return "vertices" in shape ? facetedGeometry(shape) : undefined;
  }
}

/** Lines in short pieces, since some renderers drop one that reaches far behind the camera. */
function gridGeometry() {
  const points = [], end = GRID_CELLS / 2, piece = 2;
  for (let line = -end; line <= end; line++) {
    for (let at = -end; at < end; at += piece) {
      points.push([line, 0, at], [line, 0, at + piece], [at, 0, line], [at + piece, 0, line]);
    }
  }
  return pointGeometry(points);
}

/** A sheet with a grid of unit cells. It is see-through, to show what has fallen below it. */
function planeObject() {
  const look = {transparent: true, depthWrite: false, opacity: 0.55};
  const sheet = new THREE.Mesh(
      new THREE.PlaneBufferGeometry(GRID_CELLS, GRID_CELLS, 8, 8).rotateX(-Math.PI / 2),
      new THREE.MeshBasicMaterial({...look, color: 0xd0d6df, side: THREE.DoubleSide}));
  const grid = new THREE.LineSegments(gridGeometry(),
                                      new THREE.LineBasicMaterial({...look, color: 0x8d98a8}));
  return new THREE.Group().add(sheet, grid);
}

/** @typedef {{surface: THREE.BufferGeometry, lines: THREE.BufferGeometry}} Piece */

/**
 * A compound has a piece for each part, and an unknown kind has none.
 * @param {Shape} shape
 * @param {number} sides
 * @returns {Piece[]} in the body's axes
 */
function piecesOf(shape, sides) {
  if (shape.kind !== "compound") return [shapeGeometry(shape, sides) ?? []].flat();
  return shape.parts.flatMap(({shape, pos, rot: [w, x, y, z]}) => {
    const pose = new THREE.Object3D();
    pose.position.fromArray(pos);
    pose.quaternion.fromArray([x, y, z, w]);
    pose.updateMatrix();
    return piecesOf(shape, sides).map(({surface, lines}) => ({
                                        surface: surface.applyMatrix(pose.matrix),
                                        lines: lines.applyMatrix(pose.matrix),
                                      }));
  });
}

/** @typedef {"solid" | "clear" | "chosen" | "past"} Look */

/** Makes bodies' objects, which share their geometry and materials. */
class BodyMaker {
  /** @param {Data} data */
  constructor({shapes, casts}) {
    this.shapes = shapes;
    // A crowd's bodies are drawn small, and a machine with no GPU is slow to draw them finely.
    this.sides = casts.some(cast => cast.length > MANY_BODIES) ? 12 : 32;
    /** @type {Piece[][]} */
    this.known = [];
    /** @type {Record<string, THREE.Material>} */
    this.skins = {};
    const ink = {color: 0x33445c, fog: false};
    this.inks = {
      solid: new THREE.LineBasicMaterial(ink),
      clear: new THREE.LineBasicMaterial({...ink, transparent: true, opacity: 0.35}),
      chosen: new THREE.LineBasicMaterial(ink),
      past: new THREE.LineBasicMaterial(
          {...ink, color: 0xb3261e, depthTest: false, transparent: true}),
    };
    const bright = {color: HIGHLIGHT, fog: false};
    this.halo = new THREE.MeshBasicMaterial({...bright, side: THREE.BackSide});
    this.hiddenInk =
        new THREE.LineBasicMaterial({...bright, depthWrite: false, depthFunc: THREE.GreaterDepth});
    this.brightInk = new THREE.LineBasicMaterial(bright);
    this.plane = planeObject();
  }

  /** @param {Role} role */
  pieces(role) { return this.known[role.shape] ??= piecesOf(this.shapes[role.shape], this.sides); }

  /**
   * How far the body reaches from its position, or 0 if it is a plane or has no known shape.
   * @param {Role} role
   */
  reach(role) {
    return Math.max(0, ...this.pieces(role).map(({surface}) => {
      surface.computeBoundingSphere();
      return surface.boundingSphere.center.length() + surface.boundingSphere.radius;
    }));
  }

  /**
   * @param {Role} role
   * @param {boolean} clear
   */
  skin(role, clear) {
    const color = role.color ?? MODE_COLOURS[role.mode] ?? MODE_COLOURS.dynamic;
    const look = {fog: false, side: THREE.DoubleSide, polygonOffset: true, polygonOffsetFactor: 1};
    return this.skins[`${color} ${clear}`] ??= new THREE.MeshLambertMaterial(
               {...look, color, transparent: clear, depthWrite: !clear, opacity: clear ? 0.16 : 1});
  }

  /**
   * The chosen body has a halo, and its edges show through whatever is in front. An open surface
   * or a sensor can have no halo, so its edges are bright instead.
   * @param {Role} role
   * @param {Look} look
   */
  object(role, look) {
    const shape = this.shapes[role.shape], group = new THREE.Group();
    if (shape.kind === "plane") return this.plane.clone();
    const isOpen = "vertices" in shape && shape.kind !== "hull" || role.sensor;
    const skin = this.skin(role, look === "clear" || look === "past" || Boolean(role.sensor));
    const ink = look === "chosen" && isOpen ? this.brightInk : this.inks[look];
    for (const {surface, lines} of this.pieces(role)) {
      const solid = Object.assign(new THREE.Mesh(surface, skin), {name: "surface"});
      const edges = new THREE.LineSegments(lines, ink);
      group.add(solid, edges);
      if (look !== "chosen") continue;
      // Drawn before the body itself, these show only where another body hides it.
      group.add(Object.assign(new THREE.LineSegments(lines, this.hiddenInk), {renderOrder: 1}));
      solid.renderOrder = edges.renderOrder = 2;
      const halo =
          Object.assign(new THREE.Mesh(surface, this.halo), {name: "halo", renderOrder: 2});
      if (!isOpen) group.add(halo);
    }
    return group;
  }
}

/**
 * Makes a body's halo reach `width` beyond it on every side.
 * @param {THREE.Object3D} object
 * @param {number} width
 */
function fitHalo(object, width) {
  for (const halo of object.children.filter(child => child.name === "halo")) {
    const {geometry} = /** @type {THREE.Mesh} */ (halo);
    if (!geometry.boundingBox) geometry.computeBoundingBox();
    const {min, max} = geometry.boundingBox;
    for (const axis of /** @type {const} */ (["x", "y", "z"])) {
      halo.scale[axis] = 1 + 2 * width / (max[axis] - min[axis] || Infinity);
      halo.position[axis] = (min[axis] + max[axis]) / 2 * (1 - halo.scale[axis]);
    }
  }
}

/** @param {number[]} numbers */
function vectorOf(numbers) { return new THREE.Vector3().fromArray(numbers); }
