-- The tests that cannot run through gmm.exe under Wine, by reason.
return {
  ["it has strace stop or slow a system call, which under Wine another process makes"] = {
    "clears what a killed build staged, even when nothing is left to do",
    "draws a progress bar only on a terminal, and without colour if asked",
    "keeps every edit of writers that run at once or are killed, and no draft",
    "recovers from a kill between two renames, with the manifest still the old one",
    "survives a kill at every change on disk",
  },
  ["it gives gmm a shell script as a program"] = {
    "decodes nothing to key again, and everything for another ffmpeg",
    "follows the files that its arguments name, and reruns nothing for a move or another timeout",
    "is not decoded or encoded again when the project and ffmpeg have moved",
    "leaves decoding to each machine, and keeps the token from ffmpeg",
    "passes words as they are, hides the environment, and follows the program's content",
    "say when basisu is missing, fails or writes something else",
    "says what is wrong with a clip, or with ffmpeg",
    "starts ffmpeg a few times, not once a frame, when clips are read backwards or by turns",
    "streams a clip once, with no cache and no memory to spare",
    "writes frames as a folder, a GIF and an MP4 that ffmpeg reads back",
  },
  ["it needs symbolic links, which Wine shows as plain files and folders"] = {
    "are named when they are left out, in every build",
    "is given only what scripts may read",
    "is not a link of the user's",
    "is not led by a project's links to other files, unless -o names the link",
  },
  ["it looks at Linux's processes"] = {
    "fails the step when the GL process dies",
    "hands down neither gmm's ignored signals nor its descriptors",
    "lets another job find a slow step, and shows programs no secret",
    "leaves no process or folder behind when it ends, is late, or loses gmm",
  },
  ["it sets a limit or a permission that only Linux has"] = {
    "leaves earlier outputs whole when a write runs out of room",
    "names a folder that it may not write, and builds without a cache that it may not",
  },
  ["it takes GL away by a variable of EGL's"] = {
    "names the packages when there is no GL, which --check does not need",
    "needs no GL for portal, light and Lua, and never drops a shader",
  },
  ["it talks to libedit; windows_spec.lua tries the console's editor"] = {
    "completes options, results and a builder's methods from the annotations",
    "edits lines, completes names and remembers history on a terminal",
    "loads a model, changes it, bakes it, and saves the picture and the tweak",
    "returns to the prompt at Ctrl-C, whether typing or running",
    "shows each change by kitty, as the build then makes it",
    "shows each change by sixel, as the build then makes it",
  },
  ["its input has a name that Windows forbids"] = {
    "are refused with the cause if they cannot be shown",
    "passes over stray files and takes a folder's name literally",
  },
  ["Wine 8 cannot be a TLS server"] = { "shows that a certificate which nobody has signed is refused" },
  ["Linux's make cannot follow paths with a drive"] = { "has the outputs as its targets, and keeps names as names" },
  ["it mounts a small disk, which Wine's server cannot see"] = {
    "builds rightly when its cache's disk is full",
    "is paid for once, however little room its disk has",
    "keeps its edits when their disk is full",
    "keeps its outputs when their disk fills, at any point",
  },
  ["Wine applies no limit on memory"] = { "stops a reader that asks for too much memory" },
  ["Wine keeps no time of a folder's birth"] = {
    "is the same pipeline in a moved project or a clone, but not in another project",
  },
  ["Wine does not check certificates as Windows does, and this curl has no HTTP/2"] = {
    "speaks TLS, and only to a server whose certificate is trusted and bears its name",
  },
}
