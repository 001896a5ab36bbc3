#include "media/decode.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

#include "media/exif.h"

typedef struct {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
    const uint8_t *bytes;
    bool in_pixels;
    int orientation;
    uint8_t *icc;
    unsigned icc_size;
    gmm_error *err;
} decoder;

static void on_error(j_common_ptr common) {
    decoder *self = (decoder *)common;
    char message[JMSG_LENGTH_MAX];
    self->errors.format_message(common, message);
    gmm_error_set(self->err, "damaged JPEG: %s",
                  self->errors.msg_code == JWRN_JPEG_EOF ? "the file is cut short" : message);
    longjmp(self->escape, 1);
}

/* Some cameras pad a scan with zeros. Other bytes left over mean that it was misread. */
static bool skipped_only_zeros(const decoder *self) {
    const uint8_t *end = self->jpeg.src->next_input_byte;
    for (int back = 1; back <= self->errors.msg_parm.i[0]; back++)
        if (back > end - self->bytes || end[-back])
            return false;
    return true;
}

/* libjpeg only warns of lost pixels, and paints them grey. Oddities in headers do no harm: some
   phones leave a scan's progression fields empty. */
static void on_message(j_common_ptr common, int level) {
    const decoder *self = (decoder *)common;
    int code = self->errors.msg_code;
    bool harmless = !self->in_pixels || code == JWRN_NOT_SEQUENTIAL ||
                    (code == JWRN_EXTRANEOUS_DATA && skipped_only_zeros(self));
    if (level < 0 && (!harmless || code == JWRN_JPEG_EOF))
        on_error(common);
}

/* Adobe's files store ink inverted, and others are made to. Without a profile, each ink simply
   takes its share of the light, as in browsers. */
static void ink_to_light(const gmm_image *image, bool inverted, const gmm_conversion *conversion) {
    size_t area = gmm_image_area(image);
    uint8_t *inks = (uint8_t *)image->pixels;
    for (size_t i = 0; !inverted && i < area * sizeof(gmm_pixel); i++)
        inks[i] ^= 255;
    gmm_conversion_apply(conversion, inks, image);
    for (size_t i = 0; i < area; i++) {
        gmm_pixel p = image->pixels[i];
        int black = conversion ? 255 : p.a;
        image->pixels[i] =
            (gmm_pixel){(uint8_t)((p.r * black + 127) / 255), (uint8_t)((p.g * black + 127) / 255),
                        (uint8_t)((p.b * black + 127) / 255), 255};
    }
}

static bool to_srgb(const decoder *self, const gmm_image *image, gmm_profiles *profiles) {
    gmm_profile profile = {.icc = self->icc, .icc_size = self->icc_size};
    if (self->jpeg.out_color_space != JCS_CMYK) {
        int samples = self->jpeg.num_components == 1 ? GMM_SAMPLES_GREY : GMM_SAMPLES_RGB;
        return gmm_profiles_apply(profiles, &profile, samples, image, self->err);
    }
    const gmm_conversion *conversion;
    if (!gmm_profiles_find(profiles, &profile, GMM_SAMPLES_INK, &conversion, self->err))
        return false;
    ink_to_light(image, self->jpeg.saw_Adobe_marker, conversion);
    return true;
}

static bool read_image(decoder *self, gmm_sprite *out, const gmm_picture_file *file) {
    j_decompress_ptr jpeg = &self->jpeg;
    if (setjmp(self->escape))
        return false;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, file->bytes, file->size);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_save_markers(jpeg, JPEG_APP0 + 2, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    jpeg_read_icc_profile(jpeg, &self->icc, &self->icc_size);
    if (!gmm_sprite_create(out, jpeg->image_width, jpeg->image_height, self->err))
        return false;
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (!self->orientation && marker->marker == JPEG_APP0 + 1)
            self->orientation = gmm_exif_orientation(marker->data, marker->data_length);
    if (jpeg->out_color_space != JCS_CMYK)
        jpeg->out_color_space = JCS_EXT_RGBA;
    self->in_pixels = true;
    jpeg_start_decompress(jpeg);
    gmm_image image = gmm_sprite_layer(out, 0);
    for (int y = 0; y < image.height; y++)
        jpeg_read_scanlines(jpeg, &(JSAMPROW){(JSAMPROW)gmm_image_at(&image, 0, y)}, 1);
    jpeg_finish_decompress(jpeg);
    return to_srgb(self, &image, file->profiles);
}

bool gmm_jpeg_decode(gmm_sprite *out, const gmm_picture_file *file, gmm_error *err) {
    decoder self = {.bytes = file->bytes, .err = err};
    self.jpeg.err = jpeg_std_error(&self.errors);
    self.errors.error_exit = on_error;
    self.errors.emit_message = on_message;
    *out = (gmm_sprite){0};
    bool ok = read_image(&self, out, file);
    jpeg_destroy_decompress(&self.jpeg);
    free(self.icc);
    if (ok)
        gmm_turn_upright(out, self.orientation);
    else
        gmm_sprite_free(out);
    return ok;
}
