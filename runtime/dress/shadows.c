/* A ground shadow in parts that never overlap, whatever is worn.

   Each pixel has a set of casters. The body's pixels are its own, and so are those of gear that
   shares them only within its slot. The other sets become sprites that are drawn when any of their
   casters is worn. Only the largest do, so that their number follows that of the gear, and each of
   the rest joins whichever part is most often drawn when it should be. */
#include <string.h>

#include "dress/dressing.h"

enum { SHARED_FOR_EACH_GEAR = 2, WORDS = GMM_MAX_GEAR / 32 };

typedef struct {
    gmm_gear_set casters;
    int x, y;
} shadow_pixel;

/* The pixels that have one set of casters. */
typedef struct {
    const shadow_pixel *pixels;
    size_t count;
} patch;

typedef struct {
    int gear, number;
    gmm_sprite shadow;
    gmm_dots own; /* if it is a facing with a part of its own */
} pose;

typedef struct {
    gmm_dressing *job;
    GMM_LIST(pose) poses; /* the body's is first */
    int slot_count, slot_sizes[GMM_MAX_GEAR];
    GMM_LIST(shadow_pixel) pixels;
    gmm_dots *own, *shared;
    gmm_gear_set *shared_casters;
    int shared_count;
} sharing;

static bool has(const gmm_gear_set *set, int gear) {
    return (uint32_t)set->words[gear / 32] >> gear % 32 & 1;
}

static void include(gmm_gear_set *set, int gear) {
    set->words[gear / 32] |= (int)(1U << gear % 32);
}

static bool cast(pose *it, gmm_dressing *job) {
    gmm_model model = gmm_gear_pose(job, it->gear, it->number, gmm_gear_poses(job, it->gear));
    gmm_keep_casters((gmm_triangle *)model.triangles, &model);
    bool ok = !model.triangle_count ||
              gmm_bake_shadow(&it->shadow, &model, &job->desc->look, job->pool, job->err);
    free((void *)model.triangles);
    return ok;
}

static gmm_rect area_of(const gmm_sprite *shadow) {
    const gmm_sprite_info *info = &shadow->info;
    return (gmm_rect){-(int)info->pivot_x, -(int)info->pivot_y, info->width, info->height};
}

static bool covers(const pose *it, int x, int y) {
    gmm_rect area = area_of(&it->shadow);
    x -= area.x, y -= area.y;
    return x >= 0 && y >= 0 && x < area.width && y < area.height &&
           it->shadow.pixels[(size_t)y * area.width + x].a;
}

/* A turret counts as a caster where half of its facings are. But where no other slot can throw
   shadow, each facing may have its own. */
static void share_pixel(sharing *s, int x, int y) {
    gmm_dot dot = {x, y, GMM_SHADOW_COLOR};
    if (covers(s->poses.items, x, y)) {
        GMM_PUSH(s->own[0], dot);
        return;
    }
    const pose *end = s->poses.items + s->poses.count;
    int slot = 0, votes = 0;
    bool contested = false, any = false;
    shadow_pixel pixel = {.x = x, .y = y};
    for (const pose *it = s->poses.items + 1; it < end; it++) {
        votes *= it->number > 0;
        if (!covers(it, x, y))
            continue;
        contested |= slot && slot != s->job->desc->gear[it->gear].slot;
        slot = s->job->desc->gear[it->gear].slot;
        if (2 * ++votes >= gmm_gear_poses(s->job, it->gear))
            include(&pixel.casters, it->gear), any = true;
    }
    for (pose *it = s->poses.items + 1; slot && !contested && it < end; it++)
        if (gmm_shades_by_facing(s->job, it->gear) && covers(it, x, y)) {
            GMM_PUSH(it->own, dot);
            any = false;
        }
    if (any)
        GMM_PUSH(s->pixels, pixel);
}

static bool cast_all(sharing *s) {
    gmm_rect area = {0};
    for (int gear = 0; gear < s->job->desc->count; gear++) {
        for (int number = 0; number < gmm_gear_poses(s->job, gear); number++) {
            pose it = {gear, .number = number};
            if (!cast(&it, s->job))
                return false;
            area = gmm_rect_joined(area, area_of(&it.shadow));
            GMM_PUSH(s->poses, it);
        }
    }
    if (area.width && !gmm_image_check_size(area.width, area.height, s->job->err))
        return false;
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            share_pixel(s, x, y);
    return true;
}

static int by_casters(const void *first, const void *second) {
    const shadow_pixel *a = first, *b = second;
    int order = memcmp(&a->casters, &b->casters, sizeof a->casters);
    return order ? order : a->y != b->y ? a->y - b->y : a->x - b->x;
}

static int by_size(const void *first, const void *second) {
    const patch *a = first, *b = second;
    return a->count != b->count ? (a->count < b->count ? 1 : -1) : by_casters(a->pixels, b->pixels);
}

/* The chance that none of them is worn, if each slot has any of its gear, or none, equally often.
 */
