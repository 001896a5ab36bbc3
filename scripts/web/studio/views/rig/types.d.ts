import type { Picture } from "../../types.js";
import type * as rig from "../../../rig/types.js";

export type Frame = rig.Frame;
export type Mode = "Layout" | "Bones" | "Animate" | "Variants";
export type Kind = "rotate" | "translate" | "scale";
export type Point = { x: number; y: number };

export interface Placement {
  cx: number;
  cy: number;
  scale: number;
  rotation: number;
  mirrored: boolean;
  z?: number;
  visible?: number;
  confidence?: number;
  sure?: boolean;
  guessed?: boolean;
}

export interface Part {
  name: string;
  label: string;
  width: number;
  height: number;
  placement?: Placement;
  unplaced?: string;
  hint?: number[];
  by_hand: boolean;
  hidden: boolean;
}

export interface Bone {
  name: string;
  label: string;
  kind: "root" | "part" | "target";
  parent?: string;
  role?: string;
  side?: string;
  joint?: number[];
  tip?: number[];
  offset?: { x?: number; y?: number; rotation?: number };
  length: number;
  matrix: rig.Matrix;
  /** From the part's image to the bone. */
  image?: rig.Matrix;
}

/** As the edits file takes it. */
export interface WrittenKey {
  time: number;
  angle?: number;
  x?: number;
  y?: number;
  curve?: string | number[];
}

export interface Key {
  frame: number;
  values: number[];
  curve?: string | number[];
}

export interface Animation {
  name: string;
  preset?: string;
  duration: number;
  loop: boolean;
  speed?: number;
  bones: Record<string, Record<string, WrittenKey[]>>;
}

export interface Variant {
  from?: string;
  note?: string;
  parts: Record<string, { file?: string; recolor?: Record<string, number> }>;
}

/** `rig:state()`. */
export interface State extends rig.State {
  width: number;
  height: number;
  facing?: string;
  confidence: number;
  parts: Part[];
  bones: Bone[];
  ik: { name: string; bone: string; target: string; mix: number; bend: string }[];
  findings: { level: string; check: string; message: string; parts: string[] }[];
  animations: Animation[];
  variants: Record<string, Variant>;
  textures: Record<string, string>;
}

/** What `look` in jobs/studio/rig.lua gives. */
export interface Look {
  state: State;
  origin: string;
  roles: string[];
  /** Those that suit this body. */
  presets: string[];
  shaders: Record<string, string>;
  scripted: Record<string, Record<string, boolean | string>>;
  /** The script's choices with the edits over them. */
  written: { animations: Record<string, any>; meshes: Record<string, any> };
  reference?: Picture;
  parts: Record<string, Picture>;
  textures: Record<string, Picture>;
  setup?: rig.Playback;
  clip?: rig.Playback & { name: string; samples: Record<string, Record<string, number[][]>> };
}

/** A path under `rigs.NAME`, and what goes there; `undefined` removes the edit. */
export type Write = [path: string[], to: unknown];

/** What a drag shows before it is an edit. */
export interface Draft {
  placement?: Placement;
  hint?: number[];
  /** The chosen bone's joint and tip. */
  ends?: Point[];
  held?: { bone: string; kind: Kind; values: number[] };
}
