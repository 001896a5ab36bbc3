--- A small peach sun in a lilac sky, long dusks, and a blue moon.
---@type gmm.Climate
return {
  -- stylua: ignore
  day = {
    { time = 0.05, sun = "#7898ff", sun_strength = 0.17, sky = "#5058c0", sky_strength = 0.26,
      ground = "#201c40", exposure = 1.7 },
    { time = 0.26, sun = "#ff9090", sun_strength = 0.8, sky = "#8c80d0", sky_strength = 0.45,
      ground = "#483858", exposure = 1.3, night = 0.8 },
    { time = 0.4, sun = "#ffecd8", sun_strength = 1.05, sky = "#a0a4f0", sky_strength = 0.5,
      ground = "#785060", exposure = 1 },
    { time = 0.6, sun = "#ffe4c4", sun_strength = 1.05, sky = "#a0a0ec", sky_strength = 0.5,
      ground = "#785060", exposure = 1, night = 0 },
    { time = 0.69, sun = "#ffbc88", sun_strength = 1.1, sky = "#7480e8", sky_strength = 0.42,
      ground = "#483868", exposure = 1.2, night = 1 },
    { time = 0.75, sun = "#ff6860", sun_strength = 0.7, sky = "#7064d0", sky_strength = 0.36,
      ground = "#382850", exposure = 1.4, night = 1 },
    { time = 0.82, sun = "#7898ff", sun_strength = 0.17, sky = "#5058c0", sky_strength = 0.26,
      ground = "#201c40", exposure = 1.7 },
  },
  weather = {
    clear = { clouds = 0.25, fog = 0.06, saturation = 1.12 },
    dust = { like = "fog", tint = "#ffc090" },
  },
  orbit = { sun_peak = 52, rise = -20, sweep = 150 },
  meadow = 0.5,
  bloom = 0.5,
  vignette = 0.4,
}
