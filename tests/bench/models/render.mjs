// In the page: frames a model and draws its base colour, with one sample of geometry at each pixel's centre.
import * as THREE from "three";
import { load } from "./load.mjs";

// The diagonal of a pose's bounds is SIDE pixels. The second view is from exactly behind the first, and so from below.
const SIDE = 256;
const PITCH = 27;
const VIEWS = [
  { spin: 34, tilt: 0 },
  { spin: 214, tilt: 2 * PITCH },
];
// Just off the middle, where a stepped clip is apt to have a key.
const PHASE = 0.47;

// The texture's mean over the pixel in linear light, from 16 taps that each have their own mipmap level.
const MEAN_TEXEL = `
#ifdef USE_MAP
  vec2 across = dFdx(vMapUv) / 4.0, down = dFdy(vMapUv) / 4.0;
  vec4 sum = vec4(0.0);
  float weights = 0.0;
  for (int i = 0; i < 16; i++) {
    vec2 at = vMapUv + (float(i % 4) - 1.5) * across + (float(i / 4) - 1.5) * down;
    vec4 texel = textureGrad(map, at, across, down);
    float weight = 1.0;
    #ifdef USE_ALPHATEST
      weight = texel.a + 0.001;
    #endif
    sum += vec4(texel.rgb * weight, texel.a);
    weights += weight;
  }
  diffuseColor *= vec4(sum.rgb / weights, sum.a / 16.0);
#endif
#ifdef USE_AOMAP
  diffuseColor.a *= 1.0 - aoMapIntensity * texture2D(aoMap, vAoMapUv).r;
#endif`;

const renderer = new THREE.WebGLRenderer({ alpha: true, antialias: false });
renderer.setSize(SIDE, SIDE);
const camera = new THREE.OrthographicCamera(-0.5, 0.5, 0.5, -0.5, 0.4, 1.6);
camera.position.setFromSphericalCoords(1, THREE.MathUtils.degToRad(90 - PITCH), 0);
camera.lookAt(0, 0, 0);

const sampleFinely = (shader) =>
  (shader.fragmentShader = shader.fragmentShader
    .replace("#include <map_fragment>", MEAN_TEXEL)
    .replace("#include <aomap_fragment>", ""));

function unlit(material, geometry, keepClear) {
  const { color, map, alphaMap, side, opacity, aoMap, aoMapIntensity } = material;
  const { cutoff = 0, clear = false, unpainted = false } = material.userData.rule ?? {};
  if (map && !map.isCompressedTexture) {
    Object.assign(map, { minFilter: THREE.LinearMipmapLinearFilter, generateMipmaps: true, anisotropy: 4 });
  }
  const made = new THREE.MeshBasicMaterial({ color, map, alphaMap, side, opacity: clear ? 1 : opacity });
  return Object.assign(made, {
    ...(material.isMeshStandardMaterial && { aoMap, aoMapIntensity }),
    alphaTest: cutoff,
    visible: keepClear || !clear,
    vertexColors: Boolean(geometry.attributes.color) && !unpainted,
    onBeforeCompile: sampleFinely,
  });
}

// The meshes that are drawn, with their materials replaced. Points and lines are not drawn.
function dress(root) {
  const meshes = [];
  root.traverseVisible((node) => {
    if (node.isMesh && node.geometry.attributes.position) meshes.push(node);
    else node.layers.disableAll();
  });
  const allClear = meshes.flatMap(({ material }) => material).every(({ userData }) => userData.rule?.clear);
  for (const mesh of meshes) {
    const replace = (material) => unlit(material, mesh.geometry, allClear);
    mesh.material = Array.isArray(mesh.material) ? mesh.material.map(replace) : replace(mesh.material);
    mesh.frustumCulled = false;
  }
  return meshes;
}

function boundsOf(meshes) {
  const [box, point, instance] = [new THREE.Box3(), new THREE.Vector3(), new THREE.Matrix4()];
  for (const mesh of meshes) {
    for (let copy = 0; copy < (mesh.isInstancedMesh ? mesh.count : 1); copy++) {
      if (mesh.isInstancedMesh) mesh.getMatrixAt(copy, instance);
      else instance.identity();
      instance.premultiply(mesh.matrixWorld);
      for (let i = 0; i < mesh.geometry.attributes.position.count; i++) {
        box.expandByPoint(mesh.getVertexPosition(i, point).applyMatrix4(instance));
      }
    }
  }
  return { middle: box.getCenter(new THREE.Vector3()), diagonal: box.getSize(point).length() };
}

function draw(root, { middle, diagonal }, { spin, tilt }) {
  const centred = new THREE.Group().add(root);
  centred.position.copy(middle).negate();
  const stage = new THREE.Group().add(centred);
  stage.scale.setScalar(1 / diagonal);
  stage.rotation.set(-THREE.MathUtils.degToRad(tilt), -THREE.MathUtils.degToRad(spin), 0);
  renderer.render(new THREE.Scene().add(stage), camera);
  root.removeFromParent();
  return renderer.domElement.toDataURL().split(",")[1];
}

function seek(root, clip) {
  const start = Math.min(...clip.tracks.map(({ times }) => times[0]));
  const mixer = new THREE.AnimationMixer(root);
  mixer.clipAction(clip).play();
  mixer.setTime(start + PHASE * (clip.duration - start));
}

// What bake.lua needs to take the same shots. Each also has its picture, as a PNG in base64.
// A file with no triangles has no shots.
export async function reference(url) {
  const { root, clip, clipName } = await load(url, renderer);
  const meshes = dress(root);
  const job = { side: SIDE, pitch: PITCH, clip: clipName, shots: [] };
  for (const phase of clip?.tracks.length ? [undefined, PHASE] : [undefined]) {
    if (phase) seek(root, clip);
    root.updateMatrixWorld(true);
    const bounds = boundsOf(meshes);
    if (!(bounds.diagonal > 0)) break;
    job.scale ??= 1 / bounds.diagonal;
    const shift = bounds.middle.clone().multiplyScalar(-job.scale).toArray();
    const zoom = 1 / (bounds.diagonal * job.scale);
    for (const view of VIEWS) job.shots.push({ ...view, phase, shift, zoom, png: draw(root, bounds, view) });
  }
  // Materials are not disposed of, so that each shader is compiled once.
  for (const mesh of meshes) {
    for (const owned of [mesh.geometry, mesh.skeleton, ...[mesh.material].flat().map(({ map }) => map)]) {
      owned?.dispose();
    }
  }
  return job;
}
