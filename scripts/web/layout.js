/** The numbers that the shaders and the code that feeds them must agree on. Every shader starts with them. */

export const WHOLE = {
  BLOCK: 16, // texels of the field along a side
  GLOW_BORDER: 4, // black texels round the glow, so that its blurs need not mind the edges
  LAMP_SIDE: 96,
  LAMPS_SHIFT: 7,
  LAMPS_A_ROW: 1 << 7, // in the number of a lamp's map
  NOTES_SHIFT: 10,
  NOTES_WIDTH: 1 << 10,
  SUN_DEPTH_SHIFT: 18,
  SUN_DEPTHS: 1 << 14,
  SURFACE_WALKER: 252,
  SURFACE_WINDOW: 253,
  SURFACE_GROUND: 254,
  SURFACE_OBJECT: 255,
  VOXEL_SOLID: 255,
};

export const REAL = {
  BLOB_RADIUS: 0.4, // of the contact shadow round a walker
  FIELD_MARGIN: 2, // tiles round the scene
  FIELD_TEXELS: 20, // a tile, as in a stamp
  GBUFFER_Z0: -4,
  GBUFFER_SPAN: 24,
  LEAST_DROP: 2e-3, // from one tile to the next, for a cliff
  LOWEST: -0.5, // of what is lit
  SUN_LEVELS: 64, // of depth, a tile
  SUN_TINTS: 63,
};
