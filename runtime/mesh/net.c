/* Surface nets (Gibson, 1998): a point in each cell of a grid that the surface crosses, here moved
   onto the surface, and a face round each edge that it crosses. An octree finds the blocks of cells
   that are near the surface, and the blobs that are near each. */
#include "mesh/net.h"

enum { BLOCK = 4, BLOCK_CELLS = BLOCK * BLOCK * BLOCK, MOST_CELLS_ACROSS = 512 };
static const size_t MOST_WORK = 200000000; /* distances to blobs, in filling the grid */

typedef struct {
    int x, y, z;
} spot;

typedef struct {
    spot first;
    uint32_t first_chosen, chosen_count;
    float distances[BLOCK_CELLS]; /* at each cell's lowest corner */
    uint32_t points[BLOCK_CELLS]; /* each cell's, counted from 1 */
} block;

typedef struct {
    gmm_net *net;
    gmm_vec3 origin;
    float cell;
    spot size;        /* in blocks */
    int32_t *numbers; /* of each block, from 1; or -1 inside, and 0 outside */
    GMM_LIST(block) blocks;
    size_t work;
} grid;

static spot moved(spot at, int axis, int by) {
    return (spot){at.x + (axis == 0) * by, at.y + (axis == 1) * by, at.z + (axis == 2) * by};
}

static spot corner_of(spot at, int bits, int size) {
    return (spot){at.x + (bits & 1) * size, at.y + (bits >> 1 & 1) * size,
                  at.z + (bits >> 2) * size};
}

static spot cell_of(const block *in, int i) {
    return (spot){in->first.x + i % BLOCK, in->first.y + i / BLOCK % BLOCK,
                  in->first.z + i / BLOCK / BLOCK};
}

static gmm_vec3 position_of(const grid *g, spot at) {
    return vec3_step(g->origin, vec3((float)at.x, (float)at.y, (float)at.z), g->cell);
}

/* NULL past the grid. */
static int32_t *number_at(const grid *g, spot at) {
    spot b = {at.x / BLOCK, at.y / BLOCK, at.z / BLOCK};
    if ((at.x | at.y | at.z) < 0 || b.x >= g->size.x || b.y >= g->size.y || b.z >= g->size.z)
        return NULL;
    return &g->numbers[((size_t)b.z * g->size.y + b.y) * g->size.x + b.x];
}

static int place_in_block(spot at) {
    return (at.z % BLOCK * BLOCK + at.y % BLOCK) * BLOCK + at.x % BLOCK;
}

static float distance_at(const grid *g, spot at) {
    const int32_t *number = number_at(g, at);
    if (!number || *number <= 0)
        return number && *number ? -g->cell : g->cell;
    return g->blocks.items[*number - 1].distances[place_in_block(at)];
}

static void fill(grid *g, spot first, int size) {
    for (int z = 0; z < size; z += BLOCK)
        for (int y = 0; y < size; y += BLOCK)
            for (int x = 0; x < size; x += BLOCK) {
                int32_t *number = number_at(g, (spot){first.x + x, first.y + y, first.z + z});
                if (number)
                    *number = -1;
            }
}

/* Whether all within reach of a point is inside one blob, and clear of those that carve. */
static bool is_buried(const gmm_blob_field *field, gmm_vec3 point, float reach) {
    bool buried = false;
    for (const uint16_t *i = field->chosen; i < field->chosen + field->count; i++) {
        const gmm_ready_blob *blob = &field->blobs[*i];
        float least = gmm_blob_least_distance(blob, point);
        if (blob->given.mode == GMM_BLOB_ADD)
            buried |= least < -reach;
        else if (blob->given.mode == GMM_BLOB_CARVE)
            buried &= least > reach + blob->given.blend;
    }
    return buried;
}

