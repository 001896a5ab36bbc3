--- Compshare's gateway to MiniMax. Reports of its limits conflict, so the server judges.

local minimax = require("ops.gen.minimax")

---@type gmm.Provider
return {
  makes = "video",
  model = "MiniMax-H3",
  base_url = "https://cp.compshare.cn/minimax",
  version_in_path = true,
  probe = "/v2/query/point_usage_summary",
  request = minimax.request_v2,
  answer = minimax.answer,
}
