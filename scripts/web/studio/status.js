// The shell's status line, progress bar and problems.
import { button, h } from "./kit/dom.js";

/** @typedef {import("./types.js").Problem} Problem */

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * @param {import("./types.js").State} state
 * @returns {[tone: string, text: string]}
 */
export function describe({ loading, failure, build, wallet }) {
  if (loading) return ["busy", "Running the pipeline"];
  if (failure) return ["failed", "The pipeline has an error"];
  if (wallet.paying.length) return ["busy", `Generating ${wallet.paying.join(", ")}`];
  if (build.status === "queued") return ["busy", "Build queued"];
  if (build.status === "running")
    return ["busy", build.total ? `Building ${build.done}/${build.total} ${build.label}` : "Building"];
  if (build.status === "failed") return ["failed", "The build failed"];
  const paid = wallet.cap === undefined ? "" : `; ${wallet.spent} of ${counted(wallet.cap, "paid call")} made`;
  const built = `${counted(build.files ?? 0, "file")} built in ${build.seconds?.toFixed(2)} s${paid}`;
  return build.status === "waiting" ? ["waiting", `${built}; some wait in Review`] : ["done", built];
}

/** @param {Problem} problem */
export function problemCard({ message, line, lines }) {
  const rows = lines?.map(({ number, text }) =>
    h("div", { className: number === line ? "culprit" : "" }, h("span", {}, String(number)), text),
  );
  return h("div", { className: "problem" }, h("p", {}, message), rows && h("pre", {}, ...rows));
}

/**
 * @param {NonNullable<import("./types.js").Build["culprits"]>} culprits
 * @param {(path: string[]) => void} takeBack
 */
export function culpritCard(culprits, takeBack) {
  const rows = culprits.map(({ path, value }) => {
    const shown = JSON.stringify(path[0] === "tweaks" ? value.value : value).replace(/^(.{80}).+$/s, "$1…");
    const said = `The stored edit ${path.slice(1).join("/")} = ${shown} makes the build fail. `;
    return h(
      "p",
      {},
      said,
      button("Take it back", () => takeBack(path)),
    );
  });
  return h("div", { className: "problem" }, ...rows);
}

/** @param {string} message */
export const warningCard = (message) => h("div", { className: "problem warning" }, h("p", {}, message));