/* Looks at a cube of cells, with the blobs listed from `from` up to `end`. */
static void search(grid *g, spot first, int size, size_t from, size_t end) {
    if (!number_at(g, first) || g->work > MOST_WORK)
        return;
    gmm_net *net = g->net;
    gmm_vec3 centre = position_of(g, corner_of(first, 7, size / 2));
    float reach = 0.87F * (float)size * g->cell;
    size_t own = net->chosen.count;
    float blend = 0;
    for (size_t i = from; i < end; i++)
        blend = fmaxf(blend, net->blobs[net->chosen.items[i]].given.blend);
    for (size_t i = from; i < end; i++) {
        uint16_t index = net->chosen.items[i];
        const gmm_ready_blob *blob = &net->blobs[index];
        float near = reach + 1.5F * blend + GMM_BLOB_SWAY * blob->thickness;
        if (gmm_blob_least_distance(blob, centre) < near)
            GMM_PUSH(net->chosen, index);
    }
    gmm_blob_field field = {net->blobs, net->chosen.items + own, net->chosen.count - own};
    /* Where blobs melt together, the field may fall faster than a distance does. */
    bool clear = gmm_field_distance(&field, centre).distance > 1.25F * reach;
    g->work += (end - from) + field.count * (size > BLOCK || clear ? 1 : BLOCK_CELLS);
    if (clear || is_buried(&field, centre, reach)) {
        if (!clear)
            fill(g, first, size);
        net->chosen.count = own;
    } else if (size > BLOCK) {
        for (int bits = 0; bits < 8; bits++)
            search(g, corner_of(first, bits, size / 2), size / 2, own, own + field.count);
    } else {
        block found = {first, (uint32_t)own, (uint32_t)field.count, {0}, {0}};
        for (int i = 0; i < BLOCK_CELLS; i++) {
            spot at = cell_of(&found, i);
            found.distances[i] = at.x && at.y && at.z /* the grid's walls are outside */
                                     ? gmm_field_distance(&field, position_of(g, at)).distance
                                     : g->cell;
        }
        GMM_PUSH(g->blocks, found);
        *number_at(g, first) = (int32_t)g->blocks.count;
    }
}

/* Starts from the mean of where the surface crosses the cell's edges. */
static gmm_net_point new_point(const grid *g, const block *in, spot cell) {
    float distances[8], crossings = 0;
    for (int bits = 0; bits < 8; bits++)
        distances[bits] = distance_at(g, corner_of(cell, bits, 1));
    gmm_vec3 sum = {0};
    for (int bits = 0; bits < 8; bits++) {
        for (int step = 1; step < 8; step *= 2) {
            float a = distances[bits], b = distances[bits | step];
            if ((a < 0) == (b < 0))
                continue;
            sum = vec3_add(sum,
                           vec3_mix(position_of(g, corner_of(cell, bits, 1)),
                                    position_of(g, corner_of(cell, bits | step, 1)), a / (a - b)));
            crossings++;
        }
    }
    gmm_net_point point = {vec3_scale(sum, 1 / crossings), .first_chosen = in->first_chosen,
                           .chosen_count = in->chosen_count};
    gmm_blob_field field = gmm_net_field(g->net, &point);
    for (int i = 0; i < 3; i++) {
        gmm_distance d = gmm_field_distance(&field, point.position);
        point.normal = d.normal;
        point.position =
            vec3_step(point.position, d.normal, -GMM_CLAMP(d.distance, -g->cell / 3, g->cell / 3));
        if (fabsf(d.distance) < g->cell / 50)
            break;
    }
    return point;
}

/* A cell that the surface crosses nearly always lies in a block that was kept. If it does not, it
   borrows the blobs of the one beside it. */
static block *block_of(grid *g, size_t beside, spot cell) {
    int32_t *number = number_at(g, cell);
    if (*number <= 0) {
        block added = g->blocks.items[beside];
        added.first =
            (spot){cell.x / BLOCK * BLOCK, cell.y / BLOCK * BLOCK, cell.z / BLOCK * BLOCK};
        for (int i = 0; i < BLOCK_CELLS; i++) {
            added.distances[i] = distance_at(g, cell);
            added.points[i] = 0;
        }
        GMM_PUSH(g->blocks, added);
        *number = (int32_t)g->blocks.count;
    }
    return &g->blocks.items[*number - 1];
}

static uint32_t point_of(grid *g, size_t beside, spot cell) {
    block *in = block_of(g, beside, cell);
    uint32_t *point = &in->points[place_in_block(cell)];
    if (!*point) {
        GMM_PUSH(g->net->points, new_point(g, in, cell));
        *point = (uint32_t)g->net->points.count;
    }
    return *point - 1;
}

