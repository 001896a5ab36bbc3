// Compares gmm's sprites with three.js's pictures, and draws them side by side.
import { PNG } from "pngjs";

const BACKDROP = [96, 104, 112];
const ONLY_GMM = [255, 0, 0];
const ONLY_THREE = [0, 128, 255];
const GAIN = 4;

function colorAt({ width, height, data }, x, y) {
  const at = 4 * (y * width + x);
  return x >= 0 && y >= 0 && x < width && y < height && data[at + 3] > 127 ? [...data.subarray(at, at + 3)] : null;
}

const area = ({ data }) => data.reduce((sum, value, i) => sum + (i % 4 === 3 && value > 127), 0);

// Each shot has `reference`, a square; `sprite`; and `pivot`, the sprite's pixel that belongs at the square's middle.
// The sheet has a row for each: gmm, three.js and their difference. Each shot's counts are in pixels.
export function compare(shots) {
  const side = shots[0].reference.width;
  const sheet = new PNG({ width: 3 * side, height: shots.length * side });
  const counts = shots.map(({ reference, sprite, pivot }, row) => {
    let [common, error] = [0, 0];
    for (let y = 0; y < side; y++) {
      for (let x = 0; x < side; x++) {
        const ours = colorAt(sprite, x - side / 2 + pivot[0], y - side / 2 + pivot[1]);
        const theirs = colorAt(reference, x, y);
        const apart = ours && theirs && ours.map((value, i) => Math.abs(value - theirs[i]));
        if (apart) [common, error] = [common + 1, error + (apart[0] + apart[1] + apart[2]) / 3];
        const shown = apart?.map((value) => Math.min(GAIN * value, 255)) ?? (ours ? ONLY_GMM : theirs && ONLY_THREE);
        [ours, theirs, shown].forEach((color, column) =>
          sheet.data.set([...(color ?? BACKDROP), 255], 4 * ((row * side + y) * sheet.width + column * side + x)),
        );
      }
    }
    return { common, error, union: area(sprite) + area(reference) - common };
  });
  return { counts, sheet: PNG.sync.write(sheet, { filterType: 0, deflateLevel: 1 }) };
}

// The silhouettes' intersection over their union, and the mean error of a channel where both are drawn, of 255.
export function pool(counts) {
  const total = (name) => counts.reduce((sum, count) => sum + count[name], 0);
  return { overlap: total("common") / total("union"), error: total("error") / Math.max(total("common"), 1) };
}
