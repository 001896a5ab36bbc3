// A preview's own keys. Only a control that Tab led to keeps them; after a click they still go to the page.

let tabbed = false;
addEventListener("keydown", (event) => (tabbed ||= event.code === "Tab"), { capture: true });
addEventListener("pointerdown", () => (tabbed = false), { capture: true });

/**
 * @param {RegExp} codes
 * @param {(event: KeyboardEvent) => void} press
 */
export function onPageKey(codes, press) {
  for (const type of /** @type {const} */ (["keydown", "keyup"])) {
    addEventListener(type, (event) => {
      const inControl = event.target instanceof Element && event.target.matches("input, select, button");
      if (!codes.test(event.code) || (tabbed && inControl) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      if (type === "keydown") press(event);
    });
  }
}
