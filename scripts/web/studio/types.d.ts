/** An image that a view's Lua returned. One that failed has only `error`, and one that waits only `waiting`. */
export interface Picture {
  width: number;
  height: number;
  hash: string;
  pivot?: [number, number];
  rgba: ImageData;
  error?: string;
  waiting?: boolean;
}

export interface Problem {
  message: string;
  file?: string;
  line?: number;
  lines?: { number: number; text: string }[];
}

export interface Build {
  status: "queued" | "running" | "done" | "waiting" | "failed";
  /** How many builds have finished. */
  count?: number;
  done?: number;
  total?: number;
  label?: string;
  files?: number;
  seconds?: number;
  warnings?: string[];
  failure?: Problem;
  /** The entries of the edits file without which it would not fail. */
  culprits?: { path: string[]; value: any }[];
  /** As in the result of `gmm build --json`. */
  waiting?: any;
}

export interface Wallet {
  /** On paid calls; none without --spend. */
  cap?: number;
  /** Calls that are under way, or that were or may have been paid for. */
  spent: number;
  /** The pieces that are being made or collected. */
  paying: string[];
  /** Why the last call for a piece was not made, or failed. */
  problems: Record<string, string>;
}

export interface State {
  pipeline: string;
  views: { name: string; title: string; order: number }[];
  defines: Record<string, string>;
  wallet: Wallet;
  /** Goes up whenever the pipeline has been run again. */
  run: number;
  serial: number;
  loading?: boolean;
  failure?: Problem;
  build: Build;
  edits?: object;
}

/** `undefined` stands for no entry. */
export interface Change {
  path: string[];
  from?: unknown;
  to?: unknown;
}

export type Setting = number | string | boolean;

/** As gmm.Control in engine/catalog.lua. */
export interface Control {
  name: string;
  label: string;
  default: Setting;
  min?: number;
  max?: number;
  whole?: boolean;
  choices?: string[];
  file?: boolean;
  color?: boolean;
  automatic?: Setting;
  /** Where its slider starts, if it has no limit. */
  least?: number | false;
  /** An earlier name, whose tweak it takes while it has none of its own. */
  former?: string;
  /** An earlier default, from which a tweak may have been made. */
  was?: Setting;
  /** It is the earlier name of others, which a new tweak must not reach. */
  alone?: boolean;
  /** The parameters that it inherits from, the nearest first. */
  follows?: { name: string; default: Setting }[];
}

/** What follows the view's name in a link. */
export type Place = Record<string, string>;

/** What the shell gives a view. */
export interface Studio {
  readonly state: State;
  edits: import("./edits.js").Edits;
  /**
   * Calls the view's Lua. Images in the reply are Pictures. Rejects with a Failure. With `untweaked: true` a call sees
   * the script's own values. A file's change restarts it; given `run`, it replies null once that run is over.
   * With `unfinished: true` it is answered even if the pipeline stopped at an error.
   */
  call(name: string, args?: object, file?: Blob): Promise<any>;
  /** Keeps a file in the project's uploads/, and gives its path. */
  upload(file: File): Promise<string>;
  /** The paths of the last build's outputs; each is served at `out/PATH`. */
  outputs(): Promise<string[]>;
  /** Makes the address a link to what is shown. */
  setPlace(place: Place): void;
  /** Shows an error of the view's until it is called with none. */
  report(error?: unknown): void;
  toast(message: string): void;
  /** Names the work in the status line until it is over. */
  busy<T>(label: string, work: Promise<T>): Promise<T>;
}

/** Keys are as `KeyboardEvent.key` has them, after "Ctrl+" if that is held; several share an entry with spaces. */
export type Keys = Record<string, [help: string, act: (event: KeyboardEvent) => void]>;

/** What a view's `mount(root, studio)` returns. It stays mounted while other views are shown. */
export interface View {
  /** It is shown, or the address has changed. */
  open(place: Place): void;
  /** The pipeline has been run again. `ours` if that was for this page's own edit. */
  update(ours: boolean): void;
  /** The call that makes what it shows. An edit that makes this fail is not saved. */
  trial?(): { name: string; args: object } | { view: undefined };
  /** A background build has finished. */
  built?(): void;
  /** `studio.state` has been renewed. */
  news?(): void;
  /** Another view is shown. */
  close?(): void;
  /** Read at each press, so a getter can offer other keys in another mode. */
  keys?: Keys;
}
