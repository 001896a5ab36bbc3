#include "mesh/bevel.h"

#include "core/maths.h"

static const float SLACK = 1.0001F; /* so that half of a size fits, whatever floats make of it */

/* The cosine and sine of a share of an angle. */
static gmm_vec2 turned_by(double degrees, int step, int steps) {
    double sine, cosine;
    gmm_sincos_degrees(steps ? degrees * step / steps : 0, &sine, &cosine);
    return (gmm_vec2){(float)cosine, (float)sine};
}

static int steps_for(double degrees, const gmm_bevel *bevel) {
    return bevel->segments == 1 ? 1
                                : (int)fmax(ceil(fabs(degrees) / 90 * bevel->segments - 1e-3), 1);
}

static gmm_style style_of(const gmm_style *style, uint16_t material, const gmm_bevel *bevel,
                          bool on_bevel) {
    gmm_style own = *style;
    own.material = on_bevel && bevel->material >= 0 ? (uint16_t)bevel->material : material;
    return own;
}

/* A corner of a prism's outline, and the side that leaves it. */
typedef struct {
    gmm_vec3 at, along, out;
    float length;
    double degrees; /* that the outline turns by; below 0 where it is concave */
    float lean;     /* the tangent of half that */
    int steps;      /* of its own bevel */
    uint16_t material;
    gmm_face_map map;
} corner;

/* The outline at one height. */
typedef struct {
    float height, inset;
    gmm_vec2 normal; /* outward and upward */
} level;

typedef struct {
    corner *corners;
    size_t count;
    gmm_vec3 up;
    float height;
    gmm_bevel bevel;
} prism;

static const corner *before(const prism *shape, const corner *c) {
    return c == shape->corners ? c + shape->count - 1 : c - 1;
}

static const corner *after(const prism *shape, const corner *c) {
    return c + 1 == shape->corners + shape->count ? shape->corners : c + 1;
}

/* Lists the corners anticlockwise from above, without repeats. */
static void read_outline(prism *shape, const gmm_style *style, const gmm_prism_desc *desc) {
    size_t count = desc->count;
    const gmm_vec3 *outline = desc->outline;
    bool forward = vec3_dot(gmm_polygon_normal(outline, count), desc->sweep) > 0;
    for (size_t i = 0; i < count; i++) {
        size_t side = forward ? i : count - 1 - i, next = (side + 1) % count;
        gmm_vec3 from = outline[forward ? side : next], to = outline[forward ? next : side];
        gmm_vec3 along = vec3_unit(vec3_sub(to, from));
        gmm_vec3 face[] = {from, to, vec3_add(to, desc->sweep), vec3_add(from, desc->sweep)};
        corner c = {from,
                    along,
                    vec3_cross(along, shape->up),
                    vec3_length(vec3_sub(to, from)),
                    .material = desc->materials ? desc->materials[side] : style->material,
                    .map = gmm_face_map_of(face, 4, style->fit)};
        if (c.length > 1e-6F)
            shape->corners[shape->count++] = c;
    }
    for (corner *c = shape->corners; c < shape->corners + shape->count; c++) {
        gmm_vec3 arrives = before(shape, c)->along;
        double sine = vec3_dot(vec3_cross(arrives, c->along), shape->up),
               cosine = vec3_dot(arrives, c->along);
        c->degrees = gmm_atan2(sine, cosine) * 180 / GMM_PI;
        c->lean = (float)(sine / fmax(1 + cosine, 1e-12));
        c->steps =
            shape->bevel.sides && fabs(sine) > 1e-5 ? steps_for(c->degrees, &shape->bevel) : 0;
    }
}

/* Where the sides meet when they are moved inward. */
static gmm_vec3 mitre(const corner *c, float inset) {
    return vec3_step(vec3_step(c->at, c->out, -inset), c->along, inset * c->lean);
}

static bool parts(gmm_vec3 from, gmm_vec3 to, gmm_vec3 a, gmm_vec3 b, gmm_vec3 up) {
    gmm_vec3 across = vec3_cross(vec3_unit(vec3_sub(to, from)), up);
    float first = vec3_dot(vec3_sub(a, from), across), second = vec3_dot(vec3_sub(b, from), across);
    return GMM_MIN(first, second) < -1e-5F && GMM_MAX(first, second) > 1e-5F;
}

