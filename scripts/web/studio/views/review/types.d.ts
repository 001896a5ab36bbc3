import type { Picture } from "../../types.js";

export interface Take {
  number: number;
  state: string;
  /** Whether it answers what is asked now. */
  fresh: boolean;
  file?: string;
  prompt?: string;
  model?: string;
  error?: string;
}

/** As gmm.Artefact in ops/gen/ledger.lua. */
export interface Piece {
  id: string;
  kind: "image" | "video" | "pick";
  state: "blocked" | "unpaid" | "stale" | "running" | "failed" | "unapproved" | "ready" | "approved" | "replaced";
  origin: string;
  /** Changes when its picture or clip does; a pick has its clip's. */
  content?: string;
  file?: string;
  take?: number;
  takes: Take[];
  prompt?: string;
  wording?: string;
  on_screen?: boolean;
  /** Whether it is made from a picture, which is its take 0. */
  has_source: boolean;
  provider?: string;
  model?: string;
  shutdown?: string;
  seconds?: number;
  pick?: { frame: number; count: number; clip: string; key: string; automatic: boolean };
  error?: string;
  waits_for?: string[];
  asked?: string;
  /** Stands for all that its next paid call would send. */
  quote?: string;
  options?: string[];
  approval?: string;
}

export interface Listing {
  mode: string;
  artefacts: Piece[];
  /** Each row's piece, by the row's name. */
  sheets: { name: string; rows: Record<string, string> }[];
}

/** A picture or clip to fetch. */
export interface Source {
  key: string;
  id: string;
  take?: number;
  keyed?: boolean;
}

/** Its frames may be smaller than it is. A picture is a film of one frame. */
export interface Film {
  width: number;
  height: number;
  fps: number;
  frames: Picture[];
}
