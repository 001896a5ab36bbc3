// A rig's exports in the official Spine and DragonBones runtimes. Both report in the reference's pixels, y down.
import fs from "node:fs";
import * as db from "@cocos/dragonbones-js";
import * as spine42 from "@esotericsoftware/spine-core";
import * as spine43 from "spine-core-4.3";

const readJson = (file) => JSON.parse(fs.readFileSync(file, "utf8"));
const pairs = (list) => Array.from({ length: list.length / 2 }, (_, i) => [list[2 * i], list[2 * i + 1]]);

// What differs between the versions: posing a skeleton, and reading what a slot draws.
const SPINES = {
  4.2: {
    spine: spine42,
    pose(skeleton, skin, animation, time) {
      skeleton.setSkinByName(skin);
      skeleton.setToSetupPose();
      animation?.apply(skeleton, 0, time, false, null, 1, spine42.MixBlend.setup, spine42.MixDirection.mixIn);
    },
    drawn(slot, world) {
      const attachment = slot.getAttachment();
      const length = attachment.worldVerticesLength;
      if (length) attachment.computeWorldVertices(slot, 0, length, world, 0, 2);
      else attachment.computeWorldVertices(slot, world, 0, 2);
      return attachment;
    },
  },
  4.3: {
    spine: spine43,
    pose(skeleton, skin, animation, time) {
      skeleton.setSkin(skin);
      skeleton.setupPose();
      animation?.apply(skeleton, 0, time, false, null, 1, spine43.MixFrom.setup, false, false, false);
    },
    drawn(slot, world) {
      const { attachment } = slot.appliedPose;
      const length = attachment.worldVerticesLength;
      if (length) attachment.computeWorldVertices(slot.skeleton, slot, 0, length, world, 0, 2);
      else attachment.computeWorldVertices(slot, attachment.getOffsets(slot.appliedPose), world, 0, 2);
      return { region: attachment.sequence.regions[0], uvs: attachment.sequence.getUVs(0) };
    },
  },
};

// A slot is { name, region, points }. A region's points pair a place in its image (u, v in pixels) with x and y.
// The runtime is the one of the version that the file names.
export function loadSpine(base, [originX, originY]) {
  const file = readJson(`${base}.json`);
  const { spine, pose, drawn } = SPINES[file.skeleton.spine.slice(0, 3)];
  const atlas = new spine.TextureAtlas(fs.readFileSync(`${base}.atlas`, "utf8"));
  const data = new spine.SkeletonJson(new spine.AtlasAttachmentLoader(atlas)).readSkeletonData(file);
  const applied = (posed) => posed.appliedPose ?? posed;
  const slotOf = (slot) => {
    const world = [];
    const { region, uvs: onPage } = drawn(slot, world);
    const inImage = ([u, v]) => [
      u * region.page.width - region.x + region.offsetX,
      v * region.page.height - region.y + region.originalHeight - region.height - region.offsetY,
    ];
    const uvs = pairs(onPage).map(inImage);
    const points = pairs(world).map(([x, y], i) => ({ u: uvs[i][0], v: uvs[i][1], x: x + originX, y: originY - y }));
    return { name: slot.data.name, region: region.name, points };
  };
  return {
    version: data.version,
    duration: (name) => data.findAnimation(name).duration,
    pose(animation, time, skin = "default") {
      const skeleton = new spine.Skeleton(data);
      pose(skeleton, skin, animation && data.findAnimation(animation), time);
      skeleton.updateWorldTransform(spine.Physics.none);
      const bones = skeleton.bones.map((bone) => {
        const { a, b, c, d, worldX, worldY } = applied(bone);
        return [bone.data.name, [a, -c, -b, d, worldX + originX, originY - worldY]];
      });
      return { bones: Object.fromEntries(bones), slots: applied(skeleton.drawOrder).map(slotOf) };
    },
  };
}

db.DragonBones.yDown = true;

class Texture extends db.TextureData {
  static toString = () => "[class Texture]";
}

class Atlas extends db.TextureAtlasData {
  static toString = () => "[class Atlas]";
  createTexture() {
    return db.BaseObject.borrowObject(Texture);
  }
}

