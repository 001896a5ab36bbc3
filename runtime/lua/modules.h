/* The C modules. X(name, where) is native.NAME, opened by gmm_open_NAME in l_NAME.c and
   described in scripts/types/NAME.lua. */
#pragma once

#include <lua.h>

/* A pure module only computes and records steps that do, so a worker has it too. */
typedef enum {
    GMM_IN_SANDBOX = 1,
    GMM_IN_HOST = 2,
    GMM_IN_WORKER = 4,
    GMM_PURE = GMM_IN_SANDBOX | GMM_IN_WORKER,
    GMM_IN_ALL = GMM_PURE | GMM_IN_HOST,
} gmm_module_place;

#define GMM_MODULES(X)                                                                             \
    X(bake, GMM_PURE)                                                                              \
    X(check, GMM_IN_ALL)                                                                           \
    X(draw, GMM_IN_SANDBOX)                                                                        \
    X(dress, GMM_IN_SANDBOX)                                                                       \
    X(figure, GMM_IN_SANDBOX)                                                                      \
    X(files, GMM_IN_SANDBOX)                                                                       \
    X(font, GMM_IN_SANDBOX)                                                                        \
    X(glsl, GMM_IN_SANDBOX)                                                                        \
    X(fx, GMM_IN_SANDBOX)                                                                          \
    X(host, GMM_IN_HOST)                                                                           \
    X(image, GMM_PURE)                                                                             \
    X(import, GMM_IN_SANDBOX)                                                                      \
    X(json, GMM_IN_ALL)                                                                            \
    X(key, GMM_IN_SANDBOX)                                                                         \
    X(layered, GMM_IN_SANDBOX)                                                                     \
    X(layout, GMM_IN_SANDBOX)                                                                      \
    X(level, GMM_IN_SANDBOX)                                                                       \
    X(look, GMM_PURE)                                                                              \
    X(material, GMM_PURE)                                                                          \
    X(mesh, GMM_PURE)                                                                              \
    X(mp4, GMM_IN_SANDBOX)                                                                         \
    X(net, GMM_IN_HOST)                                                                            \
    X(outline, GMM_PURE)                                                                           \
    X(palette, GMM_PURE)                                                                           \
    X(pack, GMM_IN_SANDBOX)                                                                        \
    X(picture, GMM_IN_SANDBOX)                                                                     \
    X(page, GMM_IN_SANDBOX)                                                                        \
    X(proxy, GMM_IN_SANDBOX)                                                                       \
    X(media, GMM_PURE)                                                                             \
    X(light, GMM_IN_SANDBOX)                                                                       \
    X(live, GMM_IN_HOST)                                                                           \
    X(store, GMM_IN_HOST)                                                                          \
    X(run, GMM_IN_SANDBOX)                                                                         \
    X(session, GMM_IN_HOST)                                                                        \
    X(signature, GMM_IN_SANDBOX)                                                                   \
    X(stdio, GMM_IN_HOST)                                                                          \
    X(step, GMM_PURE)                                                                              \
    X(texture, GMM_IN_SANDBOX)                                                                     \
    X(tiled, GMM_IN_SANDBOX)                                                                       \
    X(video, GMM_IN_SANDBOX)                                                                       \
    X(web, GMM_IN_SANDBOX)                                                                         \
    X(parcel, GMM_IN_ALL)                                                                          \
    X(worker, GMM_PURE)                                                                            \
    X(terminal, GMM_IN_HOST)                                                                       \
    X(text, GMM_IN_ALL)

#define GMM_DECLARE_MODULE(name, place) int gmm_open_##name(lua_State *L);
GMM_MODULES(GMM_DECLARE_MODULE)
