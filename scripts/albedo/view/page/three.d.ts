// The part of three.js r111 that the viewer uses. Debian's package leaves its declarations out.
declare namespace THREE {
  const BackSide: number;
  const DoubleSide: number;
  const GreaterDepth: number;
  type Options = Record<string, number|boolean>;

  class Vector2 {
    constructor(x: number, y: number);
  }
  class Vector3 {
    x: number;
    y: number;
    z: number;
    add(other: Vector3): this;
    addScaledVector(other: Vector3, factor: number): this;
    applyQuaternion(turn: Quaternion): this;
    clone(): Vector3;
    copy(other: Vector3): this;
    divideScalar(divisor: number): this;
    dot(other: Vector3): number;
    fromArray(numbers: number[]): this;
    length(): number;
    multiplyScalar(factor: number): this;
    normalize(): this;
    project(camera: PerspectiveCamera): this;
    round(): this;
    set(x: number, y: number, z: number): this;
    setLength(length: number): this;
    setScalar(value: number): this;
    setY(y: number): this;
    sub(other: Vector3): this;
  }
  class Quaternion {
    clone(): Quaternion;
    conjugate(): this;
    fromArray(numbers: number[]): this;
    normalize(): this;
    setFromUnitVectors(from: Vector3, to: Vector3): this;
  }
  class Matrix4 {
    elements: number[];
  }
  class Color {
    constructor(hex: number);
  }
  class Fog {
    constructor(colour: number, near: number, far: number);
  }

  class Float32BufferAttribute {
    constructor(numbers: number[], width: number);
    needsUpdate: boolean;
  }
  class BufferGeometry {
    boundingSphere: {center: Vector3, radius: number};
    boundingBox: {min: Vector3, max: Vector3};
    applyMatrix(matrix: Matrix4): this;
    computeBoundingBox(): void;
    computeBoundingSphere(): void;
    computeVertexNormals(): void;
    dispose(): void;
    rotateX(angle: number): this;
    scale(x: number, y: number, z: number): this;
    setAttribute(name: string, attribute: Float32BufferAttribute): this;
    translate(x: number, y: number, z: number): this;
  }
  const BoxBufferGeometry: new (x: number, y: number, z: number) => BufferGeometry;
  const CylinderBufferGeometry: new (top: number, bottom: number, height: number, sides: number) =>
      BufferGeometry;
  const EdgesGeometry: new (surface: BufferGeometry, degrees: number) => BufferGeometry;
  const LatheBufferGeometry: new (profile: Vector2[], sides: number) => BufferGeometry;
  const PlaneBufferGeometry: new (x: number, y: number, across: number, down: number) =>
      BufferGeometry;
  const SphereBufferGeometry: new (radius: number, sides: number, rings: number) => BufferGeometry;

  class Material {
    opacity: number;
  }
  const LineBasicMaterial: new (options: Options) => Material;
  const MeshBasicMaterial: new (options: Options) => Material;
  const MeshLambertMaterial: new (options: Options) => Material;

  class Object3D {
    children: Object3D[];
    matrix: Matrix4;
    name: string;
    position: Vector3;
    quaternion: Quaternion;
    renderOrder: number;
    scale: Vector3;
    up: Vector3;
    visible: boolean;
    add(...children: Object3D[]): this;
    clone(): this;
    remove(child: Object3D): this;
    updateMatrix(): void;
  }
  class Group extends Object3D {}
  class Mesh extends Object3D {
    constructor(geometry: BufferGeometry, material: Material);
    geometry: BufferGeometry;
    material: Material;
  }
  class InstancedMesh extends Mesh {
    constructor(geometry: BufferGeometry, material: Material, capacity: number);
    count: number;
    instanceMatrix: Float32BufferAttribute;
    setMatrixAt(index: number, matrix: Matrix4): void;
  }
  class Scene extends Object3D {
    background: Color;
    fog: Fog;
  }
  class PerspectiveCamera extends Object3D {
    constructor(degrees: number);
    updateProjectionMatrix(): void;
  }
  const LineSegments: typeof Mesh;
  const DirectionalLight: new (colour: number, intensity: number) => Object3D;
  const HemisphereLight: new (sky: number, ground: number, intensity: number) => Object3D;

  class Raycaster {
    intersectObjects(objects: Object3D[]): {distance: number}[];
    setFromCamera(point: Vector2, camera: PerspectiveCamera): void;
  }

  class WebGLRenderer {
    constructor(options: {canvas: HTMLCanvasElement, context: WebGLRenderingContext});
    domElement: HTMLCanvasElement;
    render(scene: Scene, camera: PerspectiveCamera): void;
    setDrawingBufferSize(width: number, height: number, pixelRatio: number): void;
  }
  class OrbitControls {
    constructor(camera: PerspectiveCamera, element: HTMLElement);
    target: Vector3;
    addEventListener(type: "change"|"start", listener: () => void): void;
    update(): void;
  }
}