/* Whether the sides, moved inward, run through each other, as they do at a narrow neck. */
static bool sides_cross(const prism *shape, float inset) {
    gmm_vec3 *points = GMM_NEW(gmm_vec3, shape->count + 1);
    for (size_t i = 0; i <= shape->count; i++)
        points[i] = mitre(&shape->corners[i < shape->count ? i : 0], inset);
    bool cross = false;
    for (const gmm_vec3 *a = points; a < points + shape->count && !cross; a++)
        for (const gmm_vec3 *b = a + 2; b < points + shape->count && !cross; b++)
            cross = parts(a[0], a[1], b[0], b[1], shape->up) &&
                    parts(b[0], b[1], a[0], a[1], shape->up);
    free(points);
    return cross;
}

static float widest_for(const prism *shape) {
    const gmm_bevel *bevel = &shape->bevel;
    int ends = bevel->bottom + bevel->top;
    float widest = ends ? shape->height / (float)ends : INFINITY;
    for (const corner *c = shape->corners; c < shape->corners + shape->count; c++) {
        float lean = after(shape, c)->lean;
        float used = bevel->sides ? fabsf(c->lean) + fabsf(lean) : c->lean + lean;
        widest = used > 0 ? fminf(widest, c->length / used) : widest;
    }
    widest = bevel->width <= widest * SLACK ? bevel->width : widest;
    if (!ends || !sides_cross(shape, widest / SLACK))
        return widest;
    float fits = 0;
    for (int i = 0; i < 16; i++)
        *(sides_cross(shape, (fits + widest) / 2) ? &widest : &fits) = (fits + widest) / 2;
    return fits;
}

/* A step round a corner's bevel: 0 ends the side before it, and its last starts its own. */
static gmm_vec3 point_at(const prism *shape, const corner *c, int step, level at) {
    gmm_vec3 point = mitre(c, at.inset);
    if (c->steps) {
        float centre = c->degrees > 0 ? shape->bevel.width : -shape->bevel.width;
        gmm_vec2 back = turned_by(c->degrees, c->steps - step, c->steps);
        gmm_vec3 out = vec3_step(vec3_scale(c->out, back.x), c->along, -back.y);
        point = vec3_step(mitre(c, centre), out, centre - at.inset);
    }
    return vec3_step(point, shape->up, at.height);
}

static gmm_vertex vertex_at(const prism *shape, const corner *c, int step, gmm_vec3 out, level at,
                            const gmm_face_map *map) {
    gmm_vec3 point = point_at(shape, c, step, at);
    return (gmm_vertex){point, vec3_step(vec3_scale(out, at.normal.x), shape->up, at.normal.y),
                        .uv = gmm_face_uv(map, point)};
}

typedef struct {
    uint16_t material;
    gmm_face_map map;
} face;

/* The band between two levels. Unless it belongs to an end, it belongs to the sides. */
static void add_prism_band(gmm_mesh *mesh, const gmm_style *style, const prism *shape, level low,
                           level high, const face *end) {
    for (const corner *c = shape->corners; c < shape->corners + shape->count; c++) {
        for (int step = 0; step <= c->steps; step++) {
            bool is_side = step == c->steps;
            const corner *owner = 2 * step + 1 < c->steps ? before(shape, c) : c;
            gmm_vertex v[2][2];
            for (int i = 0; i < 2; i++) {
                bool onward = is_side && i;
                gmm_vec2 back = turned_by(c->degrees, is_side ? 0 : c->steps - step - i, c->steps);
                gmm_vec3 out = vec3_step(vec3_scale(c->out, back.x), c->along, -back.y);
                for (int j = 0; j < 2; j++)
                    v[i][j] = vertex_at(shape, onward ? after(shape, c) : c, onward ? 0 : step + i,
                                        out, j ? high : low, end ? &end->map : &owner->map);
            }
            gmm_style own = style_of(style, end ? end->material : owner->material, &shape->bevel,
                                     !is_side || low.inset != high.inset);
            own.smooth = shape->bevel.smooth;
            gmm_mesh_add(mesh, &own, v[0][0], v[1][0], v[1][1]);
            gmm_mesh_add(mesh, &own, v[0][0], v[1][1], v[0][1]);
        }
    }
}

