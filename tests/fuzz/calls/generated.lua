-- Nothing is spent, so each call only checks its options and waits.
return function(fuzz, gmm)
  local picture, count = gmm.image.new(300, 300, "#c04020"), 0
  local function ask(kind, options)
    fuzz.call("gen." .. kind, function(given)
      count = count + 1
      gmm.gen[kind]("art" .. count, given)
      return library("ops.gen.ledger").pending(false) and nil
    end, options)
  end
  fuzz.call("gen.configure", gmm.gen.configure, { style = "Flat.", color = "#ff00ff", review = "manual", at_once = 2 })
  ask("image", { prompt = "A valley", references = { picture }, size = "1024x1024", provider = "openai" })
  ask("video", { prompt = "It spins", first = picture, seconds = 6, resolution = "768P" })
  ask("pictures", { prompt = "An icon", prompts = { bow = "A bow" } })
  ask("sequence", { prompt = "It spins", first = picture })
  ask("directions", { source = picture, mirror = true, sheet = { cell = 32 } })
  ask("rig", { source = picture, segment = { grid = { 2, 1 }, names = { "head", "torso" } }, rig = { fps = 24 } })
end
