std = "lua54"
self = false
files["scripts/types"] = { unused_args = false, ignore = { "241" } } -- stubs declare, and do nothing
files["scripts/ops/export/love/module"] = { std = "luajit" }
files["tests"] = { read_globals = { "library" } } -- what GMM_TESTING gives a pipeline
files["tests/engines"] = { std = "+busted" }
files["tests/engines/love"] = { std = "luajit+love" }
files["tests/spec"] = { std = "+busted" }
files["tests/threads.lua"] = { std = "+busted" }
