local TMX = [[<?xml version="1.0" encoding="UTF-8"?>
<map orientation="isometric" width="2" height="2" tilewidth="16" tileheight="8" infinite="0">
 <properties><property name="ceiling" type="float" value="1"/><property name="title">A &amp; B</property></properties>
 <tileset firstgid="1" source="set.tsj"/>
 <layer name="ground" width="2" height="2"><data encoding="csv">LAND,LAND,0,LAND</data></layer>
 <group offsetx="2" tintcolor="#80ff8040" opacity="0.5"><layer name="more" width="2" height="2" offsety="-4">
  <data encoding="base64">BASE64</data></layer></group>
 <layer name="xml" width="2" height="2"><data><tile gid="LAND"/><tile/><tile/><tile/></data></layer>
 <layer name="hill" width="2" height="2" offsety="-6"><data encoding="csv">LAND,0,0,0</data>
  <properties><property name="height" type="float" value="0.5"/><property name="cliff" value="default"/></properties>
 </layer>
 <objectgroup name="things">
  <object id="4" type="ramp" x="8" y="0" width="8" height="8"><properties><property name="toward" value="-x"/>
   <property name="foot" type="float" value="0"/><property name="head" type="float" value="0.5"/></properties></object>
  <object id="1" gid="CRATE" x="12" y="12" width="16" height="16"/>
  <object id="2" name="villager" type="walker" x="4" y="4"><polyline points="0,0 8,0"/></object>
  <object id="3" name="hearth" type="light" x="4" y="4">
   <properties><property name="z" type="float" value="1"/></properties></object>
 </objectgroup>
</map>]]

local DRAWN = [[<map orientation="isometric" width="2" height="1" tilewidth="16" tileheight="8">
 <tileset firstgid="1" name="drawn" tilewidth="16" tileheight="8" margin="0" spacing="0">
  <tileoffset x="0" y="1"/><image source="sheet.png" trans="ff00ff"/>
  <tile id="0"><animation><frame tileid="0" duration="90"/><frame tileid="1" duration="90"/></animation></tile>
  <wangsets><wangset><wangcolor name="Land"/><wangtile tileid="1" wangid="0,1,0,1,0,1,0,1"/></wangset></wangsets>
 </tileset>
 <layer name="ground" width="2" height="1"><data encoding="csv">1,2</data></layer>
</map>]]

return function(fuzz, gmm)
  local kit, id = require("fuzz.kit"), library("ops.export.tile_ids").of
  local land, crate = id("land") + 1, id("crate") + 1
  local function read(name)
    return gmm.json.encode(gmm.scene.read(kit.set, name):data())
  end
  fuzz.write("set", gmm.pack(kit.set:filter("{land,crate}"), { formats = { "tiled" } }))
  local step = library("native.step")
  local packed = step.bytes(library("native.web").base64(step.constant(string.pack("<I4I4I4I4", 0, crate, 0, 0))))
  fuzz.file("a.tmx", (TMX:gsub("%u%u%u%u%w*", { LAND = land, CRATE = crate, BASE64 = packed })), read)
  fuzz.write("sheet.png", gmm.image.new(32, 8, "#2c2"))
  fuzz.file("drawn.tmx", DRAWN, read)
  local walker =
    { id = 2, name = "villager", type = "walker", x = 4, y = 4, polyline = { { x = 0, y = 0 }, { x = 8, y = 0 } } }
  local chunk = { x = 0, y = 0, width = 2, height = 1, data = { land, land } }
  local map = {
    type = "map",
    orientation = "isometric",
    width = 2,
    height = 2,
    tilewidth = 16,
    tileheight = 8,
    properties = { { name = "title", type = "string", value = "A" } },
    tilesets = { { firstgid = 1, source = "set.tsj" } },
    layers = {
      { type = "tilelayer", name = "a", width = 2, height = 2, data = { land, 0, land, land } },
      { type = "group", offsetx = 1, layers = { { type = "tilelayer", name = "b", chunks = { chunk } } } },
      { type = "objectgroup", name = "c", objects = { { id = 1, gid = crate, x = 12, y = 12 }, walker } },
    },
  }
  fuzz.file("a.tmj", gmm.json.encode(map), read)
  fuzz.file("set.tsj", nil, function()
    return read("a.tmj")
  end)
end
