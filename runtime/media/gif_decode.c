/* giflib unpacks each frame's indices; frames are put together here as browsers do it. */
#include "media/decode.h"

#include <gif_lib.h>
#include <string.h>

enum { MAX_FILM_BYTES = 1 << 30 };

typedef struct {
    const uint8_t *bytes;
    size_t left;
    bool cut_short;
    GifFileType *gif;
    GraphicsControlBlock control; /* of the next frame */
    gmm_sprite canvas;
    gmm_film film;
    gmm_error *err;
} decoder;

static const GraphicsControlBlock NO_CONTROL = {.TransparentColor = NO_TRANSPARENT_COLOR};

static int read_bytes(GifFileType *gif, GifByteType *to, int wanted) {
    decoder *self = gif->UserData;
    size_t size = GMM_MIN((size_t)wanted, self->left);
    self->cut_short |= size < (size_t)wanted;
    memcpy(to, self->bytes, size);
    self->bytes += size;
    self->left -= size;
    return (int)size;
}

static bool damaged(const decoder *self, int code) {
    const char *cause = self->cut_short ? "the file is cut short" : GifErrorString(code);
    return gmm_fail(self->err, "damaged GIF: %s", cause ? cause : "a block is not valid");
}

static bool read_extension(decoder *self) {
    int code;
    GifByteType *block;
    if (!DGifGetExtension(self->gif, &code, &block))
        return damaged(self, self->gif->Error);
    if (block && code == GRAPHICS_EXT_FUNC_CODE)
        DGifExtensionToGCB(block[0], block + 1, &self->control);
    if (block && code == APPLICATION_EXT_FUNC_CODE && block[0] == 11)
        self->film.loops |= memcmp(block + 1, "NETSCAPE2.0", 11) == 0;
    while (block)
        if (!DGifGetExtensionNext(self->gif, &block))
            return damaged(self, self->gif->Error);
    return true;
}

static bool draw_rows(decoder *self, const gmm_image *canvas) {
    static const int FIRST_ROW[] = {0, 4, 2, 1}, ROW_STEP[] = {8, 8, 4, 2};
    const GifImageDesc *frame = &self->gif->Image;
    const ColorMapObject *map = frame->ColorMap ? frame->ColorMap : self->gif->SColorMap;
    if (!map)
        return damaged(self, D_GIF_ERR_NO_COLOR_MAP);
    gmm_pixel palette[256] = {0}, row[GMM_IMAGE_MAX_SIDE];
    for (int i = 0; i < map->ColorCount; i++)
        palette[i] = (gmm_pixel){map->Colors[i].Red, map->Colors[i].Green, map->Colors[i].Blue,
                                 i == self->control.TransparentColor ? 0 : 255};
    GifPixelType indices[GMM_IMAGE_MAX_SIDE];
    for (int pass = 0; pass < (frame->Interlace ? 4 : 1); pass++) {
        for (int y = FIRST_ROW[pass]; y < frame->Height;
             y += frame->Interlace ? ROW_STEP[pass] : 1) {
            if (!DGifGetLine(self->gif, indices, frame->Width))
                return damaged(self, self->gif->Error);
            for (int x = 0; x < frame->Width; x++)
                row[x] = palette[indices[x]];
            gmm_image_blit(canvas, &(gmm_image){frame->Width, 1, row}, frame->Left, frame->Top + y,
                           GMM_BLIT_STENCIL);
        }
    }
    return true;
}

static bool read_frame(decoder *self, gmm_buffer *out) {
    const GifImageDesc *frame = &self->gif->Image;
    if (!DGifGetImageHeader(self->gif))
        return damaged(self, self->gif->Error);
    if (!gmm_image_check_size(frame->Width, frame->Height, self->err))
        return false;
    gmm_image canvas = gmm_sprite_layer(&self->canvas, 0);
    size_t size = gmm_sprite_bytes(&self->canvas.info);
    if (self->film.frame_count && out->size + size > MAX_FILM_BYTES)
        return gmm_fail(self->err, "the frames pass the limit of %d MiB", MAX_FILM_BYTES >> 20);
    int disposal = self->control.DisposalMode;
    gmm_pixel *before = disposal == DISPOSE_PREVIOUS ? gmm_copy(canvas.pixels, size) : NULL;
    bool ok = draw_rows(self, &canvas);
    int duration = self->control.DelayTime < 2 ? 100 : self->control.DelayTime * 10;
    gmm_buffer_add(out, &duration, sizeof duration);
    gmm_buffer_add(out, canvas.pixels, size);
    self->film.frame_count++;
    self->control = NO_CONTROL;

    if (before)
        memcpy(canvas.pixels, before, size);
    free(before);
    int width = GMM_MIN(frame->Width, canvas.width - frame->Left);
    int bottom = GMM_MIN(frame->Top + frame->Height, canvas.height);
    for (int y = frame->Top; disposal == DISPOSE_BACKGROUND && width > 0 && y < bottom; y++)
        memset(gmm_image_at(&canvas, frame->Left, y), 0, width * sizeof(gmm_pixel));
    return ok;
}

static bool read_records(decoder *self, gmm_buffer *out, int most_frames) {
    self->film = (gmm_film){self->gif->SWidth, self->gif->SHeight, 0, 0};
    if (!gmm_sprite_create(&self->canvas, self->film.width, self->film.height, self->err))
        return false;
    gmm_buffer_add(out, &self->film, sizeof self->film);
    GifRecordType type = UNDEFINED_RECORD_TYPE;
    while (type != TERMINATE_RECORD_TYPE && self->film.frame_count < most_frames) {
        if (!DGifGetRecordType(self->gif, &type))
            return damaged(self, self->gif->Error);
        if ((type == IMAGE_DESC_RECORD_TYPE && !read_frame(self, out)) ||
            (type == EXTENSION_RECORD_TYPE && !read_extension(self)))
            return false;
    }
    memcpy(out->data, &self->film, sizeof self->film);
    return self->film.frame_count || gmm_fail(self->err, "damaged GIF: it has no frames");
}

static bool decode(gmm_buffer *out, const uint8_t *bytes, size_t size, int most_frames,
                   gmm_error *err) {
    decoder self = {.bytes = bytes, .left = size, .control = NO_CONTROL, .err = err};
    int code = 0;
    self.gif = DGifOpen(&self, read_bytes, &code);
    if (!self.gif)
        return damaged(&self, code);
    bool ok = read_records(&self, out, most_frames);
    DGifCloseFile(self.gif, &code);
    gmm_sprite_free(&self.canvas);
    return ok;
}

bool gmm_gif_decode_film(gmm_buffer *out, const uint8_t *bytes, size_t size, gmm_error *err) {
    return decode(out, bytes, size, INT32_MAX, err);
}

bool gmm_film_frame(gmm_sprite *out, const gmm_film *film, int frame, gmm_error *err) {
    if (frame >= film->frame_count)
        return gmm_fail(err, "there are only %d frames", film->frame_count);
    if (!gmm_sprite_create(out, film->width, film->height, err))
        return false;
    memcpy(out->pixels, gmm_film_duration(film, frame) + 1, gmm_sprite_bytes(&out->info));
    return true;
}

bool gmm_gif_decode(gmm_sprite *out, const uint8_t *bytes, size_t size, gmm_error *err) {
    gmm_buffer film = {0};
    bool ok =
        decode(&film, bytes, size, 1, err) && gmm_film_frame(out, (gmm_film *)film.data, 0, err);
    free(film.data);
    return ok;
}
