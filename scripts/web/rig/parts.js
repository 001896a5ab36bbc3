/** Draws the parts of an evaluated frame. WebGL, because a 2D canvas leaves seams between triangles. */

const QUAD = { uvs: [0, 0, 1, 0, 1, 1, 0, 1], triangles: [0, 1, 2, 0, 2, 3] };

export class Parts {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Record<string, string>} shaders
   * @param {Map<string, ImageBitmap>} images by region, premultiplied
   */
  constructor(canvas, shaders, images) {
    const gl = canvas.getContext("webgl2", { preserveDrawingBuffer: true });
    if (!gl) throw new Error("This page needs WebGL 2, which this browser lacks or has turned off.");
    this.gl = gl;
    const program = gl.createProgram();
    for (const [kind, source] of /** @type {const} */ ([
      [gl.VERTEX_SHADER, shaders["part.vert"]],
      [gl.FRAGMENT_SHADER, shaders["part.frag"]],
    ])) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    this.view = gl.getUniformLocation(program, "view");
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    for (const location of [0, 1]) {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, 2, gl.FLOAT, false, 16, 8 * location);
    }
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    this.textures = new Map([...images].map(([region, image]) => [region, this.upload(image)]));
  }

  /** @param {ImageBitmap | ImageData} image */
  upload(image) {
    const { gl } = this;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
    gl.generateMipmap(gl.TEXTURE_2D);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, axis, gl.CLAMP_TO_EDGE);
    return texture;
  }

  /**
   * @param {import("./types").State} state
   * @param {import("./types").Frame} frame
   * @param {string} skin
   * @param {DOMMatrix} view from the reference to the canvas's pixels
   */
  draw(state, frame, skin, view) {
    const { gl } = this;
    const { width, height } = gl.canvas;
    const toClip = new DOMMatrix([2 / width, 0, 0, -2 / height, -1, 1]).multiply(view);
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    for (const slot of state.slots) {
      const texture = slot.textures[skin] ?? slot.textures.default;
      const bone = frame.bones[state.bones.findIndex(({ name }) => name === slot.bone)];
      const m = slot.mesh
        ? toClip
        : toClip
            .multiply(new DOMMatrix(bone))
            .multiply(new DOMMatrix(texture.matrix))
            .scale(texture.width, texture.height);
      const { uvs, triangles } = slot.mesh ?? QUAD;
      const vertices = slot.mesh ? frame.meshes[slot.bone] : uvs;
      const corners = triangles.flatMap((i) => [vertices[2 * i], vertices[2 * i + 1], uvs[2 * i], uvs[2 * i + 1]]);
      gl.uniformMatrix3fv(this.view, false, [m.a, m.b, 0, m.c, m.d, 0, m.e, m.f, 1]);
      gl.bindTexture(gl.TEXTURE_2D, this.textures.get(texture.region) ?? null);
      gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(corners), gl.STREAM_DRAW);
      gl.drawArrays(gl.TRIANGLES, 0, triangles.length);
    }
  }
}
