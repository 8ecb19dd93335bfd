// What does not move in a scene: its brushes and mesh in the level's own colours, lights and fog.
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

/** @import {Level, Pieces, Row, SceneDocument, Vector} from './types.js' */

/** From version 5 on, a level gives a light's intensity in units this many times smaller. */
const CANDELA_PER_UNIT = 5790.583578;
const SHADOW_METRES = 26;
const SHADOW_PIXELS = 1024;
/** Gentler than the inverse square, since nothing here bounces light back. */
const LIGHT_FALLOFF = 0.9;
const PATTERN_METRES = 2;

/** Faint masonry for every brush, without which flat colours give no sense of speed or distance. */
function masonry() {
  const size = 128;
  const context = /** @type {CanvasRenderingContext2D} */ (
    Object.assign(document.createElement('canvas'), { width: size, height: size }).getContext('2d')
  );
  context.fillStyle = '#d9d9d9';
  context.fillRect(0, 0, size, size);
  ['#fff', '#f1f1f1', '#f7f7f7', '#ededed'].forEach((shade, index) => {
    const row = index >> 1;
    context.fillStyle = shade;
    for (const x of [-size, 0].map((wrap) => wrap + (index % 2) * 64 + row * 32)) {
      context.fillRect(x + 1, row * 64 + 1, 62, 62);
    }
  });
  const texture = new THREE.CanvasTexture(context.canvas);
  texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  texture.colorSpace = THREE.SRGBColorSpace;
  return texture;
}

/** A box, or the wedge of a ramp, with the pattern laid out in metres. @param {Row} brush */
function brushGeometry({ at, size, ramp }) {
  const geometry = new THREE.BoxGeometry(...size.slice(0, 3)).toNonIndexed();
  const { position, normal, uv } = geometry.attributes;
  for (let index = 0; ramp && index < position.count; index++) {
    const along = ramp[1] === 'x' ? position.getX(index) : position.getZ(index);
    if (along > 0 !== (ramp[0] === '+')) {
      position.setY(index, -size[1] / 2);
    }
  }
  geometry.translate(at[0], at[1], at[2]).computeVertexNormals();
  for (let index = 0; index < position.count; index++) {
    const corner = new THREE.Vector3()
      .fromBufferAttribute(position, index)
      .divideScalar(PATTERN_METRES);
    const isLevel = Math.abs(normal.getY(index)) > 0.5;
    uv.setXY(index, isLevel ? corner.x : corner.x + corner.z, isLevel ? corner.z : corner.y);
  }
  return geometry;
}

/** @param {Row} row A material of the level. @param {THREE.Texture} [map] */
export function materialOf(
  { baseColor = [0.5, 0.5, 0.5], emissive = 0, emissiveColor, roughness = 0.85 },
  map,
) {
  const color = new THREE.Color().setRGB(
    baseColor[0],
    baseColor[1],
    baseColor[2],
    THREE.SRGBColorSpace,
  );
  return new THREE.MeshPhongMaterial({
    color,
    map: emissive > 0 ? null : (map ?? null),
    emissive: emissiveColor ? new THREE.Color().fromArray(emissiveColor) : color,
    emissiveIntensity: emissive,
    specular: new THREE.Color().setScalar(0.25 * (1 - roughness) ** 2),
    shininess: 4 + 90 * (1 - roughness),
  });
}

/** A mesh whose material has alpha 0 collides and is not drawn. @param {Uint8Array<ArrayBuffer>} glb */
async function loadMesh(glb) {
  const { scene } = await new GLTFLoader().parseAsync(glb.buffer, '');
  scene.traverse((part) => {
    if (part instanceof THREE.Mesh) {
      const { color, emissive, opacity, side, vertexColors } = part.material;
      part.material = new THREE.MeshLambertMaterial({
        color,
        emissive,
        side,
        vertexColors,
        flatShading: true,
      });
      part.castShadow = part.receiveShadow = true;
      part.visible = opacity > 0;
    }
  });
  return scene;
}

export class Scenery {
  /** @param {Level['scenes'][number]} scene */
  static async create({ document, mesh }) {
    return new Scenery(document, mesh && (await loadMesh(mesh)));
  }

  scene = new THREE.Scene();
  #brushes = new THREE.Group();
  #pattern = masonry();
  #holes = -1;
  /** @type {{light: THREE.DirectionalLight, offset: THREE.Vector3}[]} */
  #suns = [];

