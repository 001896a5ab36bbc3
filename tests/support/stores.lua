-- Shared caches on loopback, for specs. Keep each in a <close> variable.

local Project = require("support.project")

local Store = {}
Store.__index = Store

-- nginx as the manual sets it up, with any more configuration.
function Store.nginx(more)
  local folder = Project.shell("mktemp -d"):match("[^\n]+")
  local said = Project.shell(("tests/support/nginx.sh %s %s"):format(folder, Project.quote(more or "")))
  local port, process = said:match("(%d+) (%d+)")
  local origin = "http://127.0.0.1:" .. assert(port, "nginx did not start")
  return setmetatable({ folder = folder, process = process, origin = origin, url = origin .. "/farm" }, Store)
end

function Store:__close()
  Project.shell(("kill %s; rm -rf %s"):format(self.process, self.folder))
end

-- The start of a shell line that gives gmm this store.
function Store:environment(token, url)
  return ("no_proxy=127.0.0.1 GMM_SHARED_CACHE=%s GMM_SHARED_CACHE_TOKEN=%s "):format(url or self.url, token)
end

-- The requests since the last call, as { method, path, status, bytes, authorization }.
function Store:requests()
  local requests = {}
  for line in Project.shell(("cd %s; cat requests; : >requests"):format(self.folder)):gmatch("[^\n]+") do
    local method, path, status, bytes, authorization = line:match("(%S+) (%S+) (%d+) (%d+) (.*)")
    table.insert(requests, {
      method = method,
      path = path,
      status = tonumber(status),
      bytes = tonumber(bytes),
      authorization = authorization,
    })
  end
  return requests
end

-- The files of the objects. A listing is told from the rest by its count of records, at byte 16.
function Store:objects()
  local chunks, listings = {}, {}
  for name in Project.shell(("find %s/data -type f -size +24c"):format(self.folder)):gmatch("[^\n]+") do
    local file <close> = assert(io.open(name, "rb"))
    local first, _, count = ("I8I8I8"):unpack(file:read(24))
    table.insert(first >> 32 ~= 0 and count >> 20 == 0 and listings or chunks, name)
  end
  return chunks, listings
end

return Store
