--- The tables behind the light, as plain data. The C renderer and the page both take them from here.

---@class gmm.light.constants
local constants = {
  voxels = 16, -- a tile, along each axis of a room's volume
  max_voxels = 1 << 25,
  max_lights = 64,

  --- Keys through the day: time, sun, its gain, sky, its gain, ground, exposure. Colours are squared before use.
  ---@type number[][]
  day = {
    { 0, 0x6f8fe0, 0.16, 0x4f68b0, 0.30, 0x1c2238, 1.95 },
    { 0.19, 0x7f7fc8, 0.14, 0x5f6ca8, 0.36, 0x242a3c, 1.78 },
    { 0.25, 0xff8f4c, 0.72, 0x948fb8, 0.48, 0x4c4050, 1.40 },
    { 0.32, 0xffcf94, 0.92, 0x9db2d8, 0.54, 0x5c5646, 1.18 },
    { 0.42, 0xfff2d8, 1, 0xa9c1e4, 0.58, 0x68604a, 1.02 },
    { 0.5, 0xfff8ea, 1, 0xb4cae8, 0.60, 0x6c6650, 1 },
    { 0.6, 0xffefc6, 1, 0xaec3e4, 0.58, 0x6a624c, 1.02 },
    { 0.69, 0xffbf70, 1, 0xa4b0d6, 0.54, 0x665644, 1.14 },
    { 0.75, 0xff7c3c, 0.76, 0x9c8cb8, 0.48, 0x544446, 1.34 },
    { 0.8, 0x9c80c0, 0.20, 0x6c68a4, 0.38, 0x2c2c3e, 1.6 },
    { 0.88, 0x6f8fe0, 0.16, 0x5066a8, 0.32, 0x1c2238, 1.88 },
  },

  --- Angles in radians. The azimuth runs from +x toward +y between rising and setting.
  orbit = { sun_peak = 1.02, moon_peak = 0.78, rise = -0.13 * math.pi, sweep = 0.76 * math.pi, lowest = 0.06 },

  --- sun, ambient, saturation and shafts are factors. clouds is how much of the sun their shadows take.
  ---@type table<string, table<string, number>>
  weather = {
    clear = { sun = 1, ambient = 1, saturation = 1.05, shafts = 1, fog = 0.06, mist = 0, clouds = 0.4, rain = 0 },
    rain = { sun = 0.15, ambient = 0.9, saturation = 0.78, shafts = 1, fog = 0.2, mist = 0, clouds = 0.6, rain = 0.4 },
    fog = { sun = 0.55, ambient = 1.1, saturation = 0.85, shafts = 2.5, fog = 0.4, mist = 0.3, clouds = 0, rain = 0 },
  },

  --- What differs between the open air and a room. floor is light that is always there.
  outdoors = {
    open_air = 1,
    sun = 1.5,
    ambient = 1.15,
    floor = { 0, 0, 0 },
    exposure = 1,
    shafts = 0,
    pane = 0,
    sun_texels = 16,
  },
  indoors = {
    open_air = 0,
    sun = 3,
    ambient = 0.3,
    floor = { 0.03, 0.022, 0.018 },
    exposure = 1.4,
    shafts = 0.03,
    pane = 3,
    sun_texels = 20,
  },

  --- by_day is the part of the intensity that stays on in daylight.
  ---@type table<string, { radius: number, intensity: number, flicker: number, color: number[], by_day: number }>
  lights = {
    candle = { radius = 3.8, intensity = 0.7, flicker = 0.11, color = { 1, 0.58, 0.24 }, by_day = 0.15 },
    lamp = { radius = 6, intensity = 1.1, flicker = 0.03, color = { 1, 0.64, 0.3 }, by_day = 0 },
    lantern = { radius = 5, intensity = 1.1, flicker = 0.06, color = { 1, 0.6, 0.26 }, by_day = 0 },
    lamp_post = { radius = 8, intensity = 2.2, flicker = 0.02, color = { 1, 0.64, 0.3 }, by_day = 0 },
    hearth = { radius = 7, intensity = 1.9, flicker = 0.2, color = { 1, 0.42, 0.13 }, by_day = 0.6 },
    fire = { radius = 6, intensity = 2.2, flicker = 0.2, color = { 1, 0.42, 0.13 }, by_day = 0.3 },
  },

  --- A window's fill. bounce is the part of the sun that it spreads when the sun is before it.
  window = { inset = 0.55, radius = 7.4, intensity = 1.3, bounce = 0.15 },

  lamplit_pane = { 1, 0.6, 0.22 },
  emissive = 2.8,
  meadow = 0.7,
  dawn_mist = 0.12,
  backdrop = { 0.004, 0.0036, 0.006 },
  bloom = 0.3,
  vignette = 0.3,
}

return constants
