// three.js's pictures of models, from one page of Chromium. They are kept until the model or the renderer changes.
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { launch } from "../../browser/support/page.mjs";

const here = path.dirname(fileURLToPath(import.meta.url));
const RENDERER = ["load.mjs", "render.mjs", "package.json"].map((name) => fs.readFileSync(path.join(here, name)));
const IMPORTS = { three: "/three/build/three.module.js", "three/addons/": "/three/examples/jsm/" };
const PAGE = `<link rel="icon" href="data:,"><script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script>`;
// three.js says these of things that the comparison does not show.
const IRRELEVANT = /GPU stall|map is not supported|unknown material type|Unknown extension|Failed to load resource/;

// A model's texture may lie in any folder beside it, in any letter case.
function beside(folder, name) {
  const names = fs.readdirSync(folder, { recursive: true });
  const bare = (file) => path.basename(file).toLowerCase();
  const found = names.find((file) => file === name) ?? names.find((file) => bare(file) === bare(name));
  return found && path.join(folder, found);
}

export class References {
  constructor(cache) {
    this.cache = cache;
    fs.mkdirSync(cache, { recursive: true });
  }

  #serve(request, response) {
    const [, top, ...rest] = decodeURIComponent(new URL(request.url, "http://localhost").pathname).split("/");
    const name = path.join("/", ...rest).slice(1);
    if (!top) return response.setHeader("content-type", "text/html").end(PAGE);
    const folder = { three: path.join(here, "node_modules/three"), bench: here }[top];
    const file = folder ? path.join(folder, name) : beside(this.folder, name);
    if (!file || !fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return response.writeHead(404).end();
    if (/\.m?js$/.test(file)) response.setHeader("content-type", "text/javascript");
    response.end(fs.readFileSync(file));
  }

  async #open() {
    this.server = http.createServer((request, response) => this.#serve(request, response)).listen(0, "127.0.0.1");
    await once(this.server, "listening");
    const origin = `http://127.0.0.1:${this.server.address().port}`;
    // A model may name a file on the web, which is not to be fetched.
    this.browser = await launch("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    this.page = await this.browser.newPage();
    this.page.on("console", (line) => {
      if (["warning", "error"].includes(line.type()) && !IRRELEVANT.test(line.text())) this.notes?.add(line.text());
    });
    await this.page.goto(origin);
  }

  // What render.mjs returns, or `failure`; and `notes`, which are three.js's warnings.
  async of(file) {
    const hash = createHash("sha256");
    for (const part of [...RENDERER, file, fs.readFileSync(file)]) hash.update(part);
    const key = hash.digest("hex").slice(0, 24);
    const kept = path.join(this.cache, `${key}.json`);
    if (fs.existsSync(kept)) return JSON.parse(fs.readFileSync(kept, "utf8"));
    if (!this.page) await this.#open();
    Object.assign(this, { folder: path.dirname(file), notes: new Set() });
    const made = await this.page.evaluate(
      async (url) => {
        const { reference } = await import("/bench/render.mjs");
        return reference(url).catch((error) => ({ failure: String(error.message ?? error) }));
      },
      `/${key}/${encodeURIComponent(path.basename(file))}`,
    );
    made.notes = [...this.notes];
    fs.writeFileSync(kept, JSON.stringify(made));
    return made;
  }

  async close() {
    await this.browser?.close();
    this.server?.close();
  }
}
