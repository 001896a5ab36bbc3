/* A binary space partition in the triangle's plane. Blades are taken in a shuffled order, which
   makes n log n pieces of n blades (Paterson and Yao, 1990). */
#include "mesh/pieces.h"

#include "core/noise.h"

/* Fills in how far each corner is in front of a plane. Returns 1 if any is in front, plus 2 if any
   is behind, plus 4 if any is in it. */
static int sides(const gmm_vertex *corners, int count, gmm_vec3 origin, gmm_vec3 normal,
                 float tolerance, float *side) {
    int found = 0;
    for (int i = 0; i < count; i++) {
        side[i] = vec3_dot(vec3_sub(corners[i].position, origin), normal);
        side[i] = fabsf(side[i]) < tolerance ? 0 : side[i];
        found |= side[i] > 0 ? 1 : side[i] < 0 ? 2 : 4;
    }
    return found;
}

enum { IN_FRONT = 1, BOTH_SIDES = 3, IN_PLANE = 4 };

static int sides_of_triangle(const gmm_vertex corners[3], const gmm_triangle *plane,
                             float tolerance, float side[3]) {
    return sides(corners, 3, plane->corners[0].position, vec3_unit(gmm_triangle_normal(plane)),
                 tolerance, side);
}

bool gmm_triangles_flush(const gmm_triangle *a, const gmm_triangle *b, float tolerance) {
    float side[3];
    gmm_vec3 normal = vec3_unit(gmm_triangle_normal(a));
    return fabsf(vec3_dot(normal, vec3_unit(gmm_triangle_normal(b)))) > 0.9F &&
           (sides_of_triangle(b->corners, a, tolerance, side) == IN_PLANE ||
            sides_of_triangle(a->corners, b, tolerance, side) == IN_PLANE);
}

/* The stretch of the blade's line over which an outline's sides are zero. */
static gmm_vec2 chord(const gmm_vertex *corners, int count, const float *side,
                      const gmm_blade *blade) {
    gmm_vec2 range = {INFINITY, -INFINITY};
    for (int i = 0, j = count - 1; i < count; j = i++) {
        if (side[i] != 0 && side[i] * side[j] >= 0)
            continue;
        gmm_vec3 point = vec3_mix(corners[i].position, corners[j].position,
                                  side[i] != 0 ? side[i] / (side[i] - side[j]) : 0);
        float at = vec3_dot(vec3_sub(point, blade->origin), blade->along);
        range = (gmm_vec2){GMM_MIN(range.x, at), GMM_MAX(range.y, at)};
    }
    return range;
}

static bool cuts(gmm_splitter *self, const gmm_blade *blade, const gmm_piece *piece, float *side) {
    self->work++;
    int found =
        sides(piece->corners, piece->count, blade->origin, blade->normal, self->tolerance, side);
    if ((found & BOTH_SIDES) != BOTH_SIDES)
        return false;
    if (blade->endless) {
        gmm_bounds box = gmm_triangles_bounds(NULL, 0);
        for (const gmm_vertex *c = piece->corners; c < piece->corners + piece->count; c++)
            box = gmm_bounds_join(box, (gmm_bounds){c->position, c->position});
        return gmm_bounds_touch(box, blade->bounds, self->tolerance);
    }
    gmm_vec2 range = chord(piece->corners, piece->count, side, blade);
    return GMM_MIN(range.y, blade->to) - GMM_MAX(range.x, blade->from) > self->tolerance / 4;
}

/* A piece has room for many corners, and nearly all have few. */
static void copy_piece(gmm_piece *to, const gmm_piece *from) {
    for (int i = 0; i < from->count; i++)
        to->corners[i] = from->corners[i];
    to->count = from->count;
    to->next_blade = from->next_blade;
    to->end_blade = from->end_blade;
}

/* With no corners yet, and these blades to meet. */
static gmm_piece *add_pending(gmm_splitter *self, size_t next_blade, size_t end_blade) {
    self->pending.items = gmm_reserve(self->pending.items, &self->pending.capacity,
                                      self->pending.count + 1, sizeof(gmm_piece));
    gmm_piece *piece = &self->pending.items[self->pending.count++];
    piece->count = 0;
    piece->next_blade = next_blade;
    piece->end_blade = end_blade;
    return piece;
}

gmm_vec3 gmm_piece_middle(const gmm_piece *piece) {
    gmm_vec3 sum = {0};
    for (int i = 0; i < piece->count; i++)
        sum = vec3_add(sum, piece->corners[i].position);
    return vec3_scale(sum, 1 / (float)piece->count);
}

void gmm_splitter_start(gmm_splitter *self, const gmm_triangle *triangle) {
    self->blades.count = self->lists.count = self->pending.count = 0;
    gmm_piece *whole = add_pending(self, 0, 0);
    for (; whole->count < 3; whole->count++)
        whole->corners[whole->count] = triangle->corners[whole->count];
    self->normal = vec3_unit(gmm_triangle_normal(triangle));
    self->middle = gmm_piece_middle(whole);
}

