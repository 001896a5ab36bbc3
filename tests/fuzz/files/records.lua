-- JSON itself, edits, takes and providers' replies.
local REPLIES = {
  openai = { '{"data":[{"b64_json":"iVBORw0KGgo="}]}', '{"error":{"message":"No","code":"moderation_blocked"}}' },
  seedream = { '{"data":[{"url":"http://127.0.0.1/a.png"}]}', '{"error":{"message":"No","code":"SensitiveContent"}}' },
  minimax = {
    '{"task_id":123456789012345678,"base_resp":{"status_code":0,"status_msg":"ok"}}',
    '{"status":"Success","file_id":"12","base_resp":{"status_code":1008,"status_msg":"poor"}}',
    '{"task":{"id":"a","status":"succeeded","content":{"url":"http://127.0.0.1/a.mp4"},"error":{"message":"x"}}}',
  },
  compshare = { '{"task":{"id":"a","status":"failed","error":{"code":"1026","message":"No"}}}' },
}
local TEXT = { "bytes", "url", "task", "poll", "get", "error", "cause" }

return function(fuzz, gmm)
  local edits, protocol, takes = library("engine.edits"), library("ops.gen.protocol"), library("ops.gen.takes")
  fuzz.file("plain.json", '{"a":[1,-2.5e3,true,null,"\\u00e9\\ud83d\\ude00\\n"],"b":{"":{}}}', function(name, text)
    local once = gmm.json.encode(gmm.json.decode(text, name))
    assert(once == gmm.json.encode(gmm.json.decode(once)), "attempt to read back what was written")
  end)

  for provider, replies in pairs(REPLIES) do
    for i, reply in ipairs(replies) do
      fuzz.file(provider .. i, reply, function(_, body)
        for _, status in ipairs({ 200, 400 }) do
          local answer = protocol.answer({ provider = provider, path = "/v2/query/x", status = status, body = body })
          for _, field in ipairs(TEXT) do
            assert(type(answer[field] or "") == "string", "attempt to pass on a reply's " .. field .. " unchecked")
          end
        end
      end)
    end
  end
  fuzz.file("take.mp4", "\0\0\0\16ftypisom\0\0\0\0\0\0\0\1moov\0\0\0\0\0\0\0\16\0\0\0\0mdat", function(_, bytes)
    return takes.sniff(bytes, "video") or takes.sniff(bytes, "image")
  end)

  local kit, count = require("fuzz.kit"), 0
  local parts, layout = require("support.puppet")({ boxes = { { "torso", 9, 9, 9, 20 }, { "head", 9, 2, 9, 9 } } })
  local function with_edits(file, sections, use)
    sections.version = 1
    fuzz.file(file, gmm.json.encode(sections), function(name, text)
      count = count + 1
      edits.use(edits.parse(text:gsub("NAME", "name" .. count), name), name)
      library("engine.params").configure({})
      return use("name" .. count)
    end)
  end
  with_edits("tweaks.edits.json", { tweaks = { NAME = { value = 2, was = 1 } } }, function(name)
    gmm.param(name, 1)
  end)
  local rig = { placements = { head = { cx = 9, cy = 9 } }, bones = { head = { joint = { 0.5, 1 } } } }
  with_edits("rigs.edits.json", { rigs = { NAME = rig } }, function(name)
    return gmm.rig({ name = name, parts = parts, layout = layout }):spine()
  end)
  with_edits("ids.edits.json", { tile_ids = { crate = "box" } }, function()
    library("ops.export.tile_ids").of("crate")
  end)
  with_edits("picks.edits.json", { review = { mode = "manual" }, generated = { NAME = { take = 1 } } }, function(name)
    gmm.gen.image(name, { prompt = "A valley" })
  end)
  fuzz.write("paint/crate.png", kit.things:get("crate"):layer("color"))
  with_edits(
    "paint.edits.json",
    { paint_overs = { ["paint/crate"] = { model = "0", size = { 16, 16 }, pivot = { 8, 8 } } } },
    function()
      return gmm.level.paint_over(kit.things:filter("crate"), "paint")
    end
  )
end
