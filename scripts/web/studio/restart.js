// What a tab keeps when it is reloaded, and takes along when the studio is started again at another address.
import { h } from "./kit/dom.js";
import { counted } from "./status.js";

/** @typedef {import("./edits.js").Edits} Edits */

const CARRIED = "&carried=";
const LINK = /http:\/\/(127\.0\.0\.1|localhost):\d+\/[\da-f]{32}\//;

/**
 * Takes up the history and the unsaved edits that this tab had for the pipeline, and keeps them from now on.
 * @param {Edits} edits
 * @param {string} pipeline
 * @returns {boolean} false if it brought those of another
 */
export function resume(edits, pipeline) {
  const [place, carried] = location.hash.split(CARRIED);
  const kept = JSON.parse(
    carried ? decodeURIComponent(carried) : (sessionStorage.getItem(location.pathname) ?? "null"),
  );
  if (carried) history.replaceState(null, "", place);
  if (kept?.pipeline === pipeline) edits.resume(kept.edits);
  addEventListener("pagehide", () => sessionStorage.setItem(location.pathname, JSON.stringify({ pipeline, edits })));
  return !carried || kept.pipeline === pipeline;
}

/**
 * Says what to do about a studio that has stopped.
 * @param {Edits} edits
 * @param {string} pipeline
 * @param {() => void} leaving
 */
export function stoppedCard(edits, pipeline, leaving) {
  const [waiting, link] = [
    h("p"),
    h("input", { type: "text", ariaLabel: "The new link", placeholder: "The new link" }),
  ];
  link.oninput = () => {
    const [address] = LINK.exec(link.value) ?? [];
    if (!address) return;
    leaving();
    const place = location.hash.includes("?") ? location.hash : `${location.hash || "#"}?`;
    location.assign(address + place + CARRIED + encodeURIComponent(JSON.stringify({ pipeline, edits })));
  };
  function count() {
    waiting.hidden = !edits.unsaved;
    waiting.textContent = `This tab holds ${counted(edits.unsaved, "edit")} that will be saved then.`;
  }
  edits.addEventListener("change", count);
  count();
  const advice = `The studio has stopped. Run "gmm studio ${pipeline}" again, and paste the link that it prints here.`;
  return h("div", { className: "problem warning" }, h("p", {}, advice), waiting, link);
}
