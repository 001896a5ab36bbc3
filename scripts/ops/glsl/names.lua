--- Renames what old shaders and browsers allow but GLSL ES 3.00 drivers do not.

local check = require("engine.check")

---@class gmm.glsl.names
local names = {}

local RESERVED = check.words([[main packed sample patch input output filter active common partition resource buffer
  shared precise smooth flat centroid noperspective subroutine coherent restrict readonly writeonly superp half fixed
  long short double unsigned class union enum template this namespace using interface external public static cast
  inline image1D image2D image3D row_major dmat2 dmat3 dmat4 dmat2x2 dmat3x3 dmat4x4 imageCubeArray]])
--- Types that ES 1.00 lacks, so that its shaders may use them as names.
local NEWER_TYPES = check.words("uint uvec2 uvec3 uvec4 mat2x2 mat3x3 mat4x4 isampler2D usampler2D")
--- Functions whose names are also taken as variables, which would hide them from old shaders and from gmm's repairs.
local HIDDEN = check.words("texture abs clamp layout")

-- stylua: ignore
local MODERN = {
  texture2D = "texture", textureCube = "texture", texture3D = "texture", texture2DProj = "textureProj",
  texture2DLod = "textureLod", texture2DLodEXT = "textureLod", textureCubeLod = "textureLod",
  textureCubeLodEXT = "textureLod", texture2DGradEXT = "textureGrad", textureCubeGradEXT = "textureGrad",
  iGlobalTime = "iTime", iGlobalFrame = "iFrame", iGlobalDelta = "iTimeDelta", gl_FragColor = "gmm_color",
  st_assert = "gmm_assert",
}

--- Built-in functions that ES 1.00 lacks or that only some drivers have. A shader's own simply replaces them.
local REPLACEABLE = check.words([[round roundEven trunc modf sinh cosh tanh asinh acosh atanh isnan isinf inverse
  transpose determinant outerProduct texture textureLod textureGrad textureProj textureSize texelFetch fma frexp ldexp
  noise1 noise2 noise3 noise4 bitCount bitfieldReverse bitfieldExtract findLSB findMSB packUnorm4x8 unpackUnorm4x8
  packSnorm4x8 unpackSnorm4x8 packHalf2x16 unpackHalf2x16 texture1D texture2DRect shadow1D shadow2D]])

--- Those that a shader may add overloads to, with their signatures; T is any float type.
local OVERLOADABLE = {}
for signatures, functions in pairs({
  ["T T"] = [[radians degrees sin cos tan asin acos exp log exp2 log2 sqrt inversesqrt abs sign floor ceil fract
    normalize dFdx dFdy fwidth]],
  ["T T,T T T"] = "atan",
  ["T T T"] = "pow reflect",
  ["T T T,T T float"] = "mod min max",
  ["T T T,T float T"] = "step",
  ["T T T T,T T T float"] = "mix",
  ["T T T T,T T float float"] = "clamp",
  ["T T T T,T float float T"] = "smoothstep",
  ["T T T float"] = "refract",
  ["float T"] = "length",
  ["float T T"] = "dot distance",
  ["vec3 vec3 vec3"] = "cross",
}) do
  for name in functions:gmatch("%S+") do
    OVERLOADABLE[name] = signatures
  end
end

--- What a name of the shader's own is called in the prepared source.
---@param name string
---@return string
function names.of(name)
  return (RESERVED[name] or HIDDEN[name]) and "gmm_user_" .. name or name
end

--- Definitions that send the renamed function's other signatures on to the built-in one.
---@param name string
---@param own table<string, boolean> the shader's lists of parameter types
---@return string
local function forwarders(name, own)
  local code = {}
  for signature in OVERLOADABLE[name]:gmatch("[^,]+") do
    for kind in ("float vec2 vec3 vec4"):gmatch("%S+") do
      local result, types = signature:gsub("T", kind):match("^(%S+) (.*)$")
      local parameters, arguments = {}, {}
      for parameter in types:gmatch("%S+") do
        table.insert(arguments, "p" .. #arguments)
        table.insert(parameters, parameter .. " " .. arguments[#arguments])
      end
      if not own[types] then
        own[types] = true
        local call = ("%s(%s)"):format(name, table.concat(arguments, ", "))
        table.insert(
          code,
          ("%s gmm_user_%s(%s) { return %s; }\n"):format(result, name, table.concat(parameters, ", "), call)
        )
      end
    end
  end
  return table.concat(code)
end

--- Renames the tokens in place.
---@param list gmm.GlslToken[]
---@param functions gmm.GlslFunction[]
---@param declared table<string, boolean> the shader's own globals
---@param taken table<string, boolean> standard names that it uses for something else; more are added
---@return string prelude code that must come first
---@return fun(name: string, called?: boolean): string rename for the names in code that repairs add
function names.modernise(list, functions, declared, taken)
  local own_from, overloads, prelude = {}, {}, {}
  for _, fn in ipairs(functions) do
    if REPLACEABLE[fn.name] or OVERLOADABLE[fn.name] or MODERN[fn.name] then
      own_from[fn.name] = own_from[fn.name] or fn.first
      overloads[fn.name] = overloads[fn.name] or {}
      overloads[fn.name][table.concat(fn.types, " ")] = true
    end
  end
  for name, own in pairs(overloads) do
    prelude[#prelude + 1] = OVERLOADABLE[name] and forwarders(name, own) or nil
  end
  for i = 2, #list - 1 do
    if NEWER_TYPES[list[i].text] and list[i - 1].text:find("^[%a,]") and list[i + 1].text:find("^[=;]$") then
      taken[list[i].text] = true
    end
  end
  local function rename(name, called)
    return called and HIDDEN[name] and name or taken[name] and "gmm_user_" .. name or names.of(name)
  end
  for i, token in ipairs(list) do
    local name, called = token.text, list[i + 1] and list[i + 1].text == "("
    if called and i >= (own_from[name] or math.huge) then
      token.text = "gmm_user_" .. name
    elseif MODERN[name] and not declared[name] and (called or not name:find("^texture")) then
      token.text = MODERN[name]
    else
      token.text = rename(name, called)
    end
  end
  return table.concat(prelude), rename
end

return names
