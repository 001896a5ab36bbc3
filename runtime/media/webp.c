#include "media/webp.h"

#include <webp/encode.h>

#include "image/spread.h"

static int append(const uint8_t *bytes, size_t size, const WebPPicture *picture) {
    gmm_buffer_add(picture->custom_ptr, bytes, size);
    return 1;
}

bool gmm_webp_encode(gmm_buffer *out, const gmm_image *image, gmm_webp_desc desc, gmm_error *err) {
    enum { LOSSLESS_EFFORT = 3, OPTIMIZED_EFFORT = 6 }; /* of 9 */
    enum { SLOWEST_METHOD = 5 };
    if (image->width > WEBP_MAX_DIMENSION || image->height > WEBP_MAX_DIMENSION)
        return gmm_fail(err, "WebP holds at most %d pixels a side", WEBP_MAX_DIMENSION);
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigInit(&config) || !WebPPictureInit(&picture))
        return gmm_fail(err, "libwebp is not the version gmm was built with");
    if (desc.quality == GMM_WEBP_LOSSLESS) {
        WebPConfigLosslessPreset(&config, desc.optimize ? OPTIMIZED_EFFORT : LOSSLESS_EFFORT);
    } else {
        config.quality = (float)desc.quality;
        config.method = desc.optimize ? SLOWEST_METHOD : config.method;
    }
    gmm_image source = *image;
    if (desc.spread) {
        source.pixels = gmm_copy(image->pixels, gmm_image_area(image) * sizeof(gmm_pixel));
        gmm_image_spread(&source);
    }
    config.exact = 1;
    config.use_sharp_yuv = 1;
    picture.use_argb = 1;
    picture.width = image->width;
    picture.height = image->height;
    picture.writer = append;
    picture.custom_ptr = out;
    bool ok = WebPPictureImportRGBA(&picture, (const uint8_t *)source.pixels,
                                    image->width * (int)sizeof(gmm_pixel)) &&
              WebPEncode(&config, &picture);
    WebPPictureFree(&picture);
    if (desc.spread)
        free(source.pixels);
    return ok || gmm_fail(err, "libwebp could not encode it (error %d)", picture.error_code);
}
