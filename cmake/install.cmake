# What `cmake --install` and the packages hold. The program finds share/gmm from its own path.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/gmm)
foreach(folder models pipelines templates)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/gmm/${folder} SYMBOLIC RESULT failure)
  if(failure) # Windows lets few users make links
    file(COPY ${folder} DESTINATION ${PROJECT_BINARY_DIR}/share/gmm PATTERN .gmm EXCLUDE)
  endif()
  install(DIRECTORY ${folder} DESTINATION share/gmm PATTERN .gmm EXCLUDE)
endforeach()

# The zip and the npm packages are one folder, with the program at its top.
if(GMM_PACKAGED)
  install(TARGETS gmm DESTINATION .)
  install(DIRECTORY ${GMM_PACKAGED}/bin/ ${GMM_PACKAGED}/licenses docs DESTINATION .)
  install(FILES README.md CHANGELOG.md LICENSE DESTINATION .)
  install(FILES cmake/licenses.txt DESTINATION licenses RENAME README.txt)
  return()
endif()

install(TARGETS gmm DESTINATION bin)
install(DIRECTORY docs DESTINATION share/doc/gmm)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/gmm)
install(FILES LICENSE DESTINATION share/doc/gmm RENAME copyright)

# The man page and the completions come from the commands' own declarations.
foreach(entry man:man/man1/gmm.1 bash:bash-completion/completions/gmm zsh:zsh/vendor-completions/_gmm
              fish:fish/vendor_completions.d/gmm.fish)
  string(REGEX MATCH "^([^:]+):(.+)/([^/]+)$" _ ${entry})
  set(file ${PROJECT_BINARY_DIR}/${CMAKE_MATCH_1}.out)
  install(CODE "execute_process(COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} \"$<TARGET_FILE:gmm>\" help --as ${CMAKE_MATCH_1}
                OUTPUT_FILE \"${file}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${file} DESTINATION share/${CMAKE_MATCH_2} RENAME ${CMAKE_MATCH_3})
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Lua-scripted asset build system for 2D and isometric games")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Turns models, drawings, green-screen clips and shaders into atlases,\nsprite sheets and rigs that game engines load.")
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "the gmm authors")
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are opened on first use, so dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libassimp5, libastcenc3d, libcurl4, libedit2, libegl1, libexpat1, libfreetype6, libfreetype6, libgl1-mesa-dri, libgles2, libharfbuzz0b, libharfbuzz0b, liblcms2-2, libmeshoptimizer2d, libmicrohttpd12, libsquish0, libzstd1")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, ffmpeg, librsvg2-bin")
include(CPack)
