--- MiniMax video. The model decides between the two protocols.

local check = require("engine.check")
local minimax = require("ops.gen.minimax")

local FIVE_TO_15, FOUR_TO_15 = "5 6 7 8 9 10 11 12 13 14 15", "4 5 6 7 8 9 10 11 12 13 14 15"

--- The seconds that each known model takes, by resolution. Any other model is the server's to judge.
local LIMITS = {
  ["MiniMax-H3"] = { ["768P"] = FOUR_TO_15, ["2K"] = FOUR_TO_15 },
  ["MiniMax-H3-Max"] = { ["480P"] = FIVE_TO_15, ["768P"] = FIVE_TO_15 },
  ["MiniMax-H3-Highspeed"] = { ["480P"] = FOUR_TO_15, ["768P"] = FOUR_TO_15 },
  ["MiniMax-H3-Lite"] = { ["480P"] = FOUR_TO_15, ["768P"] = FOUR_TO_15 },
  ["MiniMax-Hailuo-2.3"] = { ["768P"] = "6 10", ["1080P"] = "6" },
  ["MiniMax-Hailuo-2.3-Fast"] = { ["768P"] = "6 10", ["1080P"] = "6" },
  ["MiniMax-Hailuo-02"] = { ["512P"] = "6 10", ["768P"] = "6 10", ["1080P"] = "6" },
}

---@param call gmm.ProviderCall
---@return boolean
local function is_v2(call)
  return call.model:find("^MiniMax%-H3") ~= nil
end

---@type gmm.Provider
return {
  makes = "video",
  model = "MiniMax-H3",
  base_url = "https://api.minimax.io",
  version_in_path = true,
  probe = "/v2/query/video_generation/" .. ("0"):rep(32),

  check = function(call)
    minimax.check_prompt(call, is_v2(call) and 7000 or 2000)
    local resolution = call.resolution or "768P"
    local seconds = LIMITS[call.model] and check.member(LIMITS[call.model], resolution, "resolution")
    if seconds and call.seconds and not seconds:find("%f[%d]" .. call.seconds .. "%f[%D]") then
      check.fail("%s at %s takes these seconds: %s", call.model, resolution, seconds)
    elseif not is_v2(call) and #call.references + #call.videos > 0 then
      check.fail("%s takes a first frame, but no references", call.model)
    elseif not is_v2(call) and call.last and (call.model ~= "MiniMax-Hailuo-02" or resolution == "512P") then
      check.fail("%s at %s takes no last frame", call.model, resolution)
    end
  end,

  request = function(call)
    return is_v2(call) and minimax.request_v2(call) or minimax.request_v1(call)
  end,

  answer = minimax.answer,
}
