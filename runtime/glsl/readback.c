/* Each read waits for the driver, and on a GPU crosses the bus, so reads are few and small. */
#include "glsl/render.h"

#include <math.h>
#include <string.h>

#include "glsl/unpremultiply.h"

enum { BAND_BYTES = 256 << 10 }; /* read at a time, so that they stay in the CPU's cache */
enum { CUT_SHORT = 2 };          /* as scripts/shaders/runner/main.glsl writes it */

static void note(gmm_gl_flaws *flaws, int x, int y) {
    if (flaws->count++ == 0) {
        flaws->x = x;
        flaws->y = y;
    }
}

/* OpenGL ES promises only four channels, and one more format of the driver's choice. */
static bool reads_one_byte(void) {
    GLint format = 0, type = 0;
    glGetIntegerv(GL_IMPLEMENTATION_COLOR_READ_FORMAT, &format);
    glGetIntegerv(GL_IMPLEMENTATION_COLOR_READ_TYPE, &type);
    return format == GL_RED && type == GL_UNSIGNED_BYTE;
}

static bool is_zero(const uint8_t *bytes, size_t size) {
    return !bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0;
}

void gmm_gl_read_flaws(const gmm_gl_surface *surface, int face, gmm_gl_flaws *not_finite,
                       gmm_gl_flaws *cut_short) {
    gmm_gl_attach(surface, face);
    glReadBuffer(GL_COLOR_ATTACHMENT1);
    int width = surface->width, unit = reads_one_byte() ? 1 : 4, band = BAND_BYTES / unit / width;
    uint8_t *marks = gmm_realloc(NULL, BAND_BYTES, 1);
    for (int y = 0; y < surface->height; y += band) {
        int rows = GMM_MIN(band, surface->height - y), count = rows * width;
        glReadPixels(0, y, width, rows, unit == 1 ? GL_RED : GL_RGBA, GL_UNSIGNED_BYTE, marks);
        if (is_zero(marks, (size_t)count * unit))
            continue;
        for (int i = 0; i < count; i++) {
            uint8_t mark = marks[(size_t)i * unit];
            if (mark)
                note(mark == CUT_SHORT ? cut_short : not_finite, i % width, y + i / width);
        }
    }
    free(marks);
}

static int16_t to_sample(float value) {
    return isnan(value) ? 0 : (int16_t)lrintf(GMM_CLAMP(value, -1, 1) * INT16_MAX);
}

static void encode(gmm_pixel *out, const float *colors, size_t count, gmm_gl_encoding encoding) {
    if (encoding != GMM_GL_SOUND) {
        GMM_SIMD_CALL(gmm_gl_unpremultiply)(out, colors, count, encoding == GMM_GL_GLOW);
        return;
    }
    for (size_t i = 0; i < count; i++, colors += 4)
        memcpy(&out[i], (int16_t[]){to_sample(colors[0]), to_sample(colors[1])}, sizeof *out);
}

void gmm_gl_read_pixels(const gmm_gl_surface *surface, gmm_gl_encoding encoding,
                        gmm_pixel *pixels) {
    int width = surface->width, height = surface->height;
    gmm_gl_attach(surface, 0);
    glReadBuffer(GL_COLOR_ATTACHMENT0);
    if (gmm_gl_is_drawn_as_bytes(encoding)) {
        glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        return;
    }
    int band = BAND_BYTES / (4 * (int)sizeof(float)) / width;
    float *colors = gmm_alloc(BAND_BYTES, 1);
    for (int y = 0; y < height; y += band) {
        int rows = GMM_MIN(band, height - y);
        glReadPixels(0, y, width, rows, GL_RGBA, GL_FLOAT, colors);
        encode(pixels + (size_t)y * width, colors, (size_t)rows * width, encoding);
    }
    free(colors);
}
