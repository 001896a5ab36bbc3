#include "key/match.h"

#include <math.h>

#include "core/memory.h"
#include "key/figure.h"

enum { COARSEST = 40, NEAR = 2, ALIKE = 128 };
enum { PULL = 2 }; /* toward the centres of mass, which decide between poses that agree nowhere */

static gmm_image halved(const gmm_image *image) {
    gmm_image half = {(image->width + 1) / 2, (image->height + 1) / 2, NULL};
    half.pixels = GMM_NEW(gmm_pixel, gmm_image_area(&half));
    for (int y = 0; y < half.height; y++)
        for (int x = 0; x < half.width; x++) {
            int r = 0, g = 0, b = 0, a = 0;
            for (int v = 2 * y; v < GMM_MIN(2 * y + 2, image->height); v++)
                for (int u = 2 * x; u < GMM_MIN(2 * x + 2, image->width); u++) {
                    gmm_pixel p = *gmm_image_at(image, u, v);
                    r += p.r * p.a, g += p.g * p.a, b += p.b * p.a, a += p.a;
                }
            if (a)
                *gmm_image_at(&half, x, y) = (gmm_pixel){r / a, g / a, b / a, a / 4};
        }
    return half;
}

/* Overlap counts, and three times as much where the colours are the same. */
static int64_t agreement(const gmm_image *model, const gmm_image *pose, gmm_match at) {
    int64_t sum = 0;
    int from = GMM_MAX(-at.x, 0), to = GMM_MIN(pose->width, model->width - at.x);
    for (int y = GMM_MAX(-at.y, 0); y < GMM_MIN(pose->height, model->height - at.y); y++) {
        const gmm_pixel *a = gmm_image_at(pose, 0, y), *b = gmm_image_at(model, 0, y + at.y);
        int row = 0;
        for (int x = from; x < to; x++) {
            gmm_pixel p = a[x], q = b[x + at.x];
            int unlike = abs(p.r - q.r) + abs(p.g - q.g) + abs(p.b - q.b);
            row += GMM_MIN(p.a, q.a) * (ALIKE / 2 + GMM_MAX(ALIKE - unlike, 0));
        }
        sum += row;
    }
    return sum;
}

gmm_match gmm_match_pose(const gmm_image *model, const gmm_image *pose) {
    gmm_match guess;
    int reach = NEAR, pull = 0;
    int side = GMM_MAX(GMM_MAX(model->width, model->height), GMM_MAX(pose->width, pose->height));
    if (side > COARSEST) {
        gmm_image small_model = halved(model), small_pose = halved(pose);
        guess = gmm_match_pose(&small_model, &small_pose);
        guess.x *= 2, guess.y *= 2;
        free(small_model.pixels);
        free(small_pose.pixels);
    } else {
        gmm_figure a = gmm_figure_measure(model), b = gmm_figure_measure(pose);
        guess = (gmm_match){(int)floorf(a.x - b.x + 0.5F), (int)(a.y - b.y)};
        reach = side / 2, pull = PULL;
    }
    gmm_match best = guess;
    int64_t most = agreement(model, pose, guess);
    for (int y = guess.y - reach; y <= guess.y + reach; y++)
        for (int x = guess.x - reach; x <= guess.x + reach; x++) {
            int64_t score =
                agreement(model, pose, (gmm_match){x, y}) * side / (side + pull * abs(x - guess.x));
            if (score > most)
                most = score, best = (gmm_match){x, y};
        }
    return best;
}
