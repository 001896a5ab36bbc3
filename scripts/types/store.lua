---@meta native.store

--- What lasts between sessions: the open cache, the GL process, and a watch on what the last first session read.
---@class gmm.Store
local Store = {}

--- Hands the results so far to other builds, and takes up theirs. No session may be open.
function Store:publish() end

--- Whether something that was read has changed. From then on, the store's sessions stop with an error.
---@return boolean
function Store:changed() end

--- Starts following at once what has been read since the watch last looked.
function Store:refresh() end

--- Waits for a change.
---@return string why
function Store:wait() end

---@class gmm.native.store
local store = {}

---@param options { events?: boolean, posts?: boolean } posts: a change is also a message in the viewer's inbox
---@return gmm.Store
function store.open(options) end

--- Has the store that posts act as if a file had changed. Any thread may call it.
function store.interrupt() end

return store
