std = "lua54"
self = false
files["scripts/types"] = { unused_args = false, ignore = { "241" } } -- stubs declare, and do nothing
files["tests"] = { read_globals = { "library" } } -- what GMM_TESTING gives a pipeline
files["tests/spec"] = { std = "+busted" }
files["tests/threads.lua"] = { std = "+busted" }
