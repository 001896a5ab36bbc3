---@meta native.step

--- Handles, which stand for pixels or for bytes, and where in the project they were asked for.
---@class gmm.native.step
local step = {}

---@param value any
---@return boolean
function step.is_handle(value) end

---@param value any
---@return boolean
function step.is_image(value) end

--- Sets the step going in the background.
---@param handle gmm.Image|gmm.Bytes
function step.start(handle) end

--- Tells a shard that the steps of another output begin here.
---@return boolean is_shard
function step.next_output() end

--- Whether this is a shard that has had to go without another shard's results.
---@return boolean
function step.has_left_work() end

---@param bytes string
---@param label? string
---@return gmm.Bytes
function step.constant(bytes, label) end

--- Runs the step and returns its bytes.
---@param handle gmm.Image|gmm.Bytes
---@return string
function step.bytes(handle) end

--- Runs the step and counts its bytes.
---@param handle gmm.Bytes
---@return integer
function step.size(handle) end

--- Runs the step and hashes its pixels or, without any, its bytes.
---@param handle gmm.Image|gmm.Bytes
---@return string hash
---@return boolean unpinned whether it depends on a driver or decoder
function step.hash(handle) end

---@param handle gmm.Image|gmm.Bytes
---@return string
function step.label(handle) end

--- "file:line" of the project code now running, or "".
---@return string
function step.origin() end

--- Calls fn as if from origin.
---@param origin string
---@param fn function
---@param ... any
---@return any ...
function step.within(origin, fn, ...) end

--- Calls fn, in which finding the project's line is quick. For loops that record thousands of steps.
---@param fn function
---@param ... any
---@return any ...
function step.here(fn, ...) end

--- A handler for xpcall, which puts the project's file and line before the message.
---@param message any
---@return string
function step.locate(message) end

--- Wraps fn so that `return fn(...)` still shows the caller's line.
---@generic F: function
---@param fn F
---@return F
function step.keep_line(fn) end

--- Sets how the fields of images are found.
---@param index fun(handle: gmm.Image, key: any): any
function step.set_index(index) end

---@param index fun(handle: gmm.Bytes, key: any): any
function step.set_bytes_index(index) end

--- From a message handler: a value with this metatable that the failing C function or `for` was given.
---@param metatable table
---@return any
function step.tripped_over(metatable) end

return step
