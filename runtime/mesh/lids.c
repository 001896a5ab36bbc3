/* Corners are welded by position. An edge that is walked more often one way than the other is on
   the rim of a hole, and each rim gets a fan from its middle. */
#include "mesh/lids.h"

#include <string.h>

/* The most that a solid's lids may be of its own area. A bowl has a half, and a sheet all. */
static const double MOST_OPEN = 0.4;
static const float WELD = 1 << 17; /* steps in the size of the whole */

/* Counts from 1, so that 0 is none. Keys are points of a grid, or pairs of corners. */
typedef struct {
    int32_t key[3];
    uint32_t number;
} slot;

typedef struct {
    slot *slots;
    size_t mask;
    uint32_t count;
} numbering;

typedef struct {
    gmm_vec3 position;
    uint32_t shell;    /* toward the corner that stands for all that it is joined to */
    uint32_t rim;      /* the first rim edge that leaves it */
    uint32_t place;    /* on the path being walked */
    uint32_t triangle; /* one that has it */
    double area, open, volume;
} corner;

typedef struct {
    uint32_t from, to;
    int surplus;   /* of walks from `from` to `to` */
    uint32_t next; /* rim edge that leaves the same corner */
} edge;

typedef struct {
    GMM_LIST(corner) corners;
    GMM_LIST(edge) edges;
    GMM_LIST(uint32_t) firsts; /* a corner of each open triangle */
    GMM_LIST(uint32_t) path, lid_corners;
    gmm_mesh lids;
} mending;

static numbering new_numbering(size_t most) {
    size_t size = 4;
    while (size < most + most / 4)
        size *= 2;
    return (numbering){GMM_NEW(slot, size), size - 1, 0};
}

static uint32_t number_of(numbering *table, int32_t a, int32_t b, int32_t c) {
    slot wanted = {{a, b, c}, table->count + 1};
    size_t at = ((uint32_t)a * 0x9e3779b97f4a7c15U + (uint32_t)b * 0xc2b2ae3d27d4eb4fU +
                 (uint32_t)c * 0x165667b19e3779f9U) >>
                32;
    for (;; at++) {
        slot *here = &table->slots[at & table->mask];
        if (!here->number) {
            *here = wanted;
            table->count++;
        }
        if (!memcmp(here->key, wanted.key, sizeof wanted.key))
            return here->number;
    }
}

static corner *shell_of(mending *job, uint32_t at) {
    corner *all = job->corners.items;
    while (all[at].shell != at)
        at = all[at].shell = all[all[at].shell].shell;
    return &all[at];
}

static bool may_mend(const gmm_triangle *triangle) {
    return !triangle->solid && !(triangle->part & GMM_PART_MODELLED);
}

static int32_t on_grid(float share) {
    return share > 0 ? (int32_t)(GMM_MIN(share, 1) * WELD + 0.37F) : 0;
}

static void weld(mending *job, const gmm_triangle *triangles, size_t first, size_t end) {
    gmm_bounds box = gmm_triangles_bounds(triangles + first, end - first);
    float scale = 1 / vec3_largest(vec3_sub(box.max, box.min));
    numbering corners = new_numbering(3 * (end - first)), edges = new_numbering(3 * (end - first));
    for (size_t i = first; i < end; i++) {
        if (!may_mend(&triangles[i]))
            continue;
        uint32_t own[3];
        for (int j = 0; j < 3; j++) {
            gmm_vec3 position = triangles[i].corners[j].position;
            gmm_vec3 share = vec3_scale(vec3_sub(position, box.min), scale);
            own[j] = number_of(&corners, on_grid(share.x), on_grid(share.y), on_grid(share.z));
            if (own[j] == job->corners.count)
                GMM_PUSH(job->corners, (corner){position, own[j], .triangle = (uint32_t)i});
        }
        for (int j = 0; j < 3; j++) {
            uint32_t a = own[j], b = own[(j + 1) % 3];
            uint32_t number = number_of(&edges, (int32_t)GMM_MIN(a, b), (int32_t)GMM_MAX(a, b), 0);
            if (number == job->edges.count)
                GMM_PUSH(job->edges, (edge){.from = a, .to = b});
            job->edges.items[number].surplus += a == b                               ? 0
                                                : job->edges.items[number].from == a ? 1
                                                                                     : -1;
            uint32_t shell = shell_of(job, b)->shell;
            shell_of(job, a)->shell = shell;
        }
        GMM_PUSH(job->firsts, own[0]);
    }
    free(corners.slots);
    free(edges.slots);
}

