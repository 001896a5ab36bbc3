// What scripts/ops/fx/player.lua writes into the page.

export interface Input {
  /** A pass of the same program, from 1. */
  pass?: number;
  /** Places in the show's images; several are a film. */
  images?: number[];
  fps?: number;
  /** What the page supplies: the keyboard, or the picture that an effect works on. */
  live?: "keyboard" | "picture";
  shape: "flat" | "cube" | "volume";
  filter: "nearest" | "linear" | "mipmap";
  wrap: "clamp" | "repeat" | "mirror";
  vflip?: boolean;
  srgb?: boolean;
}

export interface Pass {
  kind: "image" | "buffer" | "cubemap" | "sound";
  source: string;
  inputs: Record<string, Input>;
  uniforms: Record<string, number[]>;
}

export interface Program {
  passes: Pass[];
  /** Line n of files[f] is numbered f * 100000 + n. */
  files: string[];
  /** The image pass's alpha is replaced by 1. */
  opaque?: boolean;
  feedback?: boolean;
  /** Given for an image, which does not follow the window. */
  size?: number[];
  sound?: Program;
}

export interface Show {
  presets: Record<string, Program>;
  opening: string;
  effects: { name: string; on: boolean; program: Program }[];
  images: string[];
  look: Record<string, unknown>;
  controls: boolean;
  shaders: Record<string, string>;
}

/** Shadertoy's uniforms and the like, by name. */
export type Values = Record<string, number[]>;