static double chance_of_none(const sharing *s, const gmm_gear_set *a, const gmm_gear_set *b) {
    int counts[GMM_MAX_GEAR];
    memset(counts, 0, s->slot_count * sizeof *counts);
    for (int word = 0; word < WORDS; word++)
        for (uint32_t bits = (uint32_t)(a->words[word] | b->words[word]); bits; bits &= bits - 1)
            counts[s->job->desc->gear[32 * word + __builtin_ctz(bits)].slot]++;
    double chance = 1;
    for (int slot = 1; slot < s->slot_count; slot++)
        chance *= 1 - (double)counts[slot] / (s->slot_sizes[slot] + 1);
    return chance;
}

/* Rises with the chance that a pixel of `wanted` is wrong if it is drawn for `drawn`. */
static double mismatch(const sharing *s, const gmm_gear_set *wanted, const gmm_gear_set *drawn) {
    return chance_of_none(s, drawn, drawn) - 2 * chance_of_none(s, wanted, drawn);
}

static gmm_gear_set in_slot(const sharing *s, const gmm_gear_set *set, int slot) {
    gmm_gear_set some = {0};
    for (int gear = 1; gear < s->job->desc->count; gear++)
        if (s->job->desc->gear[gear].slot == slot && has(set, gear))
            include(&some, gear);
    return some;
}

static void add_patch(gmm_dots *dots, const patch *p) {
    for (size_t i = 0; i < p->count; i++)
        GMM_PUSH(*dots, (gmm_dot){p->pixels[i].x, p->pixels[i].y, GMM_SHADOW_COLOR});
}

static void place_patch(sharing *s, const patch *p) {
    const gmm_gear_set *casters = &p->pixels->casters;
    gmm_gear_set owners = {0};
    double least = INFINITY;
    for (int slot = 1; slot < s->slot_count; slot++) {
        gmm_gear_set some = in_slot(s, casters, slot);
        double own = mismatch(s, casters, &some);
        if (own < least)
            least = own, owners = some;
    }
    int part = -1, count = s->job->desc->count;
    bool exact = memcmp(&owners, casters, sizeof owners) == 0;
    if (!exact && s->shared_count < SHARED_FOR_EACH_GEAR * (count - 1)) {
        part = s->shared_count++;
        s->shared_casters[part] = *casters;
        exact = true;
    }
    for (int i = 0; !exact && i < s->shared_count; i++) {
        double own = mismatch(s, casters, &s->shared_casters[i]);
        if (own < least)
            least = own, part = i;
    }
    if (part >= 0)
        add_patch(&s->shared[part], p);
    for (int gear = 1; part < 0 && gear < count; gear++)
        if (has(&owners, gear))
            add_patch(&s->own[gear], p);
}

static void place_pixels(sharing *s) {
    GMM_LIST(patch) patches = {0};
    const shadow_pixel *pixels = s->pixels.items;
    qsort(s->pixels.items, s->pixels.count, sizeof *pixels, by_casters);
    for (size_t i = 0; i < s->pixels.count; i++) {
        if (!i || memcmp(&pixels[i].casters, &pixels[i - 1].casters, sizeof pixels->casters) != 0)
            GMM_PUSH(patches, (patch){&pixels[i], 0});
        patches.items[patches.count - 1].count++;
    }
    if (patches.count)
        qsort(patches.items, patches.count, sizeof(patch), by_size);
    for (size_t i = 0; i < patches.count; i++)
        place_patch(s, &patches.items[i]);
    free(patches.items);
}

bool gmm_add_shadows(gmm_dressing *job) {
    int count = job->desc->count, parts = (1 + SHARED_FOR_EACH_GEAR) * count;
    sharing s = {job, .own = GMM_NEW(gmm_dots, parts),
                 .shared_casters = GMM_NEW(gmm_gear_set, parts)};
    s.shared = s.own + count;
    for (int gear = 0; gear < count; gear++) {
        s.slot_sizes[job->desc->gear[gear].slot]++;
        s.slot_count = GMM_MAX(s.slot_count, job->desc->gear[gear].slot + 1);
    }
    bool ok = cast_all(&s);
    if (ok && s.pixels.count)
        place_pixels(&s);
    for (int gear = 0; ok && gear < count; gear++)
        if (!gear || s.own[gear].count)
            ok = gmm_add_dots(job, (gmm_piece_info){GMM_PIECE_SHADOW, .gear = gear}, &s.own[gear]);
    for (int i = 0; ok && i < s.shared_count; i++)
        ok = gmm_add_dots(
            job, (gmm_piece_info){GMM_PIECE_SHARED, .number = i, .casters = s.shared_casters[i]},
            &s.shared[i]);
    for (size_t i = 0; i < s.poses.count; i++) {
        pose *it = &s.poses.items[i];
        gmm_piece_info info = {GMM_PIECE_SHADOW, it->gear, .facing = it->number + 1};
        ok = ok && (!it->own.count || gmm_add_dots(job, info, &it->own));
        gmm_sprite_free(&it->shadow);
        free(it->own.items);
    }
    free(s.poses.items);
    for (int i = 0; i < parts; i++)
        free(s.own[i].items);
    free(s.own);
    free(s.shared_casters);
    free(s.pixels.items);
    return ok;
}
