// Packs a folder with a peer: node peer.mjs ftp|assetpack FOLDER OUT. AssetPack wants the sprites in FOLDER/NAME{tps}/.
import fs from "node:fs";
import path from "node:path";

const [peer, folder, out] = process.argv.slice(2);

if (peer === "ftp") {
  const { packAsync } = (await import("free-tex-packer-core")).default;
  const images = fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".png"))
    .map((name) => ({ path: name, contents: fs.readFileSync(path.join(folder, name)) }));
  const options = { width: 2048, height: 2048, padding: 1, exporter: "Pixi" };
  fs.mkdirSync(out, { recursive: true });
  for (const file of await packAsync(images, { ...options, packer: "MaxRectsPacker", packerMethod: "Smart" })) {
    fs.writeFileSync(path.join(out, file.name), file.buffer);
  }
} else {
  const { AssetPack } = await import("@assetpack/core");
  const { texturePacker } = await import("@assetpack/core/texture-packer");
  const pipe = texturePacker({
    texturePacker: { padding: 2 },
    resolutionOptions: { resolutions: { default: 1 }, maximumTextureSize: 2048 },
  });
  await new AssetPack({ entry: folder, output: out, cache: false, pipes: [pipe] }).run();
}
