--- The stock prompts. `{screen}` and the like are filled in. Rewording one makes no take stale.

local check = require("engine.check")

---@class gmm.gen.prompts
local prompts = {}

local TURNED = "Redraw the character in the reference, turned about its vertical axis only, head level. "

---@type table<string, string>
prompts.STOCK = {
  -- What ends every prompt of its kind.
  image = "The whole background is one flat {screen}, edge to edge, with no floor, cast shadow, gradient, "
    .. "checkerboard, border or lettering.",
  video = "One unbroken shot from a locked camera: no cut, zoom, pan or shake. The background stays one flat {screen} "
    .. "in unchanging light, with no floor or cast shadow.",

  picture = "One subject, whole and centred, with a clear margin on every side.",
  sequence = "The subject stays whole and in the middle of the frame, at one size.",
  character = "One character, whole from head to feet, upright and centred, about four fifths of the picture's height, "
    .. "seen from chest height, in flat cel shading, with no props.",
  likeness = "Face, build, hair, clothes, colours and drawing style stay exactly those of the reference.",
  design = "The character faces the viewer, with arms hanging a little clear of the body and feet apart.",

  S = TURNED .. "It faces the viewer squarely. The whole face shows.",
  SE = TURNED .. "It faces halfway between the viewer and the picture's right edge. Both eyes show.",
  E = TURNED .. "It faces the picture's right edge. It is in pure profile, and one eye shows.",
  NE = TURNED .. "It faces away, halfway to the picture's right edge. The back and one side show, and no face.",
  N = TURNED .. "It faces directly away from the viewer. Only the back shows: no eyes, nose or mouth.",
  NW = TURNED .. "It faces away, halfway to the picture's left edge. The back and one side show, and no face.",
  W = TURNED .. "It faces the picture's left edge. It is in pure profile, and one eye shows.",
  SW = TURNED .. "It faces halfway between the viewer and the picture's left edge. Both eyes show.",

  turn = "The character starts as in the first frame, arms down, and makes exactly one full turn on the spot "
    .. "at an even speed, as on a turntable, to end as it began. Nothing else moves. Any scenery behind it gives way "
    .. "to the screen.",
  walk = "The character walks on the spot at an even pace for at least four steps, with its arms swinging.",
  action = "It keeps the heading and the place that it has in the first frame throughout, and gains no texture or "
    .. "highlight.",

  parts = "Cut the character in the reference into the pieces of a paper puppet, without redesigning anything. Each "
    .. "piece appears once and is complete, with rounded ends where it was hidden. Left and right are mirror pairs.",
  grid = "Lay them out on a square canvas in an even grid of {columns} columns and {rows} rows with no grid lines, one "
    .. "piece in the middle of each cell, all at one scale and none touching. {cells}",
  repaint = "The reference is one piece of a paper puppet on flat grey. Repaint it in the same style, with "
    .. "exactly the same outline, size and position, and leave the grey as it is.",
}

--- Names for screens, by which of red, green and blue are strong.
local SCREENS = { [0] = "black", "blue", "green", "cyan", "red", "magenta", "yellow", "white" }

--- As "green (#00FF00)".
---@param color gmm.Color
---@return string
function prompts.screen(color)
  local r, g, b = check.color(color, "color")
  return ("%s (#%02X%02X%02X)"):format(SCREENS[r // 128 * 4 + g // 128 * 2 + b // 128], r, g, b)
end

return prompts
