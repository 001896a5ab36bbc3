--- A small peach sun in a lilac sky, a long dusk in which the lamps are on, and a blue moon.

-- stylua: ignore
local DAY = {
  { time = 0.18, sun = "#7898ff", sun_strength = 0.17, sky = "#4858c8", sky_strength = 0.24, ground = "#1c1c40",
    exposure = 1.7 },
  { time = 0.28, sun = "#ffb0a0", sun_strength = 0.9, sky = "#7078e0", sky_strength = 0.36, ground = "#383058",
    exposure = 1.3, night = 0.8 },
  { time = 0.38, sun = "#fff0dc", sun_strength = 1.2, sky = "#8094f0", sky_strength = 0.42, ground = "#604868",
    exposure = 1 },
  { time = 0.63, sun = "#ffe8c8", sun_strength = 1.25, sky = "#7890f0", sky_strength = 0.4, ground = "#584060",
    exposure = 1.05, night = 0 },
  { time = 0.705, sun = "#ffc490", sun_strength = 0.95, sky = "#5474ec", sky_strength = 0.32, ground = "#2c2858",
    exposure = 1.45, night = 1 },
  { time = 0.75, sun = "#ff7868", sun_strength = 0.7, sky = "#6060d8", sky_strength = 0.3, ground = "#282050",
    exposure = 1.55, night = 1 },
  { time = 0.82, sun = "#7898ff", sun_strength = 0.17, sky = "#4858c8", sky_strength = 0.24, ground = "#1c1c40",
    exposure = 1.7 },
}

---@type gmm.Climate
return {
  day = DAY,
  weather = {
    clear = { clouds = 0.15, fog = 0.04, saturation = 1.1 },
    dust = { like = "fog", tint = "#ffc090" },
  },
  orbit = { sun_peak = 52, rise = -25, sweep = 155 },
  backdrop = "#281c44",
  meadow = 0.4,
  bloom = 0.5,
  vignette = 0.4,
}
