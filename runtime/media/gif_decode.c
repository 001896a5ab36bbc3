/* giflib unpacks each frame's indices. */
#include "media/decode.h"

#include <gif_lib.h>
#include <string.h>

typedef struct {
    const uint8_t *bytes;
    size_t left;
    bool cut_short;
    GifFileType *gif;
    GraphicsControlBlock control; /* of the next frame */
    gmm_reel *reel;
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
        self->reel->loops |= memcmp(block + 1, "NETSCAPE2.0", 11) == 0;
    while (block)
        if (!DGifGetExtensionNext(self->gif, &block))
            return damaged(self, self->gif->Error);
    return true;
}

static bool draw_rows(decoder *self, const gmm_image *patch) {
    static const int FIRST_ROW[] = {0, 4, 2, 1}, ROW_STEP[] = {8, 8, 4, 2};
    const GifImageDesc *frame = &self->gif->Image;
    const ColorMapObject *map = frame->ColorMap ? frame->ColorMap : self->gif->SColorMap;
    if (!map)
        return damaged(self, D_GIF_ERR_NO_COLOR_MAP);
    gmm_pixel palette[256] = {0};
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
                *gmm_image_at(patch, x, y) = palette[indices[x]];
        }
    }
    return true;
}

static bool read_frame(decoder *self) {
    const GifImageDesc *frame = &self->gif->Image;
    gmm_sprite patch;
    if (!DGifGetImageHeader(self->gif))
        return damaged(self, self->gif->Error);
    /* As in browsers, the picture is at least as large as its first frame. */
    if (!self->reel->frame_count &&
        !gmm_sprite_create(&self->reel->canvas,
                           GMM_MAX(self->gif->SWidth, frame->Left + frame->Width),
                           GMM_MAX(self->gif->SHeight, frame->Top + frame->Height), self->err))
        return false;
    if (!gmm_sprite_create(&patch, frame->Width, frame->Height, self->err))
        return false;
    int disposal = self->control.DisposalMode;
    gmm_cue cue = {frame->Left, frame->Top, GMM_BLIT_STENCIL,
                   disposal == DISPOSE_BACKGROUND ? GMM_DISPOSE_CLEAR
                   : disposal == DISPOSE_PREVIOUS ? GMM_DISPOSE_RESTORE
                                                  : GMM_DISPOSE_KEEP,
                   self->control.DelayTime * 10};
    gmm_image image = gmm_sprite_layer(&patch, 0);
    bool ok = draw_rows(self, &image) && gmm_reel_add(self->reel, &image, cue, self->err);
    gmm_sprite_free(&patch);
    self->control = NO_CONTROL;
    return ok;
}

static bool read_records(decoder *self) {
    gmm_reel *reel = self->reel;
    if (!gmm_image_check_size(GMM_MAX(self->gif->SWidth, 1), GMM_MAX(self->gif->SHeight, 1),
                              self->err))
        return false;
    GifRecordType type = UNDEFINED_RECORD_TYPE;
    while (type != TERMINATE_RECORD_TYPE && reel->frame_count < reel->most_frames) {
        if (!DGifGetRecordType(self->gif, &type))
            return damaged(self, self->gif->Error);
        if ((type == IMAGE_DESC_RECORD_TYPE && !read_frame(self)) ||
            (type == EXTENSION_RECORD_TYPE && !read_extension(self)))
            return false;
    }
    return true;
}

bool gmm_gif_play(gmm_reel *reel, const gmm_picture_file *file, gmm_error *err) {
    decoder self = {file->bytes, file->size, .control = NO_CONTROL, .reel = reel, .err = err};
    int code = 0;
    self.gif = DGifOpen(&self, read_bytes, &code);
    if (!self.gif)
        return damaged(&self, code);
    bool ok = read_records(&self);
    DGifCloseFile(self.gif, &code);
    return ok;
}