static void add_faces(grid *g, size_t index) {
    for (int i = 0; i < BLOCK_CELLS; i++) {
        spot at = cell_of(&g->blocks.items[index], i);
        bool inside = g->blocks.items[index].distances[i] < 0;
        for (int axis = 0; axis < 3; axis++) {
            spot back = moved(at, axis, -1);
            if ((back.x | back.y | back.z) >= 0 && place_in_block(back) > i &&
                inside != (distance_at(g, back) < 0))
                block_of(g, index, back); /* whose turn will come */
            if (inside == (distance_at(g, moved(at, axis, 1)) < 0))
                continue;
            spot left = moved(at, (axis + 1) % 3, -1), below = moved(at, (axis + 2) % 3, -1);
            spot cells[] = {at, inside ? left : below, moved(left, (axis + 2) % 3, -1),
                            inside ? below : left};
            gmm_net_face face;
            for (int j = 0; j < 4; j++)
                face.corners[j] = point_of(g, index, cells[j]);
            GMM_PUSH(g->net->faces, face);
        }
    }
}

/* Fine enough for the whole to look round, and for the thinnest limb to be whole. It goes by steps,
   so that a blob that changes a little keeps its grid. */
static float cell_for(const gmm_ready_blob *blobs, size_t count, float size) {
    float wanted = size / 32, cell = 1;
    for (const gmm_ready_blob *blob = blobs; blob < blobs + count; blob++)
        if (blob->given.mode != GMM_BLOB_PAINT)
            wanted = fminf(wanted, fmaxf(0.8F * blob->thickness, size / 128));
    while (cell < wanted)
        cell *= 2;
    while (cell > wanted)
        cell *= 0.8F;
    return cell;
}

bool gmm_net_build(gmm_net *net, const gmm_ready_blob *blobs, size_t count, float cell,
                   gmm_error *err) {
    *net = (gmm_net){.blobs = blobs};
    gmm_bounds box = gmm_triangles_bounds(NULL, 0);
    float blend = 0;
    for (size_t i = 0; i < count; i++) {
        GMM_PUSH(net->chosen, (uint16_t)i);
        if (blobs[i].given.mode == GMM_BLOB_ADD) {
            box = gmm_bounds_join(box, blobs[i].bounds);
            blend = fmaxf(blend, blobs[i].given.blend);
        }
    }
    float size = vec3_largest(vec3_sub(box.max, box.min));
    if (!(size > 1e-6F && size < 1e7F))
        return gmm_fail(err, "a skin needs a blob that adds, with a radius");
    grid g = {net, .cell = cell > 0 ? cell : cell_for(blobs, count, size)};
    if (size / g.cell > MOST_CELLS_ACROSS)
        return gmm_fail(
            err, "a skin has up to %d facets across, so this one's detail must be %g or more",
            MOST_CELLS_ACROSS, ceil(size / MOST_CELLS_ACROSS * 1e4) / 1e4);
    gmm_vec3 low = vec3_scale(vec3_step(box.min, vec3(1, 1, 1), -blend), 1 / g.cell);
    /* The middle of a cell is on each axis, so that mirror images match. */
    g.origin =
        vec3_scale(vec3(floorf(low.x) - 1.5F, floorf(low.y) - 1.5F, floorf(low.z) - 1.5F), g.cell);
    gmm_vec3 blocks = vec3_scale(vec3_sub(vec3_step(box.max, vec3(1, 1, 1), blend), g.origin),
                                 1 / (g.cell * BLOCK));
    if (!(vec3_largest(blocks) < MOST_CELLS_ACROSS / 2.0F &&
          vec3_largest(vec3_max(low, vec3_scale(low, -1))) < 1e5F))
        return gmm_fail(err, "the skin's detail is too fine for its blend, or for how far it is "
                             "from the origin");
    g.size = (spot){(int)blocks.x + 2, (int)blocks.y + 2, (int)blocks.z + 2};
    g.numbers = GMM_NEW(int32_t, (size_t)g.size.x * g.size.y * g.size.z);
    int across = BLOCK;
    while (across < BLOCK * GMM_MAX(g.size.x, GMM_MAX(g.size.y, g.size.z)))
        across *= 2;
    search(&g, (spot){0}, across, 0, count);
    bool ok = g.work <= MOST_WORK;
    for (size_t i = 0; i < g.blocks.count && ok; i++) {
        add_faces(&g, i);
        ok = 2 * net->faces.count <= GMM_MESH_MAX_TRIANGLES;
    }
    free(g.blocks.items);
    free(g.numbers);
    return ok || gmm_fail(err, "the skin is too intricate; raise its detail, or make it several");
}

void gmm_net_free(gmm_net *net) {
    free(net->points.items);
    free(net->faces.items);
    free(net->chosen.items);
}
