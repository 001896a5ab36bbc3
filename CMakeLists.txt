cmake_minimum_required(VERSION 3.20)
project(gmm VERSION 0.1.0 LANGUAGES C CXX) # C++ only to call Draco

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(GMM_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
option(GMM_TESTS "Build the C unit tests, and treat warnings as errors" OFF)
set(GMM_PACKAGED "" CACHE PATH "The libraries that scripts/package compiled")
list(APPEND CMAKE_FIND_ROOT_PATH ${GMM_PACKAGED})
list(APPEND CMAKE_PREFIX_PATH ${GMM_PACKAGED})

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_FLAGS_RELEASE "-O3 -g1")
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE GMM_VERSION="${PROJECT_VERSION}")
# Fused multiply-add would make results depend on the CPU.
add_compile_options(-ffp-contract=off -fno-math-errno)
add_compile_options(-Wall -Wextra -Wshadow $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes> -Wno-unused-parameter -Wno-psabi)
if(GMM_TESTS)
  add_compile_options(-Werror)
endif()
if(GMM_SANITIZE)
  add_compile_options(-O1 -fsanitize=${GMM_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # Newer kernels can load a position-independent program where GCC 12's sanitizers keep their heap.
  add_link_options(-fsanitize=${GMM_SANITIZE} -no-pie)
endif()

if(WIN32)
  set(platforms others windows)
  add_compile_definitions(__USE_MINGW_ANSI_STDIO=1)
  add_link_options(LINKER:--stack,8388608)
elseif(APPLE)
  set(platforms others posix macos)
else()
  set(platforms posix linux)
endif()

include(cmake/libraries.cmake)
add_compile_definitions(GMM_ASSIMP_VERSION="${ASSIMP_VERSION}" GMM_DRACO_VERSION="${DRACO_VERSION}"
                        GMM_FREETYPE_VERSION="${FREETYPE_VERSION}" GMM_HARFBUZZ_VERSION="${HARFBUZZ_VERSION}"
                        GMM_ISAL_VERSION="${LIBRARIES_libisal_VERSION}"
                        GMM_JPEG_VERSION="${LIBRARIES_libjpeg_VERSION}" GMM_LCMS_VERSION="${LCMS_VERSION}")
include_directories(runtime)

file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS runtime/*/*.c runtime/*/*.cc)
list(FILTER kernel_sources EXCLUDE REGEX "/runtime/platform/[^/]+/[^/]+$")
foreach(platform ${platforms})
  file(GLOB sources CONFIGURE_DEPENDS runtime/platform/${platform}/*.c)
  list(APPEND kernel_sources ${sources})
endforeach()
file(GLOB_RECURSE binding_sources CONFIGURE_DEPENDS runtime/lua/*.c)
list(REMOVE_ITEM kernel_sources ${binding_sources})

# Everything below the bindings. It cannot see lua.h.
add_library(gmm_kernels STATIC ${kernel_sources})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(simd_sources ${kernel_sources})
  list(FILTER simd_sources INCLUDE REGEX "_simd\\.c$")
  add_library(gmm_avx2 OBJECT ${simd_sources})
  target_compile_options(gmm_avx2 PRIVATE -mavx2)
  target_compile_definitions(gmm_avx2 PRIVATE GMM_AVX2)
  target_sources(gmm_kernels PRIVATE $<TARGET_OBJECTS:gmm_avx2>)
endif()

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS scripts/engine/* scripts/gmm/* scripts/host/* scripts/jobs/*
     scripts/ops/* scripts/web/* scripts/shaders/* scripts/types/*)
file(GLOB_RECURSE hashed CONFIGURE_DEPENDS runtime/*)
list(APPEND hashed ${PROJECT_SOURCE_DIR}/CMakeLists.txt)
# The library is embedded as bytecode too, where there is a compiler that is sure to run.
if(GMM_PACKAGED)
  set(compiler ${GMM_PACKAGED}/compile_lua)
elseif(NOT CMAKE_CROSSCOMPILING AND NOT GMM_SANITIZE)
  add_executable(compile_lua cmake/compile_lua.c)
  target_include_directories(compile_lua SYSTEM PRIVATE ${LUA_INCLUDE_DIRS})
  target_link_libraries(compile_lua PRIVATE ${LUA_ARCHIVE} m)
  set(compiler $<TARGET_FILE:compile_lua>)
endif()
# The lists are too long for a command line on Windows.
file(CONFIGURE OUTPUT embedded.cmake @ONLY CONTENT [=[
set(SCRIPTS [[@PROJECT_SOURCE_DIR@/scripts]])
set(EMBEDDED [[@embedded@]])
set(HASHED [[@hashed@]])
]=])
add_custom_command(
  OUTPUT embedded.c
  COMMAND ${CMAKE_COMMAND} "-DCOMPILER=${compiler}" -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${embedded} ${hashed} ${compiler} cmake/embed.cmake ${PROJECT_BINARY_DIR}/embedded.cmake
  COMMENT "Embedding the Lua library"
  VERBATIM)

add_executable(gmm runtime/main.c ${binding_sources} ${PROJECT_BINARY_DIR}/embedded.c)
target_include_directories(gmm SYSTEM PRIVATE ${LUA_INCLUDE_DIRS})
target_link_libraries(gmm PRIVATE ${LUA_ARCHIVE} gmm_kernels)
if(GMM_ASSIMP_FILE)
  foreach(symbol sinf cosf sincosf asinf acosf atan2f powf) # see runtime/lua/libm.c
    target_link_options(gmm PRIVATE LINKER:--export-dynamic-symbol=${symbol})
  endforeach()
endif()
if(WIN32)
  enable_language(RC)
  file(GLOB resources CONFIGURE_DEPENDS runtime/platform/windows/*.rc)
  file(GLOB manifests CONFIGURE_DEPENDS runtime/platform/windows/*.manifest)
  set_source_files_properties(${resources} PROPERTIES OBJECT_DEPENDS "${manifests}")
  target_sources(gmm PRIVATE ${resources})
endif()
include(cmake/install.cmake)

# Fits the keyer's network: see tests/training/train.sh.
file(GLOB training_sources CONFIGURE_DEPENDS tests/training/*.c)
add_executable(train_keyer EXCLUDE_FROM_ALL ${training_sources})
target_compile_options(train_keyer PRIVATE -O3 -march=native -mprefer-vector-width=512 -fno-trapping-math -fwrapv)
target_link_libraries(train_keyer PRIVATE gmm_kernels)

# Gathers what the layout solver's weights are fitted to: see tests/training/verdict/fit.py.
add_executable(verdict_signs EXCLUDE_FROM_ALL tests/training/verdict/signs.c)
target_link_libraries(verdict_signs PRIVATE gmm_kernels)

if(GMM_TESTS)
  enable_testing()
  pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
  file(GLOB unit_tests CONFIGURE_DEPENDS tests/unit/test_*.c)
  foreach(source ${unit_tests})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE gmm_kernels PkgConfig::CMOCKA)
    add_test(NAME ${name} COMMAND ${name})
  endforeach()
endif()
