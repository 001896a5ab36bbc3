/** The exporter writes shaders.js: each file of scripts/shaders/, by name. */
declare const shaders: Record<string, string>;
export default shaders;