/* Steps run from the side to the end. */
static level level_at(const prism *shape, bool top, int step) {
    float width = (top ? shape->bevel.top : shape->bevel.bottom) ? shape->bevel.width : 0;
    gmm_vec2 turn = turned_by(90, step, shape->bevel.segments);
    float depth = width * (1 - turn.y);
    return (level){top ? shape->height - depth : depth,
                   width * (1 - turn.x),
                   {turn.x, top ? turn.y : -turn.y}};
}

static void add_prism_end(gmm_mesh *mesh, const gmm_style *style, const prism *shape, bool top,
                          uint16_t material) {
    GMM_LIST(gmm_vec3) points = {0};
    for (size_t i = 0; i < shape->count; i++)
        GMM_PUSH(points, shape->corners[top ? i : shape->count - 1 - i].at);
    face end = {material, gmm_face_map_of(points.items, points.count, style->fit)};
    int steps = (top ? shape->bevel.top : shape->bevel.bottom) ? shape->bevel.segments : 0;
    for (int step = 0; step < steps; step++)
        add_prism_band(mesh, style, shape, level_at(shape, top, step + !top),
                       level_at(shape, top, step + top), 2 * step + 1 < steps ? NULL : &end);

    points.count = 0;
    level flat = level_at(shape, top, steps);
    for (size_t i = 0; i < shape->count; i++) {
        const corner *c = &shape->corners[top ? i : shape->count - 1 - i];
        int last = steps && c->degrees > 0 ? 0 : c->steps; /* its bevel has shrunk to a point */
        for (int step = 0; step <= last; step++)
            GMM_PUSH(points, point_at(shape, c, top ? step : last - step, flat));
    }
    size_t first = mesh->count;
    gmm_style own = style_of(style, material, &shape->bevel, false);
    own.smooth = false;
    gmm_mesh_add_polygon(mesh, &own, points.items, points.count);
    gmm_mesh_lay_uv(mesh, first, &end.map);
    free(points.items);
}

float gmm_mesh_add_beveled_prism(gmm_mesh *mesh, const gmm_style *style, const gmm_prism_desc *desc,
                                 const gmm_bevel *bevel) {
    prism shape = {GMM_NEW(corner, desc->count), 0, vec3_unit(desc->sweep),
                   vec3_length(desc->sweep), *bevel};
    read_outline(&shape, style, desc);
    float widest = shape.count >= 3 && shape.height > 0 ? widest_for(&shape) : 0;
    if (widest == bevel->width) {
        add_prism_end(mesh, style, &shape, false, desc->bottom_material);
        add_prism_band(mesh, style, &shape, level_at(&shape, false, 0), level_at(&shape, true, 0),
                       NULL);
        add_prism_end(mesh, style, &shape, true, desc->top_material);
    }
    free(shape.corners);
    return widest;
}

float gmm_mesh_add_beveled_box(gmm_mesh *mesh, const gmm_style *style, gmm_bounds box,
                               const uint16_t materials[6], const gmm_bevel *bevel) {
    gmm_vec3 a = box.min, b = box.max;
    gmm_prism_desc desc = {(gmm_vec3[]){a, {b.x, a.y, a.z}, {b.x, b.y, a.z}, {a.x, b.y, a.z}},
                           4,
                           vec3(0, 0, b.z - a.z),
                           (uint16_t[]){materials[2], materials[1], materials[3], materials[0]},
                           materials[4],
                           materials[5]};
    return gmm_mesh_add_beveled_prism(mesh, style, &desc, bevel);
}

/* One end of a cylinder, in radius and height. */
typedef struct {
    gmm_vec2 corner, side; /* side is the normal there */
    float sense;           /* -1 at the bottom, 1 at the top */
    double degrees;        /* from the side's normal to the end's */
    float lean;            /* how far the bevel runs along each face, for its width; 0 without */
} rim;

