// The three.js objects for bodies and contacts.

const BACKGROUND = 0xf4f6f9;
const CONTACT_COLOUR = 0xd81b60;
/** @type {Record<string, number>} */
const MODE_COLOURS = {
  dynamic: 0x5b9cec,
  kinematic: 0x3dbb9a,
  static: 0xaab3c0
};
const GRID_CELLS = 128;

/**
 * @param {number} radius
 * @param {number} half of the straight part
 */
function capsuleGeometry(radius, half) {
  const profile = [];
  for (let i = -8; i <= 8; i++) {
    const x = radius * Math.cos(i * Math.PI / 16), y = radius * Math.sin(i * Math.PI / 16);
    if (i <= 0) profile.push(new THREE.Vector2(x, y - half));
    if (i >= 0) profile.push(new THREE.Vector2(x, y + half));
  }
  return new THREE.LatheBufferGeometry(profile, 32);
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
 */
function ringGeometry(radius, half) {
  /** @type {((c: number, s: number, side: number) => number[])[]} */
  const rings = [
    (c, s) => [c, half, s],
    (c, s) => [c, -half, s],
    (c, s, side) => [c, s + side * half, 0],
  ];
  const points = [[radius, -half, 0], [radius, half, 0], [-radius, -half, 0], [-radius, half, 0]];
  for (const ring of rings) {
    for (let i = 0; i < 32; i++) {
      for (const angle of [i * Math.PI / 16, (i + 1) * Math.PI / 16]) {
        points.push(ring(radius * Math.cos(angle), radius * Math.sin(angle), i < 16 ? 1 : -1));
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
 * @returns {{surface: THREE.BufferGeometry, lines: THREE.BufferGeometry} | undefined}
 */
function shapeGeometry(shape) {
  switch (shape.kind) {
  case "sphere":
    return {
      surface: new THREE.SphereBufferGeometry(shape.radius, 32, 16),
      lines: ringGeometry(shape.radius, 0),
    };
  case "capsule": {
    const half = shape.height / 2 - shape.radius;
    return {surface: capsuleGeometry(shape.radius, half), lines: ringGeometry(shape.radius, half)};
  }
  case "box": return withEdges(new THREE.BoxBufferGeometry(1, 1, 1), shape.size, 15);
  case "cylinder":
    return withEdges(new THREE.CylinderBufferGeometry(1, 1, 1, 32),
                     [shape.radius, shape.height, shape.radius], 15);
  case "hull":
  case "mesh": return facetedGeometry(shape);
  default: return undefined;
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

/** Makes bodies' objects, which share their geometry and materials. */
class Wardrobe {
  /** @param {Shape[]} shapes */
  constructor(shapes) {
    this.shapes = shapes;
    /** @type {ReturnType<typeof shapeGeometry>[]} */
    this.geometries = [];
    /** @type {Record<number, THREE.Material>} */
    this.skins = {};
    this.ink = new THREE.LineBasicMaterial({color: 0x33445c, fog: false});
    this.plane = planeObject();
  }

  /** @param {Role} role */
  geometry(role) { return this.geometries[role.shape] ??= shapeGeometry(this.shapes[role.shape]); }

  /**
   * How far the body reaches from its position, or 0 if it is a plane or has no known shape.
   * @param {Role} role
   */
  reach(role) {
    const surface = this.geometry(role)?.surface;
    if (!surface) return 0;
    surface.computeBoundingSphere();
    return surface.boundingSphere.center.length() + surface.boundingSphere.radius;
  }

  /** @param {Role} role */
  skin(role) {
    const color = role.color ?? MODE_COLOURS[role.mode] ?? MODE_COLOURS.dynamic;
    const look = {fog: false, side: THREE.DoubleSide, polygonOffset: true, polygonOffsetFactor: 1};
    return this.skins[color] ??= new THREE.MeshLambertMaterial({...look, color});
  }

  /** @param {Role} role */
  object(role) {
    if (this.shapes[role.shape].kind === "plane") return this.plane.clone();
    const geometry = this.geometry(role);
    if (!geometry) return new THREE.Group();
    return new THREE.Mesh(geometry.surface, this.skin(role))
        .add(new THREE.LineSegments(geometry.lines, this.ink));
  }
}

/** Contact points and their normals, drawn over everything else. */
class ContactMarks {
  /** @param {number} capacity */
  constructor(capacity) {
    this.parts = [
      new THREE.SphereBufferGeometry(0.07, 8, 6),
      new THREE.CylinderBufferGeometry(0.02, 0.02, 0.8, 5).translate(0, 0.4, 0),
      new THREE.CylinderBufferGeometry(0, 0.07, 0.22, 8).translate(0, 0.89, 0),
    ].map(geometry => {
      const look = {color: CONTACT_COLOUR, depthTest: false, transparent: true, fog: false};
      const part = new THREE.InstancedMesh(geometry, new THREE.MeshBasicMaterial(look), capacity);
      return Object.assign(part, {frustumCulled: false, renderOrder: 1});
    });
    this.object = new THREE.Group().add(...this.parts);
  }

  /**
   * @param {Contact[]} contacts
   * @param {THREE.Vector3} origin near them, since the GPU has only single precision
   * @param {number} length of an arrow
   */
  place(contacts, origin, length) {
    const placed = contacts.filter(contact => drawable(contact.point));
    const [dot, ...arrow] = this.parts, pose = new THREE.Object3D();
    this.object.position.copy(origin);
    for (const part of this.parts) part.count = 0;
    for (const {point, normal} of placed) {
      const directed = drawable(normal) && Math.hypot(...normal) > 0;
      pose.position.fromArray(point).sub(origin);
      pose.scale.setScalar(length);
      if (directed) {
        pose.quaternion.setFromUnitVectors(pose.up, vectorOf(normal).normalize());
      }
      pose.updateMatrix();
      for (const part of directed ? [dot, ...arrow] : [dot]) {
        part.setMatrixAt(part.count++, pose.matrix);
      }
    }
    for (const part of this.parts) part.instanceMatrix.needsUpdate = true;
  }
}

/** @param {number[]} numbers */
function vectorOf(numbers) { return new THREE.Vector3().fromArray(numbers); }
