// In the page: reads a model with three.js, in metres with y up. Each material gets `userData.rule`, which says what
// docs/importing.md makes of its alpha: `cutoff`, under which a pixel is a hole, and `clear`, to be left out.
import * as THREE from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";
import { TGALoader } from "three/addons/loaders/TGALoader.js";

const HALF = 0.5;
const draco = new DRACOLoader().setDecoderPath("/three/examples/jsm/libs/draco/gltf/").setWorkerLimit(1);
const ktx2 = new KTX2Loader().setTranscoderPath("/three/examples/jsm/libs/basis/").setWorkerLimit(1);

// Only the base colour is kept, so that no other texture is decoded. three.js does not read specular-glossiness.
function baseColorOnly({ extensions = {}, pbrMetallicRoughness = {}, alphaMode, alphaCutoff = HALF, doubleSided }) {
  const { KHR_materials_pbrSpecularGlossiness: glossy, KHR_materials_transmission: glass } = extensions;
  const baseColorFactor = (glossy ? glossy.diffuseFactor : pbrMetallicRoughness.baseColorFactor) ?? [1, 1, 1, 1];
  const baseColorTexture = glossy ? glossy.diffuseTexture : pbrMetallicRoughness.baseColorTexture;
  const cutoff = { MASK: alphaCutoff, BLEND: HALF }[alphaMode] ?? 0;
  const [red, green, blue] = baseColorFactor;
  const { metallicFactor = 1, metallicRoughnessTexture } = pbrMetallicRoughness;
  const metal = glossy || metallicRoughnessTexture ? 0 : metallicFactor;
  const passing = (glass?.transmissionFactor ?? 0) * (0.2126 * red + 0.7152 * green + 0.0722 * blue) * (1 - metal);
  const holes = passing > 0 ? glass.transmissionTexture : undefined;
  const clear = baseColorFactor[3] < cutoff || (passing > HALF && !holes);
  return {
    pbrMetallicRoughness: { baseColorFactor, baseColorTexture },
    occlusionTexture: holes && { ...holes, strength: passing }, // a place for it that render.mjs does not otherwise use
    doubleSided,
    extras: { rule: { cutoff: cutoff || (holes ? HALF : 0), clear } },
  };
}

async function loadGltf(url, renderer) {
  const loader = new GLTFLoader().setDRACOLoader(draco).setMeshoptDecoder(MeshoptDecoder);
  loader.setKTX2Loader(ktx2.detectSupport(renderer)).register(({ json }) => {
    json.materials = json.materials?.map(baseColorOnly);
    return { name: "base colour only" };
  });
  const { scene, animations, parser } = await loader.loadAsync(url);
  scene.traverse((node) => {
    if (node.userData.gltfExtensions?.KHR_node_visibility?.visible === false) node.visible = false;
    if (node.geometry?.attributes.joints_1) console.warn("only four bones move a vertex");
  });
  const pointers = parser.json.animations?.[0]?.channels.some(({ target }) => target.path === "pointer");
  if (pointers) console.warn("KHR_animation_pointer is not played");
  return { root: scene, clip: animations[0] };
}

// An integer of an FBX file's GlobalSettings, binary or text, and a function that overwrites it with one digit.
function fbxSetting(bytes, name, fallback) {
  const head = new TextDecoder("latin1").decode(bytes.subarray(0, 1 << 20));
  const binary = new RegExp(`${name}S.{4}intS.{4}IntegerS.{4}I`, "s").exec(head);
  const text = new RegExp(`"${name}", *"int", *"Integer", *"", *(?=(-?\\d))`).exec(head);
  const found = binary ?? text;
  if (!found) return { value: fallback, set() {} };
  const at = found.index + found[0].length;
  return {
    value: binary ? new DataView(bytes.buffer).getInt32(at, true) : Number(text[1]),
    set: (digit) => (bytes[at] = binary ? digit : 48 + digit),
  };
}

function fbxAxes(bytes) {
  const [right, up, front] = ["CoordAxis", "UpAxis", "FrontAxis"].map((name, i) =>
    new THREE.Vector3().setComponent(fbxSetting(bytes, name, i).value, fbxSetting(bytes, `${name}Sign`, 1).value),
  );
  return new THREE.Matrix4().makeBasis(right, up, front).transpose();
}

// A material that states no colour has FBX's default, as in Blender. three.js would leave it white.
for (const { prototype } of [THREE.MeshPhongMaterial, THREE.MeshLambertMaterial]) {
  prototype.setValues = function (values) {
    THREE.Material.prototype.setValues.call(this, { color: 0xcccccc, ...values });
  };
}

function settleFbxMaterial(material) {
  if (material.userData.rule) return;
  for (const slot of ["map", "alphaMap"].filter((slot) => material[slot] && !material[slot].image)) {
    console.warn(`the texture "${material[slot].name}" is not read`);
    material[slot] = null;
  }
  // An FBX file does not name its colours' space. three.js takes it for sRGB; Blender writes and reads linear light.
  if (material.map) material.color.set(0xffffff);
  else material.color.convertLinearToSRGB();
  // Exporters link the colour texture to the transparency too, and mean its alpha.
  if (material.alphaMap?.image?.src === material.map?.image?.src) material.alphaMap = null;
  if (material.opacity === 0) material.opacity = 1;
  material.side = THREE.DoubleSide;
  material.userData.rule = { cutoff: HALF, clear: material.opacity < HALF, unpainted: Boolean(material.map) };
}

// three.js finds the structure of a text file by its tabs, and not by its braces, and misreads a list that ends in a comma.
function reindented(bytes) {
  if (new TextDecoder().decode(bytes.subarray(0, 7)) === "Kaydara") return bytes;
  let depth = 0;
  const indent = (line) => {
    if (line.startsWith("}")) depth--;
    const tabs = /^(\w+:|\})/.test(line) ? depth : 0;
    if (line.endsWith("{")) depth++;
    return "\t".repeat(tabs) + line;
  };
  const lines = new TextDecoder()
    .decode(bytes)
    .replace(/,(\s*\})/g, "$1")
    .split("\n");
  return new TextEncoder().encode(lines.map((line) => indent(line.trim())).join("\n"));
}

async function loadFbx(url) {
  const bytes = reindented(new Uint8Array(await (await fetch(url)).arrayBuffer()));
  const axes = fbxAxes(bytes);
  // three.js turns a z-up file by a guess at its other axes, in place of its top node's own rotation.
  fbxSetting(bytes, "UpAxis", 1).set(1);
  const manager = new THREE.LoadingManager();
  const textures = new Promise((resolve) => (manager.onLoad = resolve));
  const loader = new FBXLoader(manager.addHandler(/\.tga$/i, new TGALoader(manager)));
  loader.trimAnimationClips = true;
  manager.itemStart(url);
  const scene = loader.parse(bytes.buffer, THREE.LoaderUtils.extractUrlBase(url));
  manager.itemEnd(url);
  await textures;
  scene.traverse((node) => [node.material ?? []].flat().forEach(settleFbxMaterial));
  const root = new THREE.Group().add(scene);
  root.applyMatrix4(axes);
  root.scale.multiplyScalar((scene.userData.unitScaleFactor ?? 1) / 100);
  // Readers do not agree on the order of an FBX file's clips, so gmm is given the name.
  const clip = scene.animations.find(({ tracks, duration }) => tracks.length && duration > 0);
  return { root, clip, clipName: clip?.name };
}

export const load = (url, renderer) => (/\.fbx$/i.test(url) ? loadFbx(url) : loadGltf(url, renderer));
