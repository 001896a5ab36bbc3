// What each provider accepts and answers. Written from the providers' protocols, not from gmm's requests.
import { createHash } from "node:crypto";

export class Refusal extends Error {
  constructor(status, message, reply = { error: { code: "InvalidParameter", message } }) {
    super(message);
    Object.assign(this, { status, reply });
  }
}

const keyOf = (provider) => `Bearer sk-test-${provider}-0123456789`;
const tasks = new Map();
const downloads = new Map();

// Returns need(condition, message), which refuses in the provider's own manner.
function admit({ headers }, provider, refuse) {
  if (headers.authorization !== keyOf(provider)) throw refuse(true, `bad key: ${headers.authorization}`);
  return (condition, message) => {
    if (!condition) throw refuse(false, message);
  };
}

const ark = (key, message) =>
  new Refusal(key ? 401 : 400, message, { error: { code: key ? "AuthenticationError" : "InvalidParameter", message } });
const openai = (key, message) =>
  new Refusal(key ? 401 : 400, message, { error: { message, type: "invalid_request_error", param: null, code: null } });
const v1 = (key, message) =>
  new Refusal(200, message, { base_resp: { status_code: key ? 1004 : 2013, status_msg: message } });
const v2 = (key, message) =>
  new Refusal(key ? 401 : 400, message, {
    type: "error",
    error: { type: key ? "authorized_error" : "bad_request_error", message: `${message} (${key ? 1004 : 2013})` },
  });

function fields({ headers, body }, need, known) {
  need(headers["content-type"] === "application/json", "not JSON");
  const given = JSON.parse(body);
  for (const name of Object.keys(given)) need(known.includes(name), `unknown field ${name}`);
  return given;
}

function checkPicture(source, need, shortest, entry) {
  if (typeof source === "string") need(source.startsWith("data:image/png;base64,"), "not a PNG data URI");
  const bytes = typeof source === "string" ? Buffer.from(source.slice(22), "base64") : source;
  need(bytes.toString("latin1", 1, 4) === "PNG" && bytes.includes("IEND"), "not a PNG");
  const [width, height] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
  need(Math.min(width, height) >= shortest && Math.max(width, height) <= 5760, `bad size ${width}x${height}`);
  need(width / height >= 0.4 && width / height <= 2.5, "bad aspect");
  (entry.images ??= []).push(createHash("md5").update(bytes).digest("hex"));
}

// The server tells what is wanted from the prompt's words, or from a tag such as [coin.png].
const FACINGS = {
  S: "faces the viewer squarely",
  SE: "between the viewer and the picture's right",
  SW: "between the viewer and the picture's left",
  E: "faces the picture's right",
  W: "faces the picture's left",
  NE: "away, halfway to the picture's right",
  NW: "away, halfway to the picture's left",
  N: "directly away",
};

function result({ media, entry }, prompt, fallback) {
  entry.prompt = prompt;
  const facing = Object.keys(FACINGS).find((name) => prompt.includes(FACINGS[name]));
  const stock = prompt.includes("one full turn") ? "turn.mp4" : prompt.includes("even grid") ? "parts.png" : fallback;
  return media(prompt.match(/\[([\w.]+)\]/)?.[1] ?? (facing ? `${facing}.png` : stock));
}

function publish({ url }, bytes) {
  const name = `/download/${downloads.size}`;
  downloads.set(name, bytes);
  return `${url.origin}${name}?expires=1&signature=abc`;
}

const picture = (context, bytes, inline) =>
  inline && !context.fault.by_url ? { b64_json: bytes.toString("base64") } : { url: publish(context, bytes) };

