# Finds the libraries, with pkg-config, and gives them to every target but for Lua, which only the bindings may see.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET
  epoxy
  libcjson
  libdeflate
  libpng
  libisal
  libjpeg
  libwebp
  libxxhash
  zlib
)
find_path(GIF_INCLUDE_DIR gif_lib.h REQUIRED)
find_library(GIF_LIBRARY gif REQUIRED)
include_directories(SYSTEM ${GIF_INCLUDE_DIR})
link_libraries(PkgConfig::LIBRARIES ${GIF_LIBRARY})

# Each shared library slows every start, so these are archives where there is one.
pkg_check_modules(UV REQUIRED IMPORTED_TARGET libuv)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  find_library(UV_ARCHIVE NAMES libuv_a.a libuv.a uv NAMES_PER_DIR HINTS ${UV_LIBDIR} REQUIRED)
  set_target_properties(PkgConfig::UV PROPERTIES INTERFACE_LINK_LIBRARIES ${UV_ARCHIVE})
endif()
link_libraries(PkgConfig::UV)
pkg_check_modules(DRACO REQUIRED draco)
find_library(DRACO_ARCHIVE NAMES libdraco.a draco NAMES_PER_DIR HINTS ${DRACO_LIBDIR} REQUIRED)
include_directories(SYSTEM ${DRACO_INCLUDE_DIRS})
link_libraries(${DRACO_ARCHIVE})
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT GMM_PACKAGED AND NOT GMM_SANITIZE)
  add_link_options(-static-libstdc++ -static-libgcc)
endif()
pkg_search_module(LUA lua5.4 lua-5.4 lua54)
if(NOT LUA_FOUND) # vcpkg's has no file for pkg-config
  find_package(Lua 5.4 EXACT REQUIRED)
  set(LUA_INCLUDE_DIRS ${LUA_INCLUDE_DIR})
endif()
find_library(LUA_ARCHIVE NAMES liblua5.4.a liblua-5.4.a liblua54.a liblua.a lua5.4 lua NAMES_PER_DIR HINTS ${LUA_LIBDIR}
             REQUIRED)

# A library that few builds use. GMM_<NAME>_FILE is the file to open on first use, or empty if it is linked.
macro(open_or_link name target)
  if(NOT DEFINED GMM_${name}_FILE AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    list(GET ${name}_LINK_LIBRARIES 0 library)
    cmake_path(GET library PARENT_PATH folder)
    # Elsewhere the loader would not find it by name.
    if(folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES AND library MATCHES "\\.so$")
      execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE headers)
      string(REGEX MATCH "SONAME +([^\n]+)" _ "${headers}")
      set(GMM_${name}_FILE ${CMAKE_MATCH_1})
    endif()
  endif()
  if(GMM_${name}_FILE)
    include_directories(SYSTEM ${${name}_INCLUDE_DIRS})
  else()
    link_libraries(${target})
  endif()
  add_compile_definitions(GMM_${name}_FILE="${GMM_${name}_FILE}")
endmacro()

macro(seldom_used name module)
  pkg_check_modules(${name} REQUIRED IMPORTED_TARGET ${module})
  open_or_link(${name} PkgConfig::${name})
endmacro()

if(GMM_PACKAGED)
  include(cmake/packaged.cmake)
endif()
seldom_used(ASSIMP assimp)
seldom_used(CURL libcurl)
seldom_used(EXPAT expat)
seldom_used(FREETYPE freetype2)
seldom_used(HARFBUZZ harfbuzz)
seldom_used(LCMS lcms2)
seldom_used(MICROHTTPD libmicrohttpd)
seldom_used(SQUISH libsquish)
seldom_used(ZSTD libzstd)
find_path(ASTCENC_INCLUDE_DIRS astcenc.h REQUIRED)
find_library(ASTCENC_LINK_LIBRARIES astcenc REQUIRED)
include_directories(SYSTEM ${ASTCENC_INCLUDE_DIRS})
open_or_link(ASTCENC ${ASTCENC_LINK_LIBRARIES})
file(SHA1 ${ASTCENC_INCLUDE_DIRS}/astcenc.h ASTCENC_VERSION) # it states none, but its header changes with each
set_property(SOURCE runtime/lua/state.c APPEND PROPERTY COMPILE_DEFINITIONS
             GMM_TEXTURE_VERSIONS="${ASTCENC_VERSION}/${SQUISH_VERSION}/${ZSTD_VERSION}")
find_path(MESHOPT_INCLUDE_DIRS meshoptimizer.h REQUIRED)
find_library(MESHOPT_LINK_LIBRARIES meshoptimizer REQUIRED)
include_directories(SYSTEM ${MESHOPT_INCLUDE_DIRS})
open_or_link(MESHOPT ${MESHOPT_LINK_LIBRARIES})
if(APPLE) # the system has libedit, though pkg-config may not know of it
  find_path(EDIT_INCLUDE_DIR histedit.h REQUIRED)
  add_compile_definitions(GMM_EDIT_FILE="libedit.3.dylib")
elseif(NOT WIN32) # whose console edits lines itself
  seldom_used(EDIT libedit)
endif()

link_libraries(Threads::Threads m ${CMAKE_DL_LIBS})
if(WIN32)
  link_libraries(opengl32 gdi32 ws2_32 bcrypt crypt32 secur32)
endif()