static rim rim_of(const gmm_lathe_desc *desc, gmm_vec2 side, bool top, bool beveled) {
    float sense = top ? 1 : -1, cosine = side.y * sense;
    return (rim){desc->profile[top], side, sense, gmm_atan2(side.x, cosine) * 180 / GMM_PI,
                 beveled && desc->profile[top].x > 0 ? side.x / (1 + cosine) : 0};
}

/* Steps run from the side to the end. v is that of the side, where the point is nearest it. */
static gmm_lathe_ring ring_at(const gmm_lathe_desc *desc, const rim *end, float width, int step,
                              int steps) {
    gmm_vec2 turn = turned_by(end->sense * end->degrees, step, steps), side = end->side;
    gmm_vec2 normal = {side.x * turn.x - side.y * turn.y, side.y * turn.x + side.x * turn.y};
    float radius = end->lean > 0 ? width : 0;
    gmm_vec2 at = {fmaxf(end->corner.x - radius * end->lean + radius * normal.x, 0),
                   end->corner.y - radius * end->sense + radius * normal.y};
    gmm_vec2 base = desc->profile[0];
    return (gmm_lathe_ring){at, normal, (at.y - base.y) * side.x - (at.x - base.x) * side.y,
                            end->sense > 0};
}

static void add_rim(gmm_mesh *mesh, const gmm_style *style, const gmm_lathe_desc *desc,
                    const gmm_bevel *bevel, const rim *end) {
    bool top = end->sense > 0;
    int steps = end->lean > 0 ? steps_for(end->degrees, bevel) : 0;
    gmm_face_map map = gmm_lathe_end_map(desc, top, style->fit);
    for (int step = 0; step <= steps; step++) {
        gmm_lathe_ring outer = ring_at(desc, end, bevel->width, step, steps),
                       inner = ring_at(desc, end, bevel->width, step + (step < steps), steps);
        if (step == steps)
            inner.at.x = 0;
        if (step == steps || !bevel->smooth) {
            gmm_vec3 run = vec3_unit(vec3(outer.at.x - inner.at.x, inner.at.y - outer.at.y, 0));
            outer.normal = inner.normal = (gmm_vec2){run.y * end->sense, run.x * end->sense};
        }
        bool of_end = 2 * step + 1 >= steps;
        gmm_style own =
            style_of(style, of_end ? desc->end_material : style->material, bevel, step < steps);
        size_t first = mesh->count;
        gmm_mesh_add_lathe_band(mesh, &own, desc, top ? outer : inner, top ? inner : outer);
        if (of_end)
            gmm_mesh_lay_uv(mesh, first, &map);
    }
}

float gmm_mesh_add_beveled_cylinder(gmm_mesh *mesh, const gmm_style *style,
                                    const gmm_lathe_desc *desc, const gmm_bevel *bevel) {
    const gmm_vec2 *profile = desc->profile;
    gmm_vec3 slope = vec3(profile[1].y - profile[0].y, profile[0].x - profile[1].x, 0);
    if (!(slope.x > 0))
        return 0;
    gmm_vec2 side = {vec3_unit(slope).x, vec3_unit(slope).y};
    rim ends[] = {rim_of(desc, side, false, bevel->bottom), rim_of(desc, side, true, bevel->top)};
    float widest = vec3_length(slope) / (ends[0].lean + ends[1].lean);
    for (int i = 0; i < 2; i++)
        widest = ends[i].lean > 0 ? fminf(widest, profile[i].x / ends[i].lean) : widest;
    if (bevel->width > widest * SLACK)
        return widest;
    add_rim(mesh, style, desc, bevel, &ends[0]);
    gmm_mesh_add_lathe_band(mesh, style, desc, ring_at(desc, &ends[0], bevel->width, 0, 0),
                            ring_at(desc, &ends[1], bevel->width, 0, 0));
    add_rim(mesh, style, desc, bevel, &ends[1]);
    return bevel->width;
}
