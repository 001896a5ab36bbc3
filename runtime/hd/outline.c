/* An outline of any width, from each cell's distance to the nearest edge. It lies inside the
   silhouette, and on the farther of two surfaces that are far apart. */
#include "hd/points.h"
#include "raster/samples.h"

typedef struct {
    int16_t x, y;
} offset;

enum { FAR = 10000 };

static int length2(offset o) {
    return o.x * o.x + o.y * o.y;
}

/* Danielsson, "Euclidean distance mapping", 1980. The outermost cells stay as they are. */
static void spread(offset *nearest, int width, int height) {
    for (int way = 1; way >= -1; way -= 2) {
        const int steps[][2] = {{-way, 0}, {-1, -way}, {0, -way}, {1, -way}, {way, 0}};
        for (int y = way > 0 ? 1 : height - 2; y > 0 && y < height - 1; y += way) {
            for (int pass = 0; pass < 2; pass++) {
                int along = pass ? -way : way;
                for (int x = along > 0 ? 1 : width - 2; x > 0 && x < width - 1; x += along) {
                    offset *here = &nearest[(size_t)y * width + x];
                    for (int i = pass ? 4 : 0; i < 4 + pass; i++) {
                        offset other = here[steps[i][1] * width + steps[i][0]];
                        other = (offset){(int16_t)(other.x + steps[i][0]),
                                         (int16_t)(other.y + steps[i][1])};
                        *here = length2(other) < length2(*here) ? other : *here;
                    }
                }
            }
        }
    }
}

/* Whether a cell is clear, or much nearer than a neighbour of another part. */
static bool is_edge(const gmm_samples *cells, int x, int y, bool inner) {
    static const int NEIGHBOURS[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    gmm_sample here = gmm_samples_at(cells, x, y);
    bool edge = !inner && !here.hits;
    for (int i = 0; inner && i < 4; i++)
        edge |= gmm_sample_overhangs(
            here, gmm_samples_at(cells, x + NEIGHBOURS[i][0], y + NEIGHBOURS[i][1]));
    return edge;
}

uint8_t *gmm_hd_outline(const gmm_stage *stage, const gmm_scan *scan) {
    gmm_bake_desc twice = {.camera = stage->desc->camera};
    gmm_camera *camera = &twice.camera;
    *camera = (gmm_camera){{2 * camera->right.x, 2 * camera->right.y},
                           {2 * camera->down.x, 2 * camera->down.y},
                           2 * camera->rise};
    gmm_samples cells;
    gmm_error err;
    if (!gmm_samples_take(&cells, stage->model, &twice, stage->pool, &err))
        return NULL;
    int columns = 2 * scan->area.width, rows = 2 * scan->area.height, width = columns + 2,
        height = rows + 2;
    uint8_t *inked = GMM_NEW(uint8_t, (size_t)columns * rows);
    offset *nearest = GMM_NEW(offset, (size_t)width * height);
    float reach = GMM_MAX(2 * stage->desc->outline_width / stage->pixel, 2);
    for (int inner = 0; inner < 2; inner++) {
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                nearest[(size_t)y * width + x] =
                    is_edge(&cells, 2 * scan->area.x + x - 1, 2 * scan->area.y + y - 1, inner)
                        ? (offset){0, 0}
                        : (offset){FAR, FAR};
        spread(nearest, width, height);
        for (int y = 0; y < rows; y++) {
            for (int x = 0; x < columns; x++) {
                float distance = sqrtf((float)length2(nearest[(size_t)(y + 1) * width + x + 1]));
                uint8_t ink = gmm_byte(inner ? 0.7F * GMM_MIN(0.35F * reach + 0.5F - distance, 1)
                                             : reach + 1 - distance),
                        *to = &inked[(size_t)y * columns + x];
                *to = GMM_MAX(*to, ink);
            }
        }
    }
    free(nearest);
    gmm_samples_free(&cells);
    return inked;
}
