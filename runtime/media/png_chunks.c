#include "media/png_chunks.h"

#include <libdeflate.h>
#include <math.h>

#include "media/bytes.h"

enum { SIGNATURE = 8, MAX_PROFILE = 1 << 24 };

bool gmm_png_next_chunk(const gmm_picture_file *file, gmm_png_chunk *chunk) {
    size_t at = chunk->data ? chunk->data - file->bytes + chunk->size + 4 : SIGNATURE;
    if (at + GMM_PNG_CHUNK_FRAMING > file->size ||
        gmm_big32(file->bytes + at) > file->size - at - GMM_PNG_CHUNK_FRAMING)
        return false;
    *chunk = (gmm_png_chunk){file->bytes + at + 8, gmm_big32(file->bytes + at)};
    return true;
}

bool gmm_png_chunk_is_sound(gmm_png_chunk chunk) {
    return libdeflate_crc32(0, chunk.data - 4, chunk.size + 4) ==
           gmm_big32(chunk.data + chunk.size);
}

gmm_png_chunk gmm_png_find_chunk(const gmm_picture_file *file, const char *type, size_t least) {
    gmm_png_chunk chunk = {0};
    while (gmm_png_next_chunk(file, &chunk) && !gmm_png_chunk_is(chunk, "IDAT"))
        if (gmm_png_chunk_is(chunk, type) && chunk.size >= least && gmm_png_chunk_is_sound(chunk))
            return chunk;
    return (gmm_png_chunk){0};
}

/* The codes are those of ITU-T H.273. False for those that only video uses. */
static bool read_codes(gmm_profile *profile, const uint8_t codes[4]) {
    enum { SRGB_CURVE = 13 };
    static const double PRIMARIES[][8] = {
        [1] = {0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06},
        [4] = {0.31, 0.316, 0.67, 0.33, 0.21, 0.71, 0.14, 0.08},
        [5] = {0.3127, 0.329, 0.64, 0.33, 0.29, 0.6, 0.15, 0.06},
        [6] = {0.3127, 0.329, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07},
        [7] = {0.3127, 0.329, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07},
        [8] = {0.31, 0.316, 0.681, 0.319, 0.243, 0.692, 0.145, 0.049},
        [9] = {0.3127, 0.329, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046},
        [11] = {0.314, 0.351, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06},
        [12] = {0.3127, 0.329, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06},
        [22] = {0.3127, 0.329, 0.63, 0.34, 0.295, 0.605, 0.155, 0.077},
    };
    static const double GAMMAS[] = {
        [1] = 2.4, [4] = 2.2, [5] = 2.8, [6] = 2.4, [8] = 1, [14] = 2.4, [15] = 2.4, [17] = 2.6};
    double gamma = codes[1] < GMM_COUNT(GAMMAS) ? GAMMAS[codes[1]] : 0;
    if (codes[0] >= GMM_COUNT(PRIMARIES) || PRIMARIES[codes[0]][0] == 0 ||
        (gamma == 0 && codes[1] != SRGB_CURVE) || codes[2] != 0 || codes[3] != 1)
        return false;
    *profile = (gmm_profile){.gamma = gamma};
    memcpy(profile->primaries, PRIMARIES[codes[0]], sizeof profile->primaries);
    return true;
}

/* The caller frees it. NULL if it is damaged. */
static uint8_t *inflate_profile(gmm_png_chunk chunk, size_t *size) {
    size_t start =
        strnlen((const char *)chunk.data, chunk.size) + 2; /* after a name and a method */
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    enum libdeflate_result result = LIBDEFLATE_INSUFFICIENT_SPACE;
    uint8_t *icc = NULL;
    for (size_t room = 1 << 12;
         start < chunk.size && result == LIBDEFLATE_INSUFFICIENT_SPACE && room <= MAX_PROFILE;
         room *= 16) {
        icc = gmm_realloc(icc, room, 1);
        result = libdeflate_zlib_decompress(inflater, chunk.data + start, chunk.size - start, icc,
                                            room, size);
    }
    libdeflate_free_decompressor(inflater);
    if (result == LIBDEFLATE_SUCCESS)
        return icc;
    free(icc);
    return NULL;
}

/* A gamma of about 2.2, alone or with sRGB's primaries, is how older programs say sRGB. */
static void read_gamma(gmm_profile *profile, const gmm_picture_file *file) {
    static const double UNIT = 100000;
    gmm_png_chunk power = gmm_png_find_chunk(file, "gAMA", 4);
    if (!power.data || !gmm_big32(power.data))
        return;
    gmm_png_chunk places = gmm_png_find_chunk(file, "cHRM", 32);
    double gamma = UNIT / gmm_big32(power.data);
    gmm_profile given = {.gamma = gamma};
    bool usual = fabs(gamma / 2.2 - 1) < (places.data ? 0.011 : 0.05);
    for (size_t i = 0; places.data && i < GMM_COUNT(given.primaries); i++) {
        given.primaries[i] = gmm_big32(places.data + 4 * i) / UNIT;
        usual &= fabs(given.primaries[i] - GMM_SRGB_PRIMARIES[i]) < 0.002;
    }
    if (!usual)
        *profile = given;
}

bool gmm_png_find_conversion(const gmm_picture_file *file, int samples,
                             const gmm_conversion **found, gmm_error *err) {
    enum { COLOR_TYPE = 9, HAS_COLOR = 2, PQ = 16, HLG = 18 };
    gmm_png_chunk header = gmm_png_find_chunk(file, "IHDR", COLOR_TYPE + 1);
    *found = NULL;
    if (!file->profiles || !header.data)
        return true;
    samples |= header.data[COLOR_TYPE] & HAS_COLOR ? GMM_SAMPLES_RGB : GMM_SAMPLES_GREY;
    gmm_png_chunk codes = gmm_png_find_chunk(file, "cICP", 4);
    if (codes.data && (codes.data[1] == PQ || codes.data[1] == HLG))
        return gmm_fail(err, "this is an HDR picture; save it as sRGB, or load it as data");
    gmm_profile profile = {0};
    uint8_t *icc = NULL;
    if (!codes.data || !read_codes(&profile, codes.data)) {
        gmm_png_chunk packed = gmm_png_find_chunk(file, "iCCP", 0);
        profile.icc = icc = packed.data ? inflate_profile(packed, &profile.icc_size) : NULL;
        if (!icc && !gmm_png_find_chunk(file, "sRGB", 0).data)
            read_gamma(&profile, file);
    }
    bool ok = gmm_profiles_find(file->profiles, &profile, samples, found, err);
    free(icc);
    return ok;
}