/* Returns the sides of the triangle that the other is on. */
static int add_blade(gmm_splitter *self, const gmm_triangle *other, bool endless) {
    gmm_piece *whole = self->pending.items;
    float side[3];
    int found =
        sides(other->corners, 3, whole->corners[0].position, self->normal, self->tolerance, side);
    bool edge_in_plane = (side[0] == 0) + (side[1] == 0) + (side[2] == 0) == 2;
    self->work++;
    if (!endless && !edge_in_plane && (found & BOTH_SIDES) != BOTH_SIDES)
        return found;
    gmm_blade blade = {gmm_triangles_bounds(other, 1), other->corners[0].position,
                       vec3_unit(gmm_triangle_normal(other)), .endless = endless};
    blade.along = vec3_unit(vec3_cross(self->normal, blade.normal));
    gmm_vec2 range = chord(other->corners, 3, side, &blade);
    blade.from = range.x;
    blade.to = range.y;
    if (!cuts(self, &blade, whole, side))
        return found;
    size_t last = whole->end_blade++;
    size_t place = endless ? last : (size_t)(gmm_lattice_noise((int)last, 0, 0) * (double)last);
    GMM_PUSH(self->blades, blade);
    GMM_PUSH(self->lists, (uint32_t)last);
    self->lists.items[last] = self->lists.items[place];
    self->lists.items[place] = (uint32_t)last;
    return found;
}

static void add_outline(gmm_splitter *self, const gmm_triangle *other) {
    gmm_triangle wall = *other;
    for (int i = 0; i < 3; i++) {
        wall.corners[0].position = other->corners[i].position;
        wall.corners[1].position = other->corners[(i + 1) % 3].position;
        wall.corners[2].position = vec3_add(other->corners[i].position, self->normal);
        add_blade(self, &wall, false);
    }
}

static bool covers_middle(const gmm_splitter *self, const gmm_triangle *other) {
    gmm_vec3 a = vec3_sub(other->corners[0].position, self->middle),
             b = vec3_sub(other->corners[1].position, self->middle),
             c = vec3_sub(other->corners[2].position, self->middle);
    gmm_vec3 turns = {vec3_dot(vec3_cross(a, b), self->normal),
                      vec3_dot(vec3_cross(b, c), self->normal),
                      vec3_dot(vec3_cross(c, a), self->normal)};
    return vec3_largest(turns) <= 0 || vec3_largest(vec3_scale(turns, -1)) <= 0;
}

bool gmm_splitter_add(gmm_splitter *self, const gmm_triangle *other, bool endless, bool outline) {
    int found = add_blade(self, other, endless);
    if (outline && found == IN_PLANE)
        add_outline(self, other);
    return !(found & IN_FRONT) && !covers_middle(self, other);
}

/* Gives a piece a list of its own, without the blades that miss it. */
static void drop_misses(gmm_splitter *self, gmm_piece *piece) {
    size_t first = self->lists.count;
    float side[GMM_PIECE_MAX_CORNERS];
    for (size_t i = piece->next_blade; i < piece->end_blade; i++) {
        uint32_t blade = self->lists.items[i];
        if (cuts(self, &self->blades.items[blade], piece, side))
            GMM_PUSH(self->lists, blade);
    }
    piece->next_blade = first;
    piece->end_blade = self->lists.count;
}

/* Leaves the front in the piece, and the back pending. */
static void split(gmm_splitter *self, gmm_piece *front, const float *side) {
    gmm_piece whole, *back = add_pending(self, front->next_blade, front->end_blade);
    copy_piece(&whole, front);
    front->count = 0;
    for (int i = 0;
         i < whole.count && GMM_MAX(front->count, back->count) + 2 <= GMM_PIECE_MAX_CORNERS; i++) {
        int j = (i + 1) % whole.count;
        if (side[i] >= 0)
            front->corners[front->count++] = whole.corners[i];
        if (side[i] <= 0)
            back->corners[back->count++] = whole.corners[i];
        if (side[i] * side[j] < 0)
            front->corners[front->count++] = back->corners[back->count++] =
                gmm_vertex_mix(whole.corners[i], whole.corners[j], side[i] / (side[i] - side[j]));
    }
    drop_misses(self, back);
    drop_misses(self, front);
}

/* Parts a piece with many corners in two, so that splitting has room to add more. */
static void halve(gmm_splitter *self, gmm_piece *piece) {
    int half = piece->count / 2;
    gmm_piece *other = add_pending(self, piece->next_blade, piece->end_blade);
    other->corners[other->count++] = piece->corners[0];
    for (int i = half; i < piece->count; i++)
        other->corners[other->count++] = piece->corners[i];
    piece->count = half + 1;
}

bool gmm_splitter_next(gmm_splitter *self, gmm_piece *piece) {
    if (!self->pending.count)
        return false;
    copy_piece(piece, &self->pending.items[--self->pending.count]);
    while (piece->next_blade < piece->end_blade) {
        if (piece->count >= GMM_PIECE_MAX_CORNERS - 4)
            halve(self, piece);
        float side[GMM_PIECE_MAX_CORNERS] = {0};
        if (cuts(self, &self->blades.items[self->lists.items[piece->next_blade++]], piece, side))
            split(self, piece, side);
    }
    return true;
}

int gmm_splitter_exits(gmm_splitter *self, gmm_vec3 from, gmm_vec3 to, int most) {
    int exits = 0;
    size_t i = 0;
    for (; i < self->blades.count && exits < most; i++) {
        const gmm_blade *blade = &self->blades.items[i];
        exits += vec3_dot(vec3_sub(from, blade->origin), blade->normal) < self->tolerance &&
                 vec3_dot(vec3_sub(to, blade->origin), blade->normal) > -self->tolerance;
    }
    self->work += i / 8;
    return exits;
}

void gmm_splitter_free(gmm_splitter *self) {
    free(self->blades.items);
    free(self->lists.items);
    free(self->pending.items);
}
