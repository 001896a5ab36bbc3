/* The light that leaves each surface. */
#include "light/bodies_lanes.h"
#include "light/lamps_lanes.h"
#include "light/polish_lanes.h"

enum { LAMPS_AT_ONCE = 64 };

typedef struct {
    v3 at, normal, albedo;
    f32xn occlusion, specular, emissive, translucency;
    i32xn covered, ground, walker, pane;
    gmm_picked lamps, walkers; /* those that may reach it */
} surface;

LANES_INLINE surface read_surface(const gmm_frame *frame, const gmm_sprite *gbuffer, int x, int y,
                                  i32xn covered) {
    i32xn albedo = load_pixels(gbuffer, GMM_ALBEDO, x, y);
    i32xn normal = load_pixels(gbuffer, GMM_NORMAL, x, y);
    i32xn height = load_pixels(gbuffer, GMM_HEIGHT, x, y);
    i32xn material = load_pixels(gbuffer, GMM_MATERIAL, x, y), kind = material >> 24 & 255;
    v3 color = {channel(albedo, 0), channel(albedo, 1), channel(albedo, 2)};
    v3 facing = {channel(normal, 0) - 0.5F, channel(normal, 1) - 0.5F, channel(normal, 2) - 0.5F};
    return (surface){
        .at = point_at(&frame->rays, x + GMM_LANE_INDEX, y, height_of(height)),
        .normal = v3_scale(facing, 1 / f32xn_sqrt(v3_dot(facing, facing))),
        .albedo = v3_mul(color, color),
        .occlusion = channel(material, 0),
        .specular = channel(material, 1),
        .emissive = channel(material, 2),
        .translucency = channel(height, 2),
        .covered = covered,
        .ground = kind == GMM_SURFACE_GROUND,
        .walker = kind == GMM_SURFACE_WALKER,
        .pane = (kind == GMM_SURFACE_WINDOW) & (channel(material, 1) > 0.7F),
        .lamps = gmm_bins_at(&frame->lamps, x, y),
        .walkers = gmm_bins_at(&frame->walkers, x, y),
    };
}

LANES_INLINE f32xn ground_under(const gmm_relief *relief, v3 at) {
    if (!relief)
        return f32xn_all(0);
    i32xn x = cell_of(at.x, 0, relief->width - 1), y = cell_of(at.y, 0, relief->depth - 1);
    i32xn tile = (y * relief->width + x) * (int)sizeof(gmm_slope);
    return (f32xn)i32xn_gather(&relief->tiles->middle, tile) +
           (f32xn)i32xn_gather(&relief->tiles->per_x, tile) * (at.x - f32xn_from(x) - 0.5F) +
           (f32xn)i32xn_gather(&relief->tiles->per_y, tile) * (at.y - f32xn_from(y) - 0.5F);
}

/* How much of the light from all round is left, near whatever stands on the ground. */
LANES_INLINE f32xn contact_light(const gmm_frame *frame, const surface *s) {
    const gmm_field_view *field = &frame->desc.occluders.field;
    const gmm_image *columns = &field->columns;
    i32xn x = cell_of((s->at.x - field->corner.x) * GMM_FIELD_TEXELS, 0, columns->width - 1);
    i32xn y = cell_of((s->at.y - field->corner.y) * GMM_FIELD_TEXELS, 0, columns->height - 1);
    f32xn above = s->at.z - ground_under(frame->desc.occluders.relief, s->at);
    f32xn shadow = 0.8F * channel(i32xn_gather(columns->pixels, (y * columns->width + x) << 2), 2) *
                   saturate(1 - above * 2.5F);
    for (int i = 0; i < s->walkers.count; i++) {
        v3 to = v3_sub(s->at, v3_all(frame->desc.figures[s->walkers.items[i]].at));
        f32xn underfoot = 0.8F * smooth(0.16F, 0.01F, to.x * to.x + to.y * to.y);
        shadow =
            f32xn_max(shadow, only(to.z > -0.5F, 0.8F * underfoot * saturate(1 - to.z * 2.5F)));
    }
    return 1 - shadow;
}

/* The part of the light that gets past some walkers, from `far` along `way`. */
LANES_INLINE f32xn past_walkers(const gmm_frame *frame, gmm_picked which, const surface *s, v3 way,
                                f32xn far, i32xn wanted) {
    f32xn light = f32xn_all(1);
    for (int i = 0; i < which.count; i++) {
        const gmm_body *body = &frame->desc.bodies[which.items[i]];
        i32xn heading = wanted & heads_for(body, s->at, way);
        if (i32xn_bits(heading))
            light *= past_body(body, s->at, way, far, heading, s->walker);
    }
    return light;
}

