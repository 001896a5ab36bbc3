// Draws unmodified Shadertoy shaders in Chromium: as GLSL ES 3.00, and failing that as ES 1.00.
import { chromium } from "playwright-core";

// Runs in the page. Returns the compiler's log, or "" once window.draw(frame, time) is ready.
function prepare({ code, width, height, noise }) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, preserveDrawingBuffer: true });
  const uniforms = `vec3 iResolution,float iTime,float iTimeDelta,float iFrameRate,int iFrame,vec4 iMouse,vec4 iDate,
    float iSampleRate,vec3 iChannelResolution[4],float iChannelTime[4],sampler2D iChannel0,sampler2D iChannel1,
    sampler2D iChannel2,sampler2D iChannel3`.split(",");
  const header = `precision highp float; precision highp int;\n#define iGlobalTime iTime
    ${uniforms.map((uniform) => `uniform ${uniform};`).join("")}\n`;
  const main = (out) => `\nvoid main() { vec4 c = vec4(0); mainImage(c, gl_FragCoord.xy); ${out} = vec4(c.rgb, 1); }`;
  const vertex = "vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); }";
  const dialects = [
    [
      `#version 300 es\nin ${vertex}`,
      `#version 300 es\n#define texture2D texture\n${header}${code}\nout vec4 out_;${main("out_")}`,
    ],
    [`attribute ${vertex}`, header + code + main("gl_FragColor")],
  ];
  let log = "";
  const program = dialects
    .map((sources) => () => {
      const made = gl.createProgram();
      sources.forEach((source, i) => {
        const shader = gl.createShader(i ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER);
        gl.shaderSource(shader, source);
        gl.compileShader(shader);
        log ||= gl.getShaderInfoLog(shader);
        gl.attachShader(made, shader);
      });
      gl.linkProgram(made);
      return gl.getProgramParameter(made, gl.LINK_STATUS) && made;
    })
    .reduce((found, attempt) => found || attempt(), false);
  if (!program) return log || "it did not link";

  const at = (name) => gl.getUniformLocation(program, name);
  gl.useProgram(program);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, -1, 3, 3, -1]), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  if (noise) {
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 64, 64, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(noise));
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.uniform3fv(at("iChannelResolution"), [64, 64, 1, 64, 64, 1, 64, 64, 1, 64, 64, 1]);
  }
  gl.uniform3f(at("iResolution"), width, height, 1);
  gl.uniform4f(at("iDate"), 2024, 0, 1, 0);
  gl.uniform1f(at("iTimeDelta"), 1 / 30);
  gl.uniform1f(at("iSampleRate"), 44100);
  window.draw = (frame, time) => {
    gl.uniform1i(at("iFrame"), frame);
    gl.uniform1f(at("iTime"), time);
    gl.uniform1fv(at("iChannelTime"), [time, time, time, time]);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    return canvas.toDataURL().split(",")[1];
  };
  return "";
}

export async function open() {
  const browser = await chromium.launch({ executablePath: "/usr/bin/chromium", args: ["--enable-unsafe-swiftshader"] });
  const page = await browser.newPage();
  return {
    prepare: (shader) => page.evaluate(prepare, shader),
    png: async (frame) => Buffer.from(await page.evaluate((n) => window.draw(n, n / 30), frame), "base64"),
    close: () => browser.close(),
  };
}
