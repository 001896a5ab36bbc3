// peer.mjs FONT TEXT OUT: msdf-bmfont-xml's multi-channel fields of the text's characters, as OUT.xml and its pages.
import fs from "node:fs";
import generate from "msdf-bmfont-xml";

const [font, text, out] = process.argv.slice(2);
const options = {
  filename: out,
  charset: fs.readFileSync(text, "utf8"),
  fontSize: 32,
  distanceRange: 4,
  fieldType: "msdf",
  textureSize: [4096, 4096],
  smartSize: true,
};
generate(font, options, (error, pages, description) => {
  if (error) throw error;
  for (const page of pages) fs.writeFileSync(`${page.filename}.png`, page.texture);
  fs.writeFileSync(`${out}.xml`, description.data);
});
