--- The sandbox's half of `gmm build`.

---@param args table<string, any>
return function(args)
  require("engine.sandbox").run_file(args.file)
end