/* A room's surfaces take their light from so far inside it, even those that face out. */
LANES_INLINE v3 within_walls(const gmm_frame *frame, v3 p, f32xn inset) {
    if (!frame->desc.occluders.volume)
        return p;
    gmm_vec3 room = frame->desc.options->room;
    return (v3){f32xn_min(f32xn_max(p.x, inset), room.x - inset),
                f32xn_min(f32xn_max(p.y, inset), room.y - inset), f32xn_min(p.z, room.z - inset)};
}

/* The part of the sun's light that arrives, from 3x3 rays under a quadratic B-spline. */
LANES_INLINE v3 sun_reaching(const gmm_frame *frame, const surface *s) {
    const gmm_sun_map *map = &frame->sun;
    const gmm_frame_options *options = frame->desc.options;
    /* Lit ground stops no rays, so it alone needs no offset to keep out of its own shadow. */
    v3 p = v3_step(s->at, s->normal, only(~s->ground, 0.12F + 0.1F * s->translucency));
    v3 at =
        v3_add(toward_sun_map(map, within_walls(frame, p, f32xn_all(0.16F))), v3_all(map->offset));
    i32xn x = cell_of(at.x, 1, map->width - 2), y = cell_of(at.y, 1, map->height - 2);
    i32xn depth = cell_of(at.z - 2 - 24 * s->translucency, 1, GMM_SUN_DEPTHS - 1);
    f32xn fx = saturate(at.x - f32xn_from(x)), fy = saturate(at.y - f32xn_from(y));
    f32xn across[] = {0.5F * (1 - fx) * (1 - fx), 0.5F + fx * (1 - fx), 0.5F * fx * fx};
    f32xn down[] = {0.5F * (1 - fy) * (1 - fy), 0.5F + fy * (1 - fy), 0.5F * fy * fy};
    i32xn first = (y - 1) * map->width + x - 1;
    v3 sum = {0};
    for (int j = 0; j < 3; j++, first += map->width) {
        i32xn texels[4];
        load_runs(texels, map->texels, first);
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            sum = add_sun_texels(sum, map, first + i, texels[i], depth, across[i] * down[j]);
    }

    f32xn light = past_walkers(frame, s->walkers, s, v3_all(options->moment.to_sun),
                               f32xn_all(GMM_SUN_DEPTHS), s->covered & (sum.x + sum.y + sum.z > 0));
    light = only(s->at.z > -0.3F, light) * (1.0F / GMM_SUN_TINTS);
    if (options->moment.clouds > 0) {
        float drift = options->moment.seconds * 0.02F;
        f32xn cloud = noise(s->at.x * 0.09F + drift, s->at.y * 0.09F + drift * 0.4F);
        light *= 1 - options->moment.clouds * smooth(0.5F, 0.8F, cloud);
    }
    return v3_scale(sum, light);
}

/* Light as a matt surface takes it, and as a polished one mirrors it. */
typedef struct {
    v3 matt, glint;
} incoming;

typedef struct {
    lamp_place place;
    f32xn light, glint;
    int lamp;
} lamp_edge;

LANES_INLINE void add_edges(incoming *sum, const gmm_frame *frame, const lamp_edge *edges,
                            int count, bool polished) {
    for (int i = 0; i < count; i++) {
        v3 part = lamp_reaching(&frame->desc.lamp_maps[edges[i].lamp], &edges[i].place);
        part = v3_mul(part, v3_all(frame->desc.lamps[edges[i].lamp].color));
        sum->matt = v3_step(sum->matt, part, edges[i].light);
        if (polished)
            sum->glint = v3_step(sum->glint, part, edges[i].light * edges[i].glint);
    }
}

/* Most points are wholly lit or dark, which one look says. The rest wait for a second loop, so
   that this one need not branch on what it has just read. */
