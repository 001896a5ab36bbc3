/* An order of drawing that is right at every pixel for any choice of gear.

   Gear is drawn once all that lies behind it has been. Where each of several waits for another,
   one is drawn anyway, and its pixels that still waited are drawn again by a later sprite. */
#include "dress/dressing.h"

typedef struct {
    gmm_dressing *job;
    int count;
    /* The fragments by pixel, and within a pixel from back to front. */
    gmm_rect area;
    uint32_t *stacked, *ends;
    /* For each fragment. */
    uint8_t *behind; /* how many are not yet drawn */
    bool *drawn;
    /* For each piece of gear. */
    size_t *left, *ready;
    uint32_t *hidden; /* [a * count + b]: the undrawn fragments of a that lie behind one of b's */
} ordering;

static size_t pixel_of(const ordering *o, const gmm_fragment *at) {
    return (size_t)(at->y - o->area.y) * o->area.width + (at->x - o->area.x);
}

/* Of two in one plane, the one that was modelled later is in front. */
static bool is_behind(const gmm_dressing *job, const gmm_fragment *a, const gmm_fragment *b) {
    if (fabsf(a->nearness - b->nearness) > GMM_SAME_PLANE)
        return a->nearness < b->nearness;
    return b->gear && gmm_samples_at(&job->gear[a->gear].samples, a->x, a->y).part <
                          gmm_samples_at(&job->gear[b->gear].samples, b->x, b->y).part;
}

static void stack_fragments(ordering *o) {
    const gmm_fragment *all = o->job->fragments.items;
    size_t count = o->job->fragments.count;
    for (size_t i = 0; i < count; i++)
        o->area = gmm_rect_with(o->area, all[i].x, all[i].y);
    size_t pixels = (size_t)o->area.width * o->area.height;
    o->ends = GMM_NEW(uint32_t, pixels + 1);
    o->stacked = GMM_NEW(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        o->ends[pixel_of(o, &all[i]) + 1]++;
    for (size_t i = 0; i < pixels; i++)
        o->ends[i + 1] += o->ends[i];
    uint32_t *starts = gmm_copy(o->ends, pixels * sizeof *starts);
    for (size_t i = 0; i < count; i++) {
        size_t pixel = pixel_of(o, &all[i]), to = o->ends[pixel]++;
        for (; to > starts[pixel] && is_behind(o->job, &all[i], &all[o->stacked[to - 1]]); to--)
            o->stacked[to] = o->stacked[to - 1];
        o->stacked[to] = (uint32_t)i;
    }
    free(starts);
}

/* Makes the fragments in front of this one wait for it (1), or stop waiting (-1). */
static void hold_up(ordering *o, size_t index, int change) {
    const gmm_fragment *all = o->job->fragments.items, *own = &all[index];
    for (size_t i = o->ends[pixel_of(o, own)] - 1; o->stacked[i] != index; i--) {
        size_t front = o->stacked[i];
        int gear = all[front].gear;
        if (!gmm_worn_together(o->job, own->gear, gear))
            continue;
        o->hidden[own->gear * o->count + gear] += change;
        o->ready[gear] -= !o->behind[front] && !o->drawn[front];
        o->behind[front] += change;
        o->ready[gear] += !o->behind[front] && !o->drawn[front];
    }
}

/* A turret is one sprite, whatever the body's facing. */
static bool can_split(const ordering *o, int gear) {
    return !o->job->desc->gear[gear].turns &&
           o->job->gear[gear].sprite_count + 1 < GMM_MAX_GEAR_SPRITES;
}

static void draw(ordering *o, int gear, int order) {
    gmm_worn *worn = &o->job->gear[gear];
    bool whole = !can_split(o, gear);
    for (size_t i = worn->first; i < worn->first + worn->count; i++) {
        if (o->drawn[i] || (o->behind[i] && !whole))
            continue;
        o->drawn[i] = true;
        o->left[gear]--;
        o->ready[gear] -= !o->behind[i];
        o->job->fragments.items[i].number = (uint8_t)worn->sprite_count;
        hold_up(o, i, -1);
    }
    worn->orders[worn->sprite_count++] = order;
}

/* How good it is to draw this gear next. Best is gear that waits for nothing. Then comes the split
   that frees the most others, so that one cape is split and not ten swords. Last is being wrong. */
static double merit(const ordering *o, int gear) {
    double share = (double)o->ready[gear] / (double)o->left[gear];
    if (o->ready[gear] == o->left[gear])
        return INFINITY;
    if (!o->ready[gear] || !can_split(o, gear))
        return -(double)(o->left[gear] - o->ready[gear]);
    int tangled = 0;
    for (int other = 0; other < o->count; other++)
        tangled += o->hidden[gear * o->count + other] && o->hidden[other * o->count + gear];
    return (double)tangled / (1 + 4 * o->job->gear[gear].sprite_count) * share;
}

static int next_gear(const ordering *o) {
    int best = -1;
    double most = -INFINITY;
    for (int gear = 0; gear < o->count; gear++) {
        double own = o->left[gear] ? merit(o, gear) : -INFINITY;
        if (own > most)
            best = gear, most = own;
    }
    return best;
}

void gmm_order_gear(gmm_dressing *job) {
    size_t count = job->desc->count, fragments = job->fragments.count;
    ordering o = {job,
                  (int)count,
                  .behind = GMM_NEW(uint8_t, fragments),
                  .drawn = GMM_NEW(bool, fragments),
                  .left = GMM_NEW(size_t, count),
                  .ready = GMM_NEW(size_t, count),
                  .hidden = GMM_NEW(uint32_t, count * count)};
    stack_fragments(&o);
    for (size_t gear = 0; gear < count; gear++)
        o.left[gear] = o.ready[gear] = job->gear[gear].count;
    for (size_t i = 0; i < fragments; i++)
        hold_up(&o, i, 1);
    for (int gear = 0, order = 0; gear >= 0; gear = next_gear(&o))
        draw(&o, gear, order++);
    free(o.hidden);
    free(o.ready);
    free(o.left);
    free(o.drawn);
    free(o.behind);
    free(o.stacked);
    free(o.ends);
}
