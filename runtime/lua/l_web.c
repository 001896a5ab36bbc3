/* The steps that fit a world into one page. */
#include <libdeflate.h>

#include "core/memory.h"
#include "lua/api.h"
#include "lua/modules.h"

static bool run_base64(const gmm_call *call, gmm_value *out, gmm_error *err) {
    (void)err;
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const gmm_buffer *in = &call->inputs[0]->bytes;
    size_t size = (in->size + 2) / 3 * 4;
    out->bytes = (gmm_buffer){gmm_alloc(size, 1), size, size};
    for (size_t from = 0, to = 0; from < in->size; from += 3) {
        size_t count = GMM_MIN(in->size - from, 3);
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++)
            bits |= (uint32_t)in->data[from + i] << (16 - 8 * i);
        for (size_t i = 0; i < 4; i++)
            out->bytes.data[to++] = i <= count ? DIGITS[bits >> (18 - 6 * i) & 63] : '=';
    }
    return true;
}

static int l_base64(lua_State *L) {
    static const gmm_kernel BASE64 = {"base64", run_base64, .keep = GMM_KEEP_SUMMARY,
                                      .bytes = true};
    gmm_step *input = gmm_check_step(L, 1);
    return gmm_push_step(L, (gmm_step_desc){&BASE64, NULL, 0, &input, .input_count = 1});
}

static bool run_gzip(const gmm_call *call, gmm_value *out, gmm_error *err) {
    enum { LEVEL = 6 };
    const gmm_buffer *in = &call->inputs[0]->bytes;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(LEVEL);
    if (!compressor)
        return gmm_fail(err, "out of memory");
    size_t room = libdeflate_gzip_compress_bound(compressor, in->size);
    uint8_t *packed = gmm_alloc(room, 1);
    size_t size = libdeflate_gzip_compress(compressor, in->data, in->size, packed, room);
    libdeflate_free_compressor(compressor);
    out->bytes = (gmm_buffer){packed, size, room};
    return true;
}

static int l_gzip(lua_State *L) {
    static const gmm_kernel GZIP = {"gzip", run_gzip, .bytes = true};
    gmm_step *input = gmm_check_step(L, 1);
    return gmm_push_step(L, (gmm_step_desc){&GZIP, NULL, 0, &input, .input_count = 1});
}

typedef struct {
    int step;
    int wide; /* red and green are the high and low bytes of one number */
} coarsen_options;

static int nearest_multiple(int value, int step, int most) {
    return GMM_MIN((value + step / 2) / step * step, most);
}

static bool run_coarsen(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const coarsen_options *options = call->options;
    const gmm_sprite *src = gmm_call_sprite(call, 0, err);
    if (!src || !gmm_sprite_create(&out->sprite, src->info.width, src->info.height, err))
        return false;
    int step = options->step;
    for (size_t i = 0; i < (size_t)src->info.width * src->info.height; i++) {
        gmm_pixel p = src->pixels[i];
        if (p.a < (options->wide ? 128 : 1)) /* heights end where a scene's soft edges do */
            continue;
        int level = nearest_multiple(p.r << 8 | p.g, step, 65535);
        out->sprite.pixels[i] = options->wide ? (gmm_pixel){level >> 8, level & 255, p.b, 255}
                                              : (gmm_pixel){nearest_multiple(p.r, step, 255),
                                                            nearest_multiple(p.g, step, 255),
                                                            nearest_multiple(p.b, step, 255), 255};
    }
    return true;
}

static int l_coarsen(lua_State *L) {
    static const gmm_kernel COARSEN = {"coarsen", run_coarsen, .keep = GMM_KEEP_SUMMARY};
    gmm_step *input = gmm_check_step(L, 1);
    coarsen_options options = {gmm_check_int(L, 2, "the step", 1, 256), lua_toboolean(L, 3)};
    return gmm_push_step(
        L, (gmm_step_desc){&COARSEN, &options, sizeof options, &input, .input_count = 1});
}

int gmm_open_web(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"base64", l_base64}, {"gzip", l_gzip}, {"coarsen", l_coarsen}, {NULL, NULL}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
