#include "layered/paths.h"

#include <math.h>
#include <string.h>

#include "core/memory.h"

/* Each row of pixels is cut by this many lines, along which coverage is exact. */
enum { LINES = 16 };

typedef struct {
    uint8_t *out;
    gmm_rect rect;
    bool full;
    const gmm_edge *edges;
    size_t count;
} filling;

typedef struct {
    float x;
    int turn;
} crossing;

static int by_x(const void *a, const void *b) {
    const crossing *p = a, *q = b;
    return p->x != q->x ? (p->x > q->x) - (p->x < q->x) : p->turn - q->turn;
}

/* steps[x] is how much more of pixel x is covered than of the one before it. */
static void add_step(float *steps, float x, float by, int width) {
    x = GMM_CLAMP(x, 0, (float)width);
    float whole = floorf(x);
    steps[(int)whole] += by * (1 - (x - whole));
    steps[(int)whole + 1] += by * (x - whole);
}

static void scan_line(float *steps, const filling *job, const gmm_edge *const *edges, size_t count,
                      float y, crossing *found) {
    size_t crossed = 0;
    for (size_t i = 0; i < count; i++) {
        const gmm_edge *e = edges[i];
        if ((e->y0 <= y) != (e->y1 <= y))
            found[crossed++] = (crossing){e->x0 + (e->x1 - e->x0) * ((y - e->y0) / (e->y1 - e->y0)),
                                          e->y1 > e->y0 ? 1 : -1};
    }
    qsort(found, crossed, sizeof *found, by_x);
    int winding = 0, counted = crossed && edges[0]->nonzero ? ~0 : 1;
    for (size_t i = 0; i < crossed; i++) {
        bool was_in = winding & counted;
        winding += found[i].turn;
        if (was_in != ((winding & counted) != 0))
            add_step(steps, found[i].x - (float)job->rect.x, (was_in ? -1.0F : 1.0F) / LINES,
                     job->rect.width);
    }
}

static float combine(int operation, float so_far, float shape) {
    float both = so_far * shape;
    return operation == GMM_PATH_INTERSECT  ? both
           : operation == GMM_PATH_SUBTRACT ? so_far - both
           : operation == GMM_PATH_UNITE    ? so_far + shape - both
                                            : so_far + shape - 2 * both;
}

static void fill_row(void *context, size_t row) {
    const filling *job = context;
    int width = job->rect.width;
    float top = (float)(job->rect.y + (int)row);
    float *cover = GMM_NEW(float, 2 * width + 2), *steps = cover + width;
    const gmm_edge **near = (const gmm_edge **)gmm_realloc(NULL, job->count + 1, sizeof *near);
    crossing *found = gmm_realloc(NULL, job->count + 1, sizeof *found);
    for (int x = 0; x < width; x++)
        cover[x] = job->full;
    for (size_t next = 0; next < job->count;) {
        const gmm_edge *first = &job->edges[next];
        size_t count = 0;
        for (; next < job->count && job->edges[next].shape == first->shape; next++) {
            const gmm_edge *e = &job->edges[next];
            if (GMM_MAX(e->y0, e->y1) > top && GMM_MIN(e->y0, e->y1) < top + 1)
                near[count++] = e;
        }
        if (!count && first->operation != GMM_PATH_INTERSECT)
            continue;
        memset(steps, 0, (width + 2) * sizeof *steps);
        for (int line = 0; line < LINES; line++)
            scan_line(steps, job, near, count, top + ((float)line + 0.5F) / LINES, found);
        float shape = 0;
        for (int x = 0; x < width; x++)
            cover[x] = combine(first->operation, cover[x], shape += steps[x]);
    }
    for (int x = 0; x < width; x++)
        job->out[row * width + x] = gmm_byte(cover[x]);
    free(found);
    free((void *)near);
    free(cover);
}

void gmm_paths_fill(uint8_t *out, gmm_rect rect, bool full, const gmm_edge *edges, size_t count,
                    gmm_pool *pool) {
    gmm_pool_for(pool, rect.height, fill_row, &(filling){out, rect, full, edges, count});
}
