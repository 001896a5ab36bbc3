// Drives Debian's Firefox over Marionette, on a screen of its own, since it has no WebGL without one.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { scratch } from "./page.mjs";

const PATIENCE_MS = 120000;

// Its own requests are switched off. Any that are left go to a proxy on loopback, which drops them.
const preferences = (proxy) => ({
  "marionette.port": 0,
  "webgl.force-enabled": true,
  "app.normandy.enabled": false,
  "browser.region.update.enabled": false,
  "browser.safebrowsing.update.enabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 1,
  "network.proxy.allow_bypass": false,
  "network.proxy.failover_direct": false,
  "network.proxy.http": "127.0.0.1",
  "network.proxy.http_port": proxy,
  "network.proxy.ssl": "127.0.0.1",
  "network.proxy.ssl_port": proxy,
});

async function eventually(attempt, complaint) {
  for (const since = Date.now(); ; await sleep(100)) {
    const result = await attempt();
    if (result) return result;
    if (Date.now() - since > PATIENCE_MS) assert.fail(await complaint());
  }
}

// A packet is its length, a colon, and JSON. The first is a greeting, and each other answers a command.
async function connect(port) {
  const chunks = net.connect(port, "127.0.0.1");
  const reader = chunks[Symbol.asyncIterator]();
  let [rest, id] = [Buffer.alloc(0), 0];
  async function packet() {
    for (;;) {
      const start = rest.indexOf(":") + 1;
      const end = start + parseInt(rest.subarray(0, start));
      if (rest.length >= end) {
        const text = rest.subarray(start, end);
        rest = rest.subarray(end);
        return JSON.parse(text);
      }
      const { value, done } = await reader.next();
      assert.ok(!done, "Firefox has stopped");
      rest = Buffer.concat([rest, value]);
    }
  }
  await packet();
  return async (command, parameters = {}) => {
    const text = JSON.stringify([0, ++id, command, parameters]);
    chunks.write(`${Buffer.byteLength(text)}:${text}`);
    const [, , error, result] = await packet();
    if (error) throw new Error(`${command}: ${error.message}`);
    return result?.value;
  };
}

// Runs in Firefox itself: what pages have thrown, and what WebGL has complained of, since it was last asked.
function takeErrors() {
  /* global Services, Ci */
  const messages = Services.console.getMessageArray();
  Services.console.reset();
  return messages
    .filter((it) => it instanceof Ci.nsIScriptError && /^(http:\/\/127|file:|data:|blob:)/.test(it.sourceName))
    .filter((it) => !(it.flags & (it.warningFlag | it.infoFlag)) || it.errorMessage.startsWith("WebGL"))
    .map((it) => it.errorMessage);
}

export async function launchFirefox() {
  const [home, proxy] = [scratch(), net.createServer((socket) => socket.destroy()).listen(0, "127.0.0.1")];
  await once(proxy.unref(), "listening");
  const lines = Object.entries(preferences(proxy.address().port)).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
  );
  fs.writeFileSync(path.join(home, "user.js"), lines.join(""));
  const screen = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x800x24"]);
  const display = parseInt((await once(screen.stdout, "data"))[0]);
  const child = spawn(
    "firefox-esr",
    ["--marionette", "--remote-allow-system-access", "--no-remote", "--profile", home],
    {
      env: { PATH: process.env.PATH, HOME: home, DISPLAY: `:${display}`, MOZ_DISABLE_NONLOCAL_CONNECTIONS: "1" },
      stdio: "ignore",
    },
  );
  process.on("exit", () => [child, screen].forEach((it) => it.kill()));
  const note = path.join(home, "MarionetteActivePort");
  const port = await eventually(
    () => fs.existsSync(note) && parseInt(fs.readFileSync(note)),
    () => "Firefox did not start",
  );
  const send = await connect(port);
  await send("WebDriver:NewSession", { timeouts: { script: PATIENCE_MS } });
  const evaluate = (code, ...args) =>
    send("WebDriver:ExecuteScript", { script: `return (${code})(...arguments)`, args });
  const act = (type, actions) => send("WebDriver:PerformActions", { actions: [{ type, id: type, actions }] });
  const self = {
    evaluate,
    goto: (url) => send("WebDriver:Navigate", { url }),
    resize: (width, height) => send("WebDriver:SetWindowRect", { x: 0, y: 0, width, height }),
    screenshot: async () => Buffer.from(await send("WebDriver:TakeScreenshot", { full: false }), "base64"),
    // Waits until the function, which runs in the page, gives something true.
    until: (code, ...args) =>
      eventually(
        () => evaluate(code, ...args),
        async () => `never ${code} ${args}\n${await self.errors()}\n${await evaluate(() => document.body.innerText)}`,
      ),
    find: (selector) => self.until((selector) => document.querySelector(selector), selector),
    // Presses the middle of an element, and moves by so much before letting go.
    async drag(selector, x, y) {
      await act("pointer", [
        { type: "pointerMove", origin: await self.find(selector), x: 0, y: 0 },
        { type: "pointerDown", button: 0 },
        { type: "pointerMove", origin: "pointer", x, y },
        { type: "pointerUp", button: 0 },
      ]);
    },
    click: (selector) => self.drag(selector, 0, 0),
    type: (text) =>
      act(
        "key",
        [...text].flatMap((value) => ["keyDown", "keyUp"].map((type) => ({ type, value }))),
      ),
    hold: (value, down) => act("key", [{ type: down ? "keyDown" : "keyUp", value }]),
    async errors() {
      await send("Marionette:SetContext", { value: "chrome" });
      const errors = await evaluate(takeErrors);
      await send("Marionette:SetContext", { value: "content" });
      return errors;
    },
    async close() {
      await Promise.all([once(child, "close"), send("Marionette:Quit")]);
      screen.kill();
    },
  };
  await self.resize(1100, 780);
  return self;
}