static void list_rims(mending *job) {
    for (uint32_t i = 1; i < job->edges.count; i++) {
        edge *e = &job->edges.items[i];
        if (e->surplus < 0)
            *e = (edge){e->to, e->from, -e->surplus, 0};
        if (e->surplus) {
            e->next = job->corners.items[e->from].rim;
            job->corners.items[e->from].rim = i;
        }
    }
}

/* Closes the end of the path, from a place on it, and takes that off. */
static void add_lid(mending *job, const gmm_triangle *triangles, size_t from) {
    const uint32_t *rim = job->path.items + from;
    size_t count = job->path.count - from;
    corner *all = job->corners.items;
    gmm_vec3 middle = {0};
    for (size_t i = 0; i < count; i++)
        middle = vec3_step(middle, all[rim[i]].position, 1 / (float)count);
    for (size_t i = 0; i < count; i++) {
        gmm_triangle lid = triangles[all[rim[i]].triangle];
        lid.corners[0].position = all[rim[(i + 1) % count]].position;
        lid.corners[1].position = all[rim[i]].position;
        lid.corners[2].position = middle;
        lid.solid = GMM_LID;
        for (int j = 0; j < 3; j++)
            lid.corners[j].normal = vec3_unit(gmm_triangle_normal(&lid));
        GMM_PUSH(job->lids, lid);
        GMM_PUSH(job->lid_corners, rim[i]);
        all[rim[i]].place = 0;
    }
    job->path.count = from;
}

/* As many rim edges leave a corner as reach it, so a walk ends only where it began. */
static void walk_rims(mending *job, const gmm_triangle *triangles, uint32_t at) {
    for (corner *here = &job->corners.items[at];; here = &job->corners.items[at]) {
        if (here->place)
            add_lid(job, triangles, here->place - 1);
        if (!here->rim)
            return;
        GMM_PUSH(job->path, at);
        here->place = (uint32_t)job->path.count;
        edge *e = &job->edges.items[here->rim];
        here->rim = --e->surplus ? here->rim : e->next;
        at = e->to;
    }
}

static void measure(corner *shell, const gmm_triangle *triangle) {
    gmm_vec3 normal = gmm_triangle_normal(triangle);
    *(triangle->solid == GMM_LID ? &shell->open : &shell->area) += vec3_length(normal);
    shell->volume += vec3_dot(vec3_sub(triangle->corners[0].position, shell->position), normal);
}

static bool is_solid(const corner *shell) {
    return shell->open <= MOST_OPEN * shell->area && shell->volume > 0;
}

void gmm_triangles_mend(gmm_triangle *triangles, size_t first, size_t end, gmm_mesh *lids) {
    while (first < end && !may_mend(&triangles[first]))
        first++;
    while (first < end && !may_mend(&triangles[end - 1]))
        end--;
    if (first == end)
        return;
    mending job = {0};
    GMM_PUSH(job.corners, (corner){0});
    GMM_PUSH(job.edges, (edge){0});
    weld(&job, triangles, first, end);
    list_rims(&job);
    for (uint32_t i = 1; i < job.corners.count; i++)
        walk_rims(&job, triangles, i);

    for (size_t i = first, open = 0; open < job.firsts.count; i++)
        if (may_mend(&triangles[i]))
            measure(shell_of(&job, job.firsts.items[open++]), &triangles[i]);
    for (size_t i = 0; i < job.lids.count; i++)
        measure(shell_of(&job, job.lid_corners.items[i]), &job.lids.items[i]);
    for (size_t i = first, open = 0; open < job.firsts.count; i++)
        if (may_mend(&triangles[i]) && is_solid(shell_of(&job, job.firsts.items[open++])))
            triangles[i].solid = GMM_MENDED;
    for (size_t i = 0; i < job.lids.count; i++)
        if (is_solid(shell_of(&job, job.lid_corners.items[i])))
            GMM_PUSH(*lids, job.lids.items[i]);
    free(job.corners.items);
    free(job.edges.items);
    free(job.firsts.items);
    free(job.path.items);
    free(job.lid_corners.items);
    free(job.lids.items);
}

void gmm_mesh_remove_lids(gmm_mesh *mesh, size_t first) {
    size_t kept = first;
    for (size_t i = first; i < mesh->count; i++) {
        if (mesh->items[i].solid == GMM_LID)
            continue;
        mesh->items[i].solid = mesh->items[i].solid == 1;
        mesh->items[kept++] = mesh->items[i];
    }
    mesh->count = kept;
}
