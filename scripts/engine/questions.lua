--- How code in a worker reaches what only the main state has: files, parameters and named materials.
---
--- A job that asks something new stops there. The main state answers, and starts the job again with the answer among
--- its inputs, so a cached result is keyed by all that it was told. Where the answer is nearly always the same, the
--- worker guesses and goes on, and the main state checks the guess.

local native = require("native.worker")
local parcel = require("native.parcel")
local step = require("native.step")
local text = require("native.text")

---@class gmm.QuestionKind
---@field answer function
---@field guess? function for a question of one word, which the worker first puts to its own, untouched library
---@field acts? boolean answering runs the project's code, so it must wait its turn
---@field tells? boolean it has no answer, and is repeated whenever the result is used
---@field fleeting? boolean it is told only when the job has really run

---@class gmm.Question
---@field id string a parcel of its kind's name and its arguments
---@field origin string
---@field guessed? string the fingerprint of what the worker went on with
---@field answer? table kept by the main state

---@class gmm.worker.questions
local questions = {
  kinds = {}, ---@type table<string, gmm.QuestionKind>
}

local given, asked, noted = {}, {}, {} ---@type table<string, table>, gmm.Question[], table<string, true>
local guesses = {} ---@type table<string, { answer: table, fingerprint: string }>
local guessing = false

---@param answer table
---@return string?
function questions.fingerprint(answer)
  local bytes, handles = parcel.wrap(answer, false)
  return bytes and #handles == 0 and text.hash(bytes) or nil
end

--- Whether this code must ask, rather than look for itself.
---@return boolean
function questions.must_ask()
  return native.is_worker and not guessing
end

---@param kind gmm.QuestionKind
---@param ... any
---@return { answer: table, fingerprint: string }
local function guess(kind, ...)
  guessing = true
  local known, first = pcall(kind.answer, ...)
  local answer = { known and first or kind.guess(...), n = 1 }
  guessing = false
  return { answer = answer, fingerprint = questions.fingerprint(answer) }
end

---@param name string
---@param ... any
---@return string
local function id_of(name, ...)
  local id, handles = parcel.wrap(table.pack(name, ...), false)
  return id and #handles == 0 and id or native.decline("it passes " .. name .. " more than plain data")
end

---@param kind gmm.QuestionKind
---@param id string
---@param ... any
---@return any ...
local function ask(kind, id, ...)
  local answer = given[id]
  if not answer and kind.guess then
    guesses[id] = guesses[id] or guess(kind, ...)
    answer = guesses[id].answer
  end
  if not (given[id] or noted[id]) then
    local guessed = answer and guesses[id].fingerprint
    asked[#asked + 1] = { id = id, origin = step.origin(), guessed = guessed }
    noted[id] = not kind.tells or nil
  end
  if answer then
    return table.unpack(answer, 1, answer.n)
  elseif not kind.tells then
    native.decline("it waits for an answer")
  end
end

--- Gives the function itself in the main state, and in a worker one that asks the main state to call it. Arguments
--- are plain data.
---@generic F: function
---@param name string
---@param answer F
---@param manner? table the other fields of a gmm.QuestionKind
---@return F
function questions.declare(name, answer, manner)
  local kind, ids = manner or {}, {}
  questions.kinds[name], kind.answer = kind, answer
  if not native.is_worker then
    return answer
  elseif kind.guess then -- asked for nearly every shape
    return function(word)
      ids[word] = ids[word] or id_of(name, word)
      return ask(kind, ids[word], word)
    end
  end
  return function(...)
    return ask(kind, id_of(name, ...), ...)
  end
end

local opened = {} ---@type table<string, table>

--- In the main state: what is asked.
---@param question gmm.Question
---@return gmm.QuestionKind
---@return table call the kind's name, then the arguments
function questions.read(question)
  local call = opened[question.id] or parcel.open(question.id, {})
  opened[question.id] = call
  return questions.kinds[call[1]], call
end

--- For a module that holds the state of a run. In a worker, a call of any of its functions gives the job up.
---@generic T
---@param module T
---@return T
function questions.main_only(module)
  return native.is_worker and native.stand_in() or module
end

--- In a worker: starts a job.
---@param answers table<string, table> by the question's id
---@return gmm.Question[] asked which fills as the job runs
function questions.begin(answers)
  given, asked, noted = answers, {}, {}
  return asked
end

return questions
