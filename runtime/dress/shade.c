/* What wearing some gear does to the colour of the rest: its sun shadow, its occlusion and the
   outlines next to it, as a sprite to draw with plain alpha. */
#include "dress/dressing.h"

/* Out of 255. Fainter pixels are left clear, and a shade with no plainer one is left out. */
enum { FAINT = 3, PLAIN = 8 };

/* The pixel with the least alpha that turns one colour into the other, so that two shades add up.
 */
static gmm_pixel blend_between(gmm_pixel from, gmm_pixel to) {
    const int a[] = {from.r, from.g, from.b}, b[] = {to.r, to.g, to.b};
    int alpha = 1, over[3];
    for (int i = 0; i < 3; i++) {
        int room = b[i] < a[i] ? a[i] : 255 - a[i];
        alpha = GMM_MAX(alpha, room ? (abs(b[i] - a[i]) * 255 + room - 1) / room : 0);
    }
    for (int i = 0; i < 3; i++)
        over[i] = GMM_CLAMP(a[i] + (b[i] - a[i]) * 255 / alpha, 0, 255);
    return (gmm_pixel){over[0], over[1], over[2], alpha};
}

/* Black only multiplies, so it is right over any team's colour. */
static gmm_pixel black_between(gmm_pixel from, gmm_pixel to) {
    int before = from.r + from.g + from.b, after = to.r + to.g + to.b;
    return (gmm_pixel){0, 0, 0, after < before ? (before - after) * 255 / before : 0};
}

static gmm_pixel shade_between(gmm_pixel from, gmm_pixel to, const gmm_texel *texel,
                               const gmm_bake_desc *look) {
    gmm_pixel shade = texel->surface->material->mask            ? black_between(from, to)
                      : look->palette_count || look->toon_count ? (gmm_pixel){to.r, to.g, to.b, 255}
                                                                /* blends would be new colours */
                                                                : blend_between(from, to);
    shade.a = (uint8_t)(shade.a * texel->alpha / 255);
    return shade;
}

typedef struct {
    gmm_dressing *job;
    size_t count;      /* the fragments that may be shaded */
    gmm_pixel *colors; /* without any shade */
    int caster, poses, facing;
    float *ambient, *sunlit; /* with the caster, in each of its poses */
} shading;

/* Shade that only some facings of a turret cast would lie on the body as stray marks. */
static float usual(const shading *s, const float *light, size_t index) {
    float values[GMM_JUDGED_POSES] = {0};
    for (int pose = 0; pose < s->poses; pose++)
        values[pose] = light[pose * s->count + index];
    gmm_sort_floats(values, s->poses);
    return values[s->poses * 3 / 4];
}

static bool is_covered(const shading *s, const gmm_fragment *at) {
    const gmm_worn *gear = s->job->gear;
    gmm_sample over = gmm_samples_at(&gear[s->caster].samples, at->x, at->y),
               own = gmm_samples_at(&gear[at->gear].samples, at->x, at->y);
    return gmm_sample_wins(over, own) || (!at->gear && over.hits & ~own.hits);
}

static bool add_shade(const shading *s, int on, int number) {
    gmm_dressing *job = s->job;
    const gmm_worn *worn = &job->gear[on];
    gmm_dots dots = {0};
    int plainest = 0;
    for (size_t i = worn->first; i < worn->first + worn->count; i++) {
        const gmm_fragment *at = &job->fragments.items[i];
        if (at->number != number || is_covered(s, at))
            continue;
        gmm_texel texel = gmm_fragment_texel(job, i, s->caster);
        texel.ambient = usual(s, s->ambient, i);
        texel.sunlit = usual(s, s->sunlit, i);
        if (texel.ambient == job->ambient[i] && texel.sunlit == job->sunlit[i] &&
            job->desc->look.outline <= 0)
            continue;
        gmm_pixel from = s->colors[i],
                  to = gmm_texel_color(&texel, &job->desc->look, job->axes.eye);
        int change = GMM_MAX(abs(from.r - to.r), GMM_MAX(abs(from.g - to.g), abs(from.b - to.b)));
        if (change >= FAINT)
            GMM_PUSH(dots,
                     (gmm_dot){at->x, at->y, shade_between(from, to, &texel, &job->desc->look)});
        plainest = GMM_MAX(plainest, change);
    }
    gmm_piece_info info = {GMM_PIECE_SHADE,      s->caster,          number, on,
                           worn->orders[number], .facing = s->facing};
    bool ok = plainest < PLAIN || gmm_add_dots(job, info, &dots);
    free(dots.items);
    return ok;
}

/* A slot's fragments lie together, and its own gear never shades them. */
static void trace_others(const shading *s, const gmm_model *model, size_t row) {
    const gmm_dressing *job = s->job;
    size_t first = s->count, end = 0;
    for (int gear = 1; gear < job->desc->count; gear++) {
        if (!gmm_worn_together(job, s->caster, gear)) {
            first = GMM_MIN(first, job->gear[gear].first);
            end = GMM_MAX(end, job->gear[gear].first + job->gear[gear].count);
        }
    }
    gmm_trace_fragments(job, model, 0, first, false, s->ambient + row, s->sunlit + row);
    if (end < s->count)
        gmm_trace_fragments(job, model, end, s->count - end, false, s->ambient + row + end,
                            s->sunlit + row + end);
}

static bool add_shades_of(shading *s, int facing) {
    gmm_dressing *job = s->job;
    int poses = gmm_gear_poses(job, s->caster);
    s->facing = facing;
    s->poses = facing ? 1 : poses;
    s->ambient = GMM_NEW(float, 2 * s->count * s->poses);
    s->sunlit = s->ambient + s->count * s->poses;
    for (int pose = 0; pose < s->poses; pose++) {
        gmm_model model = gmm_gear_pose(job, s->caster, facing ? facing - 1 : pose, poses);
        trace_others(s, &model, pose * s->count);
        free((void *)model.triangles);
    }
    bool ok = true;
    for (int on = 0; on < job->desc->count; on++)
        if (job->gear[on].first < s->count && gmm_worn_together(job, s->caster, on))
            for (int number = 0; ok && number < job->gear[on].sprite_count; number++)
                ok = add_shade(s, on, number);
    free(s->ambient);
    return ok;
}

bool gmm_add_shades(gmm_dressing *job) {
    shading s = {job,
                 .count = job->desc->shade >= GMM_SHADE_GEAR ? job->lit_count : job->gear[0].count};
    s.colors = GMM_NEW(gmm_pixel, s.count);
    for (size_t i = 0; i < s.count; i++) {
        gmm_texel texel = gmm_fragment_texel(job, i, 0);
        s.colors[i] = gmm_texel_color(&texel, &job->desc->look, job->axes.eye);
    }
    bool ok = true;
    for (s.caster = 1; ok && s.caster < job->desc->count; s.caster++) {
        if (!job->gear[s.caster].model.triangle_count)
            continue;
        int last = gmm_shades_by_facing(job, s.caster) ? job->desc->gear[s.caster].turns : 0;
        for (int facing = last > 0; ok && facing <= last; facing++)
            ok = add_shades_of(&s, facing);
    }
    free(s.colors);
    return ok;
}
