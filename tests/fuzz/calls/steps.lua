-- A project's own steps, and the parcels that carry them to workers and back.
return function(fuzz, gmm)
  fuzz.natives("parcel worker")
  local picture, option = gmm.image.new(3, 2, "#c04020"), gmm.option
  local options = {
    size = fuzz.call("option.integer", option.integer, 2, { min = 1, max = 8, help = "a side" }),
    tones = fuzz.call("option.list", option.list, { 1 }, { of = option.number(), count = { 1, 4 } }),
    mode = fuzz.call("option.choice", option.choice, "a", { choices = { "a", "b" } }),
  }
  local function run(...)
    local given = select(-1, ...)
    return require("gmm").image.new(given.size, 1), { list = { 1, 2.5, "three" }, mode = given.mode }
  end
  local made = fuzz.call("step", gmm.step, { options = options, run = run })
  fuzz.call("a step", made, picture, { size = 3, tones = { 1, 2 }, mode = "b" })
  local parcel = library("native.parcel")
  parcel.open(parcel.wrap({ picture, { a = 1.5, b = "text", [3] = true } }, false))
end