function seedream(context) {
  const need = admit(context, "seedream", ark);
  const given = fields(context, need, [
    "model",
    "prompt",
    "image",
    "size",
    "response_format",
    "watermark",
    "output_format",
  ]);
  const images = [given.image ?? []].flat();
  need(/^(doubao-seedream-|ep-)/.test(given.model) && given.prompt, "model and prompt are required");
  need(given.watermark === false, "this would be watermarked");
  need(!given.output_format || given.model.includes("seedream-5"), "output_format is for 5.0");
  need((/flash|pro/.test(given.model) ? /^(1K|1\.5K|2K)$/ : /^[24]K$/).test(given.size), "bad size");
  need(images.length <= 10, "too many references");
  for (const image of images) checkPicture(image, need, 15, context.entry);
  context.entry.model = given.model;
  const data = [picture(context, result(context, given.prompt, "S.png"), given.response_format === "b64_json")];
  return { model: given.model, created: 1, data, usage: { generated_images: 1 } };
}

const OPENAI_FIELDS = ["model", "prompt", "n", "size", "quality", "output_format", "background"];
const OPENAI_MODELS = [
  { id: "gpt-image-2", shutdown_date: "2027-02-10" },
  { id: "gpt-image-2.6-flare", shutdown_date: null },
  { id: "gpt-image-2.6-sunburst", shutdown_date: null },
];

function openaiImage(context, need, given) {
  need(OPENAI_MODELS.some(({ id }) => id === given.model) && given.prompt, "a living model and a prompt are required");
  need(/^(1024x1024|1536x1024|1024x1536|auto)$/.test(given.size ?? "auto"), "bad size");
  return { created: 1, data: [picture(context, result(context, given.prompt, "S.png"), true)] };
}

function openaiGeneration(context) {
  const need = admit(context, "openai", openai);
  return openaiImage(context, need, fields(context, need, OPENAI_FIELDS));
}

function openaiEdit(context) {
  const need = admit(context, "openai", openai);
  const boundary = context.headers["content-type"].match(/^multipart\/form-data; boundary=(.+)$/)?.[1];
  const parts = `\r\n${context.body.toString("latin1")}`.split(`\r\n--${boundary}`);
  need(parts.shift() === "" && parts.pop() === "--\r\n", "not multipart");
  const given = {};
  for (const part of parts) {
    const [, name, rest, value] = part.match(/^\r\nContent-Disposition: form-data; name="(.+?)"(.*?)\r\n\r\n(.*)$/s);
    if (/^image(\[\])?$/.test(name)) {
      need(/filename=".+\.png"\r\nContent-Type: image\/png$/.test(rest), "an image needs a file name and a type");
      need(name === "image[]" || !context.entry.images, "image is given twice");
      checkPicture(Buffer.from(value, "latin1"), need, 1, context.entry);
    } else {
      need(OPENAI_FIELDS.includes(name), `unknown field ${name}`);
      given[name] = Buffer.from(value, "latin1").toString();
    }
  }
  need(context.entry.images, "an edit needs an image");
  return openaiImage(context, need, given);
}

// Ids are above 2^53, as the real ones are.
function startTask(context, prompt) {
  const id = String(9007199254740993n + 2n * BigInt(tasks.size));
  tasks.set(id, { bytes: result(context, prompt, "walk.mp4"), polls: 0 });
  return id;
}

const gateway = ({ url }) => (url.pathname.startsWith("/compshare") ? "compshare" : "minimax");

function submitV2(context) {
  const need = admit(context, gateway(context), v2);
  const given = fields(context, need, ["model", "resolution", "duration", "ratio", "content", "generate_audio"]);
  const withRole = (...roles) => given.content.filter((item) => roles.includes(item.role));
  const [frames, references] = [withRole("first_frame", "last_frame"), withRole("reference_image")];
  const [videos, texts] = [withRole("reference_video"), given.content.filter((item) => item.type === "text")];
  need(given.model === "MiniMax-H3" && ["768P", "2K"].includes(given.resolution), "bad model or resolution");
  need(Number.isInteger(given.duration) && given.duration >= 4 && given.duration <= 15, "bad duration");
  need(texts.length === 1 && texts[0].text && texts[0].text.length <= 7000, "bad text");
  need(given.content.length === 1 + frames.length + references.length + videos.length, "unknown role");
  need(!frames.length || !(references.length + videos.length), "frames and references do not mix");
  need(given.content.length > 1 || /^\d+:\d+$/.test(given.ratio), "text alone needs a ratio");
  for (const item of [...frames, ...references]) checkPicture(item.image_url.url, need, 256, context.entry);
  for (const item of videos) need(item.video_url.url.startsWith("data:video/mp4;base64,"), "bad video");
  context.entry.roles = given.content.flatMap((item) => item.role ?? []);
  return { task_id: startTask(context, texts[0].text) };
}

