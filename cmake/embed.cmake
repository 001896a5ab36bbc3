# Writes embedded.c (see runtime/core/embedded.h): the EMBEDDED files, named by their path under
# SCRIPTS, and one hash of those and the HASHED files.
set(data "")
set(rows "")
set(hashes "")
set(index 0)
foreach(path IN LISTS EMBEDDED)
  file(RELATIVE_PATH name "${SCRIPTS}" "${path}")
  file(SIZE "${path}" size)
  string(APPEND data "extern const char file${index}[];\n"
    "__asm__(\".pushsection .rodata; file${index}: .incbin \\\"${path}\\\"; .byte 0; .popsection\");\n")
  string(APPEND rows "    {\"${name}\", file${index}, ${size}},\n")
  math(EXPR index "${index} + 1")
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
