# Writes embedded.c (see runtime/core/embedded.h): the EMBEDDED files, named by their path under
# SCRIPTS, and one hash of those and the HASHED files. With a COMPILER, Lua modules get their bytecode.
set(MODULE "^(engine|gmm|host|jobs|ops)/.*\\.lua$")
if(COMPILER)
  foreach(path IN LISTS EMBEDDED)
    file(RELATIVE_PATH name "${SCRIPTS}" "${path}")
    list(APPEND modules "${name}")
  endforeach()
  list(FILTER modules INCLUDE REGEX "${MODULE}")
  file(MAKE_DIRECTORY bytecode)
  execute_process(COMMAND "${COMPILER}" "${SCRIPTS}" bytecode ${modules} COMMAND_ERROR_IS_FATAL ANY)
endif()

# Adds a file to the data, and its address and size to the row.
macro(embed file)
  file(SIZE "${file}" size)
  string(APPEND data "extern const char file${index}[];\n"
    "__asm__(\".pushsection .rodata; file${index}: .incbin \\\"${file}\\\"; .byte 0; .popsection\");\n")
  string(APPEND rows ", file${index}, ${size}")
  math(EXPR index "${index} + 1")
endmacro()

set(data "")
set(rows "")
set(hashes "")
set(index 0)
foreach(path IN LISTS EMBEDDED)
  file(RELATIVE_PATH name "${SCRIPTS}" "${path}")
  string(APPEND rows "    {\"${name}\"")
  embed("${path}")
  if(COMPILER AND name MATCHES "${MODULE}")
    string(REPLACE "/" "." flat "${name}")
    embed("${CMAKE_CURRENT_BINARY_DIR}/bytecode/${flat}")
  else()
    string(APPEND rows ", NULL, 0")
  endif()
  string(APPEND rows "},\n")
endforeach()
foreach(path IN LISTS EMBEDDED HASHED)
  file(SHA1 "${path}" hash)
  string(APPEND hashes "${hash}")
endforeach()
string(SHA1 hash "${hashes}")
file(WRITE embedded.c "#include \"core/embedded.h\"\n\n#pragma GCC visibility push(hidden)\n${data}"
  "#pragma GCC visibility pop\n\n"
  "const gmm_embedded_file gmm_embedded_files[] = {\n${rows}    {0},\n};\n"
  "const char gmm_source_hash[] = \"${hash}\";\n")
