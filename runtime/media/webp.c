#include "media/webp.h"

#include <webp/encode.h>

static int append(const uint8_t *bytes, size_t size, const WebPPicture *picture) {
    gmm_buffer_add(picture->custom_ptr, bytes, size);
    return 1;
}

bool gmm_webp_encode(gmm_buffer *out, const gmm_image *image, int quality, gmm_error *err) {
    enum { LOSSLESS_EFFORT = 3 }; /* of 9; more takes several times as long for a few percent */
    if (image->width > WEBP_MAX_DIMENSION || image->height > WEBP_MAX_DIMENSION)
        return gmm_fail(err, "WebP holds at most %d pixels a side", WEBP_MAX_DIMENSION);
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigInit(&config) || !WebPPictureInit(&picture))
        return gmm_fail(err, "libwebp is not the version gmm was built with");
    if (quality == GMM_WEBP_LOSSLESS)
        WebPConfigLosslessPreset(&config, LOSSLESS_EFFORT);
    else
        config.quality = (float)quality;
    config.exact = 1;
    config.use_sharp_yuv = 1;
    picture.use_argb = 1;
    picture.width = image->width;
    picture.height = image->height;
    picture.writer = append;
    picture.custom_ptr = out;
    bool ok = WebPPictureImportRGBA(&picture, (const uint8_t *)image->pixels,
                                    image->width * (int)sizeof(gmm_pixel)) &&
              WebPEncode(&config, &picture);
    WebPPictureFree(&picture);
    return ok || gmm_fail(err, "libwebp could not encode it (error %d)", picture.error_code);
}