LANES_INLINE void add_lamps(incoming *sum, const gmm_frame *frame, const surface *s,
                            const polish *p, gmm_picked lamps) {
    lamp_edge edges[LAMPS_AT_ONCE];
    int edge_count = 0;
    for (int picked = 0; picked < lamps.count; picked++) {
        int i = lamps.items[picked];
        const gmm_lit_lamp *lit = &frame->desc.lamps[i];
        float radius = lit->radius;
        v3 to = v3_sub(s->at, v3_all(lit->at));
        f32xn square = v3_dot(to, to) + 1e-6F;
        i32xn in_reach = s->covered & (square < radius * radius);
        if (!i32xn_bits(in_reach))
            continue;
        const gmm_lamp_notes *notes = &frame->notes[i];
        f32xn distance = f32xn_sqrt(square), left = 1 - distance * notes->per_radius;
        f32xn facing = f32xn_max(-v3_dot(s->normal, to), f32xn_all(0)); /* times the distance */
        f32xn light =
            left * left * (0.8F * facing + 0.2F * distance) / (distance * (1 + 0.3F * square));
        if (notes->spot) {
            v3 aim = v3_all(vec3(lit->beam[0], lit->beam[1], lit->beam[2]));
            light *= smooth(0, 1, v3_dot(to, aim) / distance + lit->beam[3]);
            in_reach &= light > 0;
            if (!i32xn_bits(in_reach))
                continue;
        }
        if (notes->shading.count)
            light *= past_walkers(frame, notes->shading, s, v3_scale(to, -1 / distance), distance,
                                  in_reach);
        f32xn glint = {0}; /* for each unit of light */
        if (p)
            glint = polish_glint(p, s->normal, v3_scale(to, -1 / distance)) * distance /
                    (0.8F * facing + 0.2F * distance);
        f32xn lift = 0.06F + 0.03F * distance; /* texels grow with the distance */
        v3 lifted = v3_step(s->at, s->normal, only(~s->ground, lift));
        to = v3_sub(within_walls(frame, lifted, f32xn_min(0.1F + lift, f32xn_all(0.36F))),
                    v3_all(lit->at));
        lamp_place place = place_in_map(to, notes->per_radius);
        i32xn bounds = i32xn_gather(frame->desc.lamp_maps[i].texels +
                                        (size_t)GMM_LAMP_BOUNDS * GMM_LAMP_TEXELS,
                                    place.first << 2);
        i32xn clear = in_reach & ((bounds & 65535) >= place.needed);
        i32xn partly = in_reach & ~clear & (bounds >> 16 >= place.needed);
        sum->matt = v3_step(sum->matt, v3_all(lit->color), only(clear, light));
        if (p) {
            sum->glint = v3_step(sum->glint, v3_all(lit->color), only(clear, light * glint));
            edges[edge_count].glint = glint;
        }
        edges[edge_count].place = place;
        edges[edge_count].light = only(partly, light);
        edges[edge_count].lamp = i;
        edge_count += i32xn_bits(partly) != 0;
    }
    add_edges(sum, frame, edges, edge_count, p);
}

LANES_INLINE incoming lamplight(const gmm_frame *frame, const surface *s, const polish *p) {
    incoming sum = {0};
    for (int first = 0; first < s->lamps.count; first += LAMPS_AT_ONCE) {
        gmm_picked some = {s->lamps.items + first, GMM_MIN(s->lamps.count - first, LAMPS_AT_ONCE)};
        add_lamps(&sum, frame, s, p, some);
    }
    return sum;
}

/* Broad patches of warmer and cooler ground, so that its tiles do not repeat. */
LANES_INLINE v3 vary_meadow(const surface *s, float amount) {
    f32xn patch = 0.65F * noise(s->at.x * 0.22F, s->at.y * 0.22F) +
                  0.35F * noise(s->at.x * 0.9F, s->at.y * 0.9F);
    f32xn shift = only(s->ground, (patch - 0.5F) * amount);
    return v3_mul(s->albedo, (v3){1 + shift, 1 + 0.6F * shift, 1 + 0.1F * shift});
}

LANES_INLINE v3 through_fog(const gmm_frame_options *options, const surface *s, int y, v3 color) {
    const gmm_moment *moment = &options->moment;
    float far = options->tiled ? 0.5F : 1 - (y + 0.5F) / options->view.height;
    f32xn wisps = noise(s->at.x * 0.16F - moment->seconds * 0.05F, s->at.y * 0.16F);
    f32xn mist = moment->mist * saturate(1 - s->at.z * 0.5F) * (0.2F + wisps);
    return v3_mix(color, v3_all(moment->fog_color),
                  saturate(moment->fog * (0.2F + 0.8F * far * far) + mist));
}

/* glints are those of the lamps and the sun. */
LANES_INLINE v3 mirrored(const gmm_frame *frame, const surface *s, const polish *p, v3 glints,
                         f32xn open) {
    const gmm_moment *moment = &frame->desc.options->moment;
    float bounce = frame->desc.occluders.volume ? 0 : SUNLIT_GROUND * moment->to_sun.z;
    gmm_vec3 ground = vec3_step(moment->ground, moment->sun, bounce);
    return v3_step(v3_mul(glints, p->color), polish_surroundings(p, s->normal, moment->sky, ground),
                   0.25F + 0.75F * open);
}

