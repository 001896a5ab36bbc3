--- The tables behind the light, as plain data. The C renderer and the page both take them from here.

--- Internal.
---@class gmm.light.constants
local constants = {
  voxels = 16, -- a tile, along each axis of a room's volume
  max_voxels = 1 << 25,
  max_lights = 4096,
  fixture = 0.3, -- the radius of an outdoor lamp's own post, which casts no shadow from it

  --- Keys through the day: time, sun, its gain, sky, its gain, ground, exposure. Colours are squared before use.
  --- A scene's own keys may end with how far it is night.
  ---@type number[][]
  day = {
    { 0, 0x8494e8, 0.13, 0x5c60b0, 0.27, 0x201f38, 1.95 },
    { 0.19, 0x8c88d0, 0.12, 0x6868b0, 0.34, 0x28283e, 1.78 },
    { 0.25, 0xff9c5c, 0.90, 0x9c94c8, 0.52, 0x544858, 1.45 },
    { 0.32, 0xffd8a0, 1, 0x9cb0e0, 0.54, 0x645c4c, 1.18 },
    { 0.42, 0xffefcc, 1, 0xa4bcec, 0.56, 0x706650, 0.98 },
    { 0.5, 0xfff3d8, 1, 0xacc4f0, 0.58, 0x746c54, 0.94 },
    { 0.6, 0xffeabc, 1, 0xa8bcec, 0.56, 0x726852, 0.98 },
    { 0.69, 0xffc880, 1.05, 0xa4acdc, 0.54, 0x6c5a48, 1.16 },
    { 0.75, 0xff8c48, 0.95, 0xa890c8, 0.52, 0x5c4a4c, 1.42 },
    { 0.8, 0x9c88d0, 0.16, 0x7868b0, 0.38, 0x302c40, 1.6 },
    { 0.88, 0x8494e8, 0.13, 0x5c60ac, 0.29, 0x201f38, 1.88 },
  },

  --- The fields of a moment that a single term of the light turns off, and those of them that each term keeps.
  -- stylua: ignore
  switches = {
    "sun", "sky", "ground", "pane", "pane_glow", "backdrop",
    "diffuse", "emissive", "specular", "shafts", "fog", "mist", "rain", "bloom", "vignette",
  },
  terms = {
    sun = { sun = true, diffuse = true },
    ambient = { sky = true, ground = true, diffuse = true },
    lamps = { diffuse = true },
    fill = { diffuse = true },
    shafts = { sun = true, shafts = true },
    emissive = { emissive = true, pane = true, pane_glow = true },
    specular = { sun = true, sky = true, ground = true, specular = true },
  },

  --- Angles in radians. The azimuth runs from +x toward +y between rising and setting.
  orbit = { sun_peak = 1.02, moon_peak = 0.78, rise = -0.13 * math.pi, sweep = 0.76 * math.pi, lowest = 0.06 },

  --- sun, ambient, saturation and shafts are factors. clouds is how much of the sun their shadows take.
  ---@type table<string, table<string, number>>
  weather = {
    clear = { sun = 1, ambient = 1, saturation = 1.08, shafts = 1, fog = 0.04, mist = 0, clouds = 0.4, rain = 0 },
    rain = { sun = 0.14, ambient = 1.1, saturation = 0.85, shafts = 1, fog = 0.14, mist = 0, clouds = 0.6, rain = 0.4 },
    fog = { sun = 0.55, ambient = 1.1, saturation = 0.85, shafts = 2.5, fog = 0.28, mist = 0.22, clouds = 0, rain = 0 },
  },

  --- What differs between the open air and a room. floor is light that is always there.
  outdoors = {
    open_air = 1,
    sun = 1.2,
    ambient = 1.15,
    floor = { 0, 0, 0 },
    exposure = 1,
    shafts = 0,
    pane = 0,
    sun_texels = 16,
  },
  indoors = {
    open_air = 0,
    sun = 3.2,
    ambient = 0.34,
    floor = { 0.036, 0.025, 0.017 },
    exposure = 1.4,
    shafts = 0.045,
    pane = 3,
    sun_texels = 20,
  },

  --- by_day is the part of the intensity that stays on in daylight.
  ---@type table<string, { radius: number, intensity: number, flicker: number, color: number[], by_day: number }>
  lights = {
    candle = { radius = 3.8, intensity = 0.7, flicker = 0.11, color = { 1, 0.58, 0.24 }, by_day = 0.15 },
    lamp = { radius = 6, intensity = 1.1, flicker = 0.03, color = { 1, 0.64, 0.3 }, by_day = 0 },
    lantern = { radius = 5, intensity = 1.1, flicker = 0.06, color = { 1, 0.6, 0.26 }, by_day = 0 },
    lamp_post = { radius = 8, intensity = 2.8, flicker = 0.02, color = { 1, 0.56, 0.22 }, by_day = 0 },
    hearth = { radius = 7, intensity = 1.9, flicker = 0.2, color = { 1, 0.42, 0.13 }, by_day = 0.6 },
    fire = { radius = 6, intensity = 2.2, flicker = 0.2, color = { 1, 0.42, 0.13 }, by_day = 0.3 },
  },

  --- A window's fill. bounce is the part of the sun that it spreads when the sun is before it.
  window = { inset = 0.55, radius = 7.4, intensity = 1.7, bounce = 0.15 },

  lamplit_pane = { 1.7, 0.75, 0.16 },
  emissive = 2.8,
  meadow = 0.7,
  dawn_mist = 0.07,
  backdrop = { 0.004, 0.0036, 0.006 },
  bloom = 0.3,
  vignette = 0.3,
}

return constants