function pollV2(context) {
  const need = admit(context, gateway(context), v2);
  const id = context.url.pathname.split("/").pop();
  const task = tasks.get(id);
  need(task, "no such task");
  if (!task.polls++) return { task: { id, status: "running" } };
  const done = { id, status: "succeeded", content: { url: publish(context, task.bytes) } };
  return gateway(context) === "compshare" ? done : { task: done };
}

const FINE = { status_code: 0, status_msg: "success" };

function submitV1(context) {
  const need = admit(context, "minimax", v1);
  const known = ["model", "prompt", "first_frame_image", "prompt_optimizer"];
  const given = fields(context, need, [...known, "duration", "resolution", "last_frame_image"]);
  const hailuo = given.model.startsWith("MiniMax-Hailuo");
  need(hailuo || (/^I2V-01/.test(given.model) && !given.duration && !given.resolution), "bad model or options");
  need(!hailuo || (["768P", "1080P"].includes(given.resolution) && [6, 10].includes(given.duration)), "bad length");
  need(!given.last_frame_image || given.model === "MiniMax-Hailuo-02", "no last frame");
  need(given.prompt.length <= 2000, "the prompt is too long");
  checkPicture(given.first_frame_image, need, 301, context.entry);
  return { task_id: startTask(context, given.prompt), base_resp: FINE };
}

function pollV1(context) {
  const id = context.url.searchParams.get("task_id");
  admit(context, "minimax", v1)(tasks.has(id), "no such task");
  const done = tasks.get(id).polls++ > 0;
  return { task_id: id, status: done ? "Success" : "Queueing", file_id: done ? id : "", base_resp: FINE };
}

function retrieveV1(context) {
  const id = context.url.searchParams.get("file_id");
  admit(context, "minimax", v1)(tasks.has(id), "no such file");
  const url = publish(context, tasks.get(id).bytes).replace("&", "\\u0026");
  return `{"file":{"file_id":${id},"download_url":"${url}"},"base_resp":${JSON.stringify(FINE)}}`;
}

function download({ url, headers }) {
  if (headers.authorization || !downloads.has(url.pathname)) throw new Refusal(403, "a key, or no such file");
  return downloads.get(url.pathname);
}

export const ROUTES = [
  ["POST", /^\/seedream\/api\/v3\/images\/generations$/, seedream],
  ["POST", /^\/openai\/v1\/images\/generations$/, openaiGeneration],
  ["POST", /^\/openai\/v1\/images\/edits$/, openaiEdit],
  ["GET", /^\/openai\/v1\/models$/, (context) => admit(context, "openai", openai) && { data: OPENAI_MODELS }],
  ["POST", /^\/(minimax|compshare)\/v2\/video_generation$/, submitV2],
  ["GET", /^\/(minimax|compshare)\/v2\/query\/video_generation\/\w+$/, pollV2],
  [
    "GET",
    /^\/compshare\/v2\/query\/point_usage_summary$/,
    (context) => admit(context, "compshare", v2) && { available_points: 9 },
  ],
  ["POST", /^\/minimax\/v1\/video_generation$/, submitV1],
  ["GET", /^\/minimax\/v1\/query\/video_generation$/, pollV1],
  ["GET", /^\/minimax\/v1\/files\/retrieve$/, retrieveV1],
  ["GET", /^\/download\//, download],
  // A user's own server, which answers with the bare picture.
  ["POST", /^\/local\/draw$/, (context) => result(context, JSON.parse(context.body).text, "S.png")],
];
