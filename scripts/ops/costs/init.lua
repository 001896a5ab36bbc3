--- What a build's files cost to download and to hold on the GPU.

local check = require("engine.check")
local gpu_bytes = require("ops.pack.gpu_bytes")
local outputs = require("engine.outputs")
local path = require("engine.path")
local picture = require("native.picture")
local step = require("native.step")
local text = require("native.text")

--- Internal: of one file, or of several.
---@class gmm.Cost
---@field name string
---@field files integer
---@field bytes integer
---@field gpu integer

--- Internal.
---@class gmm.Budget
---@field of? string an atlas, a folder, a file or a glob; everything by default
---@field kind "bytes"|"gpu"
---@field limit integer
---@field origin? string
---@field used? integer
---@field largest? gmm.Cost[] what takes most of it

--- Internal: each list has the most bytes first.
---@class gmm.Costs
---@field total gmm.Cost
---@field atlases gmm.Cost[]
---@field folders gmm.Cost[] each with those inside it
---@field files gmm.Cost[]
---@field budgets gmm.Budget[]

---@class gmm.ops.costs
local costs = {}

local PICTURES = { png = true, webp = true, jpg = true, jpeg = true, bmp = true, tga = true }
local UPLOADED_AS_THEY_ARE = { ktx = true, ktx2 = true, dds = true, astc = true }
local LARGEST_NAMED = 3

local noted = setmetatable({}, { __mode = "k" }) ---@type table<gmm.Content, integer>

--- Says what a page takes on the GPU, which only its atlas knows.
---@param content gmm.Content an image or bytes
---@param bytes integer
function costs.note_gpu(content, bytes)
  noted[content] = bytes
end

---@param image gmm.Image
---@return integer
local function uncompressed(image)
  return gpu_bytes("png", image.width, image.height)
end

---@param file gmm.OutputFile
---@return integer
local function gpu_of(file)
  local ending = path.ending(file.path)
  if noted[file.source] then
    return noted[file.source]
  elseif not PICTURES[ending] then
    return UPLOADED_AS_THEY_ARE[ending] and step.size(file.step) or 0
  end
  local ok, bytes = pcall(uncompressed, step.is_image(file.source) and file.source or picture.decode(file.step))
  if not ok then
    outputs.warn(('"%s" is no picture that gmm can read, so its GPU memory is not counted'):format(file.path))
  end
  return ok and bytes or 0
end

---@param sums table<string, gmm.Cost>
---@param name string
---@param cost gmm.Cost
local function add(sums, name, cost)
  local sum = sums[name] or { name = name, files = 0, bytes = 0, gpu = 0 }
  sums[name], sum.files, sum.bytes, sum.gpu = sum, sum.files + 1, sum.bytes + cost.bytes, sum.gpu + cost.gpu
end

---@param sums table<string, gmm.Cost>
---@param kind "bytes"|"gpu"
---@return gmm.Cost[]
local function largest_first(sums, kind)
  local list = {}
  for _, sum in pairs(sums) do
    list[#list + 1] = sum
  end
  table.sort(list, function(a, b)
    return a[kind] > b[kind]
  end)
  return list
end

---@param of? string
---@param file gmm.OutputFile
---@return boolean
local function covers(of, file)
  local folder = of and of:gsub("/*$", "/", 1)
  return not of
    or of == file.bundle
    or of == file.path
    or file.path:sub(1, #folder) == folder
    or text.matches(of, file.path)
end

---@param budget gmm.Budget
---@param files gmm.OutputFile[]
---@param by_file table<string, gmm.Cost>
---@param partial boolean
local function weigh(budget, files, by_file, partial)
  local parts = {}
  budget.used = 0
  for _, file in ipairs(files) do
    if covers(budget.of, file) then
      add(parts, budget.of ~= file.bundle and file.bundle or file.path, by_file[file.path])
      budget.used = budget.used + by_file[file.path][budget.kind]
    end
  end
  if budget.of and not (partial or next(parts)) then
    step.within(budget.origin or "", check.fail, 'the budget for "%s" matches no atlas, folder or file', budget.of)
  end
  budget.largest = { table.unpack(largest_first(parts, budget.kind), 1, LARGEST_NAMED) }
end

--- Waits for the files.
---@param files gmm.OutputFile[]
---@param budgets gmm.Budget[]
---@param partial boolean some outputs were left out
---@return gmm.Costs
function costs.count(files, budgets, partial)
  local by_file, bundles, folders, all = {}, {}, {}, { total = { name = "total", files = 0, bytes = 0, gpu = 0 } }
  for _, file in ipairs(files) do
    local cost = { name = file.path, files = 1, bytes = step.size(file.step), gpu = gpu_of(file) }
    by_file[file.path] = cost
    add(all, "total", cost)
    if file.bundle then
      add(bundles, file.bundle, cost)
    end
    local folder = ""
    for part in file.path:gmatch("[^/]*/") do
      folder = folder .. part
      add(folders, folder, cost)
    end
  end
  for name, bundle in pairs(bundles) do
    bundles[name] = bundle.gpu > 0 and bundle or nil
  end
  for _, budget in ipairs(budgets) do
    weigh(budget, files, by_file, partial)
  end
  return {
    total = all.total,
    atlases = largest_first(bundles, "bytes"),
    folders = largest_first(folders, "bytes"),
    files = largest_first(by_file, "bytes"),
    budgets = budgets,
  }
end

return costs
