/** Draws gmm's scenes with WebGL2. A game imports this module; docs/web.md describes it. */
export { addLight, addPiece, moveLight, movePiece, removeLight, removePiece } from "./changes.js";
export { heightAt } from "./relief.js";
export { LAYERS, Renderer } from "./renderer.js";
export { project, unproject } from "./view.js";
export { Visitor } from "./visitor.js";
export { loadWorld, openWorld } from "./world.js";