class Slot extends db.Slot {
  static toString = () => "[class Slot]";
}

const DRAWING = `_initDisplay _disposeDisplay _onUpdateDisplay _addDisplay _replaceDisplay _removeDisplay _updateZOrder
  _updateVisible _updateBlendMode _updateColor _updateFrame _updateMesh _updateGlueMesh _updateTransform _identityTransform`;
for (const method of DRAWING.split(/\s+/)) Slot.prototype[method] = () => {};

const proxy = { dbInit() {}, dbClear() {}, dbUpdate() {}, dispatchDBEvent() {}, hasDBEventListener: () => false };

class Factory extends db.BaseFactory {
  _dragonBones = new db.DragonBones(proxy);
  _buildTextureAtlasData(atlas) {
    return atlas ?? db.BaseObject.borrowObject(Atlas);
  }
  _buildArmature({ armature: data }) {
    const armature = db.BaseObject.borrowObject(db.Armature);
    armature.init(data, proxy, proxy, this._dragonBones);
    return armature;
  }
  _buildSlot(_, data, armature) {
    const slot = db.BaseObject.borrowObject(Slot);
    slot.init(data, armature, {}, {});
    return slot;
  }
}

const through = (m, x, y) => [m.a * x + m.c * y + m.tx, m.b * x + m.d * y + m.ty];

// The core leaves the last step of skinning to each engine's slot, which reads these arrays.
function meshOf({ verticesData: { data, offset, weight }, vertices: shifts, bones }, region) {
  const { intArray: ints, floatArray: floats } = data;
  const count = ints[offset];
  const uvs = ints[offset + 2] + 2 * count;
  let [index, value, shift] = [weight.offset + 2 + bones.length, ints[weight.offset + 1], 0];
  return Array.from({ length: count }, (_, i) => {
    const point = { u: floats[uvs + 2 * i] * region.width, v: floats[uvs + 2 * i + 1] * region.height, x: 0, y: 0 };
    for (let left = ints[index++]; left > 0; left--, value += 3, shift += 2) {
      const matrix = bones[ints[index++]].globalTransformMatrix;
      const [x, y] = through(matrix, floats[value + 1] + shifts[shift], floats[value + 2] + shifts[shift + 1]);
      point.x += x * floats[value];
      point.y += y * floats[value];
    }
    return point;
  });
}

function cornersOf(slot, { region, frame }) {
  return pairs([0, 0, region.width, 0, region.width, region.height, 0, region.height]).map(([u, v]) => {
    const [x, y] = through(slot.globalTransformMatrix, u - slot._pivotX, v - slot._pivotY);
    return { u: u - frame.x, v: v - frame.y, x, y };
  });
}

export function loadDragonBones(base, [originX, originY]) {
  const factory = new Factory();
  const data = factory.parseDragonBonesData(readJson(`${base}_ske.json`));
  for (let page = 0, file = `${base}_tex.json`; fs.existsSync(file); file = `${base}_tex-${++page}.json`) {
    factory.parseTextureAtlasData(readJson(file), null);
  }
  const slotOf = (slot) => {
    const texture = slot._textureData;
    const mesh = slot._deformVertices?.verticesData;
    const points = mesh ? meshOf(slot._deformVertices, texture.region) : cornersOf(slot, texture);
    return {
      name: slot.name,
      region: texture.name,
      points: points.map((p) => ({ ...p, x: p.x + originX, y: p.y + originY })),
    };
  };
  return {
    duration: (name) => data.getArmature(data.name).getAnimation(name).duration,
    pose(animation, time, skin = "default") {
      const armature = factory.buildArmature(data.name, "", skin);
      if (animation) armature.animation.gotoAndStopByTime(animation, time);
      armature.advanceTime(0);
      const bones = armature
        .getBones()
        .map(({ name, globalTransformMatrix: m }) => [name, [m.a, m.b, m.c, m.d, m.tx + originX, m.ty + originY]]);
      return { bones: Object.fromEntries(bones), slots: armature.getSlots().map(slotOf) };
    },
  };
}
