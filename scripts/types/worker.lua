---@meta native.worker

--- Jobs for worker states. A job is known by its inputs (the parcel of its code, then the handles in that) and the
--- parcel of its arguments.
---@class gmm.native.worker
---@field is_worker boolean whether this state is one
local worker = {}

---@param inputs gmm.Image[]
---@param arguments string
---@param label string
function worker.start(inputs, arguments, label) end

---@param inputs gmm.Image[]
---@param arguments string
---@param label string
---@return gmm.Reply? reply nil if no worker could finish the job
---@return any job its handle; or, without a reply, the error if it ran out of time
---@return boolean? ran false if it came from the cache
function worker.wait(inputs, arguments, label) end

--- Counts a job among the build's steps.
---@param job gmm.Image
function worker.report(job) end

--- Counts a step that the main state has run.
---@param reason string for --explain
---@param label string
---@param number integer tells it from others
function worker.report_uncached(reason, label, number) end

--- In a worker: gives the job up, even if the error is caught.
---@param reason string
---@return any never
function worker.decline(reason) end

--- A module whose every function declines.
---@return table
function worker.stand_in() end

return worker
