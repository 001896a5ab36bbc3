/** Closing the menus at the top. */

/**
 * @param {EventTarget | null} [spared] the menu that this lies in stays open
 * @returns {boolean} whether any was closed
 */
export function closeMenus(spared) {
  const closing = [...document.querySelectorAll("details")].filter(
    (menu) => menu.open && !(spared instanceof Node && menu.contains(spared)),
  );
  for (const menu of closing) {
    // The focus would be lost in a hidden part.
    if (menu.querySelector(".sheet :focus")) menu.querySelector("summary")?.focus();
    menu.open = false;
  }
  return closing.length > 0;
}