LANES_INLINE v3 shade_lanes(const gmm_frame *frame, const gmm_sprite *gbuffer, int x, int y,
                            i32xn covered, bool polished) {
    const gmm_moment *moment = &frame->desc.options->moment;
    surface s = read_surface(frame, gbuffer, x, y, covered);
    polish p = {0};
    if (polished)
        p = polish_of(load_pixels(gbuffer, GMM_ORM, x, y), s.albedo, frame->rays.eye);
    f32xn open = s.occlusion * contact_light(frame, &s);
    v3 ambient = v3_mix(v3_all(moment->ground), v3_all(moment->sky), 0.5F + 0.5F * s.normal.z);
    incoming lamps = lamplight(frame, &s, polished ? &p : NULL);
    v3 light = v3_step(v3_scale(ambient, 0.25F + 0.75F * open), lamps.matt, 0.35F + 0.65F * open);

    v3 shine = v3_scale(ambient, 0.1F * s.specular), glints = lamps.glint;
    f32xn facing = v3_dot(s.normal, v3_all(moment->to_sun));
    facing = saturate(facing + s.translucency * 0.3F * (1 - facing));
    if (frame->sun.texels && i32xn_bits(covered & (facing > 0))) {
        v3 sun = v3_mul(sun_reaching(frame, &s), v3_all(moment->sun));
        /* Brighter than Lambert's law at a slant, so that a low sun still draws on the ground. */
        light = v3_step(light, sun, 1.5F * facing / (facing + 0.5F) * (0.7F + 0.3F * open));
        gmm_vec3 halfway = vec3_unit(vec3_add(moment->to_sun, vec3_unit(frame->rays.eye)));
        f32xn glint = saturate(v3_dot(s.normal, v3_all(halfway)));
        for (int squarings = 0; squarings < 5; squarings++)
            glint *= glint;
        shine = v3_step(shine, sun, 0.5F * glint * s.specular * saturate(8 * facing));
        if (polished)
            glints = v3_step(glints, sun, polish_glint(&p, s.normal, v3_all(moment->to_sun)));
    }

    v3 albedo = moment->meadow > 0 ? vary_meadow(&s, moment->meadow) : s.albedo;
    if (polished) {
        albedo = v3_scale(albedo, polish_diffuse(&p));
        shine = v3_mix(shine, mirrored(frame, &s, &p, glints, open), only(p.mask, f32xn_all(1)));
    }
    albedo = v3_mix(albedo, v3_all(vec3(1, 1, 1)), f32xn_all(moment->whiten));
    v3 color = v3_scale(v3_mul(albedo, light), f32xn_all(moment->diffuse));
    color = v3_step(color, shine, f32xn_all(moment->specular));
    color = v3_step(color, s.albedo, only(~s.pane, s.emissive * moment->emissive));
    v3 pane = v3_add(v3_mul(s.albedo, v3_all(moment->pane)), v3_all(moment->pane_glow));
    color = v3_step(color, pane, only(s.pane, f32xn_all(1)));
    return moment->fog + moment->mist > 0 ? through_fog(frame->desc.options, &s, y, color) : color;
}

static v3 shade(const gmm_frame *frame, const gmm_sprite *gbuffer, int x, int y, i32xn covered) {
    if (gbuffer->info.layer_count > GMM_ORM)
        return shade_lanes(frame, gbuffer, x, y, covered, true);
    return shade_lanes(frame, gbuffer, x, y, covered, false);
}

void GMM_SIMD_NAME(gmm_shade_row)(void *context, size_t row) {
    const gmm_frame *frame = context;
    const gmm_sprite *solid = frame->desc.solid, *ghosts = frame->desc.ghosts;
    int y = (int)row;
    for (int x = 0; x < frame->lit.width; x += GMM_LANES) {
        v3 color = v3_all(frame->desc.options->moment.backdrop);
        f32xn opacity = channel(load_pixels(solid, GMM_ALBEDO, x, y), 3);
        if (i32xn_bits(opacity > 0))
            color = v3_mix(color, shade(frame, solid, x, y, opacity > 0), opacity);
        if (ghosts) {
            i32xn nearer = height_of(load_pixels(ghosts, GMM_HEIGHT, x, y)) >
                           height_of(load_pixels(solid, GMM_HEIGHT, x, y));
            opacity = only(nearer, channel(load_pixels(ghosts, GMM_ALBEDO, x, y), 3));
            if (i32xn_bits(opacity > 0))
                color = v3_mix(color, shade(frame, ghosts, x, y, opacity > 0), opacity);
        }
        store_planes(&frame->lit, x, y, color);
    }
}
