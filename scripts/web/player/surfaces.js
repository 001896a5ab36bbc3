// Textures that passes read and draw into.

const GL = globalThis.WebGL2RenderingContext;

/** @typedef {import("./types.js").Input} Input */

export class Surface {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Input["shape"]} shape
   * @param {number[]} size width, height and depth
   * @param {number} format
   */
  constructor(gl, shape, size, format) {
    const [width, height, depth] = size;
    this.gl = gl;
    this.size = size;
    this.target = { flat: GL.TEXTURE_2D, cube: GL.TEXTURE_CUBE_MAP, volume: GL.TEXTURE_3D }[shape];
    this.handle = gl.createTexture();
    this.hasMipmaps = false;
    const levels = Math.floor(Math.log2(Math.max(...size))) + 1;
    this.#edit();
    if (shape === "volume") gl.texStorage3D(this.target, levels, format, width, height, depth);
    else gl.texStorage2D(this.target, levels, format, width, height);
  }

  /** Unit 0 is kept for this, so that making a texture unbinds none that a pass reads. */
  #edit() {
    this.gl.activeTexture(GL.TEXTURE0);
    this.gl.bindTexture(this.target, this.handle);
  }

  /** @param {number} face */
  #face(face) {
    return this.target === GL.TEXTURE_CUBE_MAP ? GL.TEXTURE_CUBE_MAP_POSITIVE_X + face : GL.TEXTURE_2D;
  }

  /**
   * @param {ImageBitmap} bitmap
   * @param {number} slice of a volume, or a cube's face
   */
  upload(bitmap, slice) {
    const { gl } = this;
    const [width, height] = this.size;
    this.#edit();
    if (this.target === GL.TEXTURE_3D) {
      gl.texSubImage3D(this.target, 0, 0, 0, slice, width, height, 1, GL.RGBA, GL.UNSIGNED_BYTE, bitmap);
    } else gl.texSubImage2D(this.#face(slice), 0, 0, 0, GL.RGBA, GL.UNSIGNED_BYTE, bitmap);
  }

  /** @param {Uint8Array} bytes one a pixel */
  fill(bytes) {
    this.#edit();
    this.gl.texSubImage2D(this.target, 0, 0, 0, this.size[0], this.size[1], GL.RED, GL.UNSIGNED_BYTE, bytes);
    this.hasMipmaps = false;
  }

  /** Later draws go here. */
  attach(face = 0) {
    this.gl.framebufferTexture2D(GL.FRAMEBUFFER, GL.COLOR_ATTACHMENT0, this.#face(face), this.handle, 0);
    this.gl.viewport(0, 0, this.size[0], this.size[1]);
    this.hasMipmaps = false;
  }

  /** @param {number} unit */
  bind(unit, mipmaps = false) {
    this.gl.activeTexture(GL.TEXTURE0 + unit);
    this.gl.bindTexture(this.target, this.handle);
    if (mipmaps && !this.hasMipmaps) this.gl.generateMipmap(this.target);
    this.hasMipmaps ||= mipmaps;
  }

  dispose() {
    this.gl.deleteTexture(this.handle);
  }
}

/**
 * One surface for each of an input's images. A cube or a volume comes as a column of squares.
 * @param {WebGL2RenderingContext} gl
 * @param {Input} input
 * @param {string[]} urls the show's images
 */
export function loadFilm(gl, { images = [], shape, vflip, srgb }, urls) {
  /** @type {ImageBitmapOptions} */
  const exact = { premultiplyAlpha: "none", colorSpaceConversion: "none" };
  return Promise.all(
    images.map(async (index) => {
      const whole = await createImageBitmap(await (await fetch(urls[index])).blob(), exact);
      const { width } = whole;
      const height = shape === "flat" ? whole.height : width;
      const slices = whole.height / height;
      const size = [width, height, shape === "volume" ? slices : 1];
      const surface = new Surface(gl, shape, size, srgb ? GL.SRGB8_ALPHA8 : GL.RGBA8);
      /** @type {ImageBitmapOptions} */
      const how = vflip ? { ...exact, imageOrientation: "flipY" } : exact;
      for (let i = 0; i < slices; i++) {
        surface.upload(await createImageBitmap(whole, 0, i * height, width, height, how), i);
      }
      return surface;
    }),
  );
}
