// Calls to the server. A body and a reply are each a 32-bit length, that much JSON, and then any bytes.

export class Failure extends Error {
  /**
   * @param {import("./types.js").Problem} problem
   * @param {number} [status]
   */
  constructor(problem, status) {
    super(problem.message);
    this.problem = problem;
    this.status = status;
  }
}

/** No studio answers, or another that does not know this page's token. */
export class Unreachable extends Error {
  message = "The studio has stopped";
}

/**
 * @param {string} name
 * @param {object} [args]
 * @param {{ file?: Blob, signal?: AbortSignal }} [more]
 * @returns {Promise<any>}
 */
export async function call(name, args = {}, { file, signal } = {}) {
  const text = new TextEncoder().encode(JSON.stringify(args));
  const head = new Uint8Array(4 + text.length);
  new DataView(head.buffer).setUint32(0, text.length, true);
  head.set(text, 4);
  const body = file ? new Blob([head, file]) : head;
  const unreachable = () => Promise.reject(new Unreachable());
  const response = await fetch(`api/${name}`, { method: "POST", body, signal }).catch(unreachable);
  if (response.status === 403) throw new Unreachable();
  if (response.headers.get("Content-Type") !== "application/octet-stream")
    throw new Failure({ message: await response.text() });
  const bytes = await response.arrayBuffer().catch(unreachable);
  const end = 4 + new DataView(bytes).getUint32(0, true);
  const json = new TextDecoder().decode(new Uint8Array(bytes, 4, end - 4));
  /** @type {(key: string, value: any) => unknown} */
  const withPixels = (_, value) => {
    if (typeof value?.rgba_at !== "number") return value;
    const pixels = new Uint8ClampedArray(bytes, end + value.rgba_at, value.width * value.height * 4);
    return { ...value, rgba: new ImageData(pixels, value.width, value.height) };
  };
  const reply = JSON.parse(json, end < bytes.byteLength ? withPixels : undefined);
  if (!response.ok) throw new Failure(reply, response.status);
  return reply;
}

/**
 * A function that starts the work, or has it run once more when the run under way ends. So a slider never queues up.
 * @param {() => Promise<void>} work
 */
export function latest(work) {
  let [running, again] = [false, false];
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        await work();
      }
    } finally {
      running = false;
    }
  };
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