  /** @param {SceneDocument} document @param {THREE.Object3D} [mesh] */
  constructor(document, mesh) {
    this.document = document;
    const fog = new THREE.Color().fromArray(document.fogColor ?? [0.05, 0.04, 0.06]);
    const sky = fog.clone().lerp(new THREE.Color('white'), 0.5);
    this.scene.background = fog;
    this.scene.fog = new THREE.FogExp2(fog, document.fogDensity ?? 0);
    // Stands in for the light that bounces, which the level does not list.
    this.scene.add(new THREE.HemisphereLight(sky, sky.clone().multiplyScalar(0.7), 3));
    this.scene.add(this.#brushes, ...(mesh ? [mesh] : []));
    document.lights?.forEach((light) => this.#addLight(light));
  }

  /** @param {Row} row */
  #addLight({
    type,
    at = [0, 0, 0],
    direction = [0, -1, 0],
    color = [1, 1, 1],
    range = 0,
    intensity,
    castsShadow,
  }) {
    const scale = (this.document.version ?? 1) >= 5 ? CANDELA_PER_UNIT : 1;
    const strength = (intensity ?? scale) / scale;
    const tint = new THREE.Color().fromArray(color);
    if (type !== 'directional') {
      const light = new THREE.PointLight(tint, strength, range, LIGHT_FALLOFF);
      light.position.fromArray(at);
      this.scene.add(light);
      return;
    }
    const light = new THREE.DirectionalLight(tint, strength);
    const reach = SHADOW_METRES;
    light.castShadow = castsShadow ?? true;
    light.shadow.mapSize.setScalar(SHADOW_PIXELS);
    light.shadow.normalBias = 0.06;
    Object.assign(light.shadow.camera, {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
      far: 4 * reach,
    });
    this.#suns.push({
      light,
      offset: new THREE.Vector3().fromArray(direction).setLength(-2 * reach),
    });
    this.scene.add(light, light.target);
  }

  /** Shadows are drawn around the player, and move in strides so that their edges do not crawl. @param {Vector} at */
  centreOn(at) {
    const stride = SHADOW_METRES / 4;
    for (const { light, offset } of this.#suns) {
      light.target.position
        .set(...at)
        .divideScalar(stride)
        .round()
        .multiplyScalar(stride);
      light.position.addVectors(light.target.position, offset);
    }
  }

  /** Fades them rather than removing them, which would compile every shader again. @param {boolean} areShown */
  showShadows(areShown) {
    for (const { light } of this.#suns) {
      light.shadow.intensity = areShown ? 1 : 0;
      light.shadow.autoUpdate = areShown || !light.shadow.map;
    }
  }

  /** Builds the brushes again if blasts have changed them. @param {number} holes @param {() => Pieces} getPieces */
  showHoles(holes, getPieces) {
    if (holes === this.#holes) {
      return;
    }
    this.#holes = holes;
    const { cut, pieces } = getPieces();
    const all = this.document.brushes ?? [];
    // The cooked level numbers only the solid ones.
    const solid = all.filter((brush) => brush.solid !== false);
    const whole = all.filter((brush) => !cut.some((index) => solid[index] === brush));
    const shown = [...whole, ...pieces.map((piece) => ({ ...solid[piece.brush], ...piece }))];

    this.#brushes.children.forEach((old) => old instanceof THREE.Mesh && old.geometry.dispose());
    this.#brushes.clear();
    for (const name of new Set(shown.map((/** @type {Row} */ { material }) => material))) {
      const ofIt = shown.filter((/** @type {Row} */ { material }) => material === name);
      const material = materialOf(this.document.materials?.[name] ?? {}, this.#pattern);
      const mesh = new THREE.Mesh(mergeGeometries(ofIt.map(brushGeometry)), material);
      mesh.castShadow = mesh.receiveShadow = true;
      this.#brushes.add(mesh);
    }
  }

  /** An entity's row in the level, with its properties flat. @param {string} type @param {Vector} [at] @returns {Row} */
  rowOf(type, at) {
    const row = this.document.entities?.find(
      (entity) =>
        entity.type === type &&
        at?.every((part, axis) => Math.abs(part - (entity.at?.[axis] ?? 0)) < 0.01),
    );
    return { ...row, ...row?.props };
  }
}
