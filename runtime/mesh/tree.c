/* Triangles are sorted along a Morton curve, and parted where their codes first differ (Lauterbach
   and others, "Fast BVH construction on GPUs", 2009). */
#include "mesh/tree.h"

enum { BITS = 14, DIGIT = 7 }; /* of each axis, and of each pass of the sort */

typedef struct {
    uint64_t code;
    gmm_bounds bounds;
    uint32_t triangle;
} leaf;

/* Puts two clear bits after each. */
static uint64_t spread(float share) {
    uint64_t x = share > 0 ? (uint64_t)(GMM_MIN(share, 1) * ((1 << BITS) - 1)) : 0;
    x = (x | x << 16) & 0xff0000ffU;
    x = (x | x << 8) & 0xf00f00f00fU;
    x = (x | x << 4) & 0xc30c30c30c3U;
    return (x | x << 2) & 0x249249249249U;
}

/* An even number of passes, so the result is in leaves. */
static void sort(leaf *leaves, leaf *spare, size_t count) {
    for (int shift = 0; shift < 3 * BITS; shift += DIGIT) {
        size_t starts[(1 << DIGIT) + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(leaves[i].code >> shift) % (1 << DIGIT) + 1]++;
        for (int i = 1; i < 1 << DIGIT; i++)
            starts[i] += starts[i - 1];
        for (size_t i = 0; i < count; i++)
            spare[starts[(leaves[i].code >> shift) % (1 << DIGIT)]++] = leaves[i];
        leaf *sorted = spare;
        spare = leaves;
        leaves = sorted;
    }
}

static size_t parting(const leaf *leaves, size_t count) {
    uint64_t differ = leaves[0].code ^ leaves[count - 1].code;
    if (!differ)
        return count / 2;
    uint64_t bit = (uint64_t)1 << (63 - __builtin_clzll(differ));
    size_t low = 0, high = count - 1;
    while (high - low > 1)
        *(leaves[(low + high) / 2].code & bit ? &high : &low) = (low + high) / 2;
    return high;
}

static const gmm_tree_node *add_node(gmm_tree *tree, const leaf *leaves, size_t count) {
    gmm_tree_node *node = &tree->items[tree->count++];
    *node = (gmm_tree_node){leaves->bounds, 0, leaves->triangle, leaves->triangle};
    if (count > 1) {
        size_t half = parting(leaves, count);
        const gmm_tree_node *a = add_node(tree, leaves, half);
        const gmm_tree_node *b = add_node(tree, leaves + half, count - half);
        *node = (gmm_tree_node){gmm_bounds_join(a->bounds, b->bounds), 0,
                                GMM_MIN(a->lowest, b->lowest), GMM_MAX(a->highest, b->highest)};
    }
    node->after = (uint32_t)tree->count;
    return node;
}

gmm_tree gmm_tree_build(const gmm_triangle *triangles, size_t first, size_t end, bool solids_only) {
    leaf *leaves = GMM_NEW(leaf, 2 * (end - first));
    gmm_bounds all = gmm_triangles_bounds(NULL, 0);
    size_t count = 0;
    for (size_t i = first; i < end; i++) {
        if (triangles[i].solid || !solids_only) {
            leaves[count] = (leaf){0, gmm_triangles_bounds(&triangles[i], 1), (uint32_t)i};
            all = gmm_bounds_join(all, leaves[count++].bounds);
        }
    }
    float scale = 1 / vec3_largest(vec3_sub(all.max, all.min));
    for (leaf *one = leaves; one < leaves + count; one++) {
        gmm_vec3 middle = vec3_mix(one->bounds.min, one->bounds.max, 0.5F);
        gmm_vec3 share = vec3_scale(vec3_sub(middle, all.min), scale);
        one->code = spread(share.x) << 2 | spread(share.y) << 1 | spread(share.z);
    }
    sort(leaves, leaves + count, count);
    gmm_tree tree = {GMM_NEW(gmm_tree_node, 2 * count), .capacity = 2 * count};
    if (count)
        add_node(&tree, leaves, count);
    free(leaves);
    return tree;
}

static size_t next_node(const gmm_tree *tree, size_t node, bool met, gmm_indices *found) {
    if (met && tree->items[node].after == node + 1)
        GMM_PUSH(*found, tree->items[node].lowest);
    return met ? node + 1 : tree->items[node].after;
}

size_t gmm_tree_near(const gmm_tree *tree, gmm_bounds box, float margin, gmm_stretch except,
                     gmm_indices *found) {
    size_t visits = 0;
    for (size_t i = 0; i < tree->count; visits++) {
        const gmm_tree_node *node = &tree->items[i];
        bool wanted = node->lowest < except.first || node->highest >= except.end;
        i = next_node(tree, i, wanted && gmm_bounds_touch(box, node->bounds, margin), found);
    }
    return visits;
}

size_t gmm_tree_along(const gmm_tree *tree, gmm_vec3 from, gmm_vec3 direction, float margin,
                      gmm_indices *found) {
    gmm_vec3 slowness = {1 / direction.x, 1 / direction.y, 1 / direction.z};
    gmm_vec3 early = vec3_step(from, vec3(1, 1, 1), margin),
             late = vec3_step(from, vec3(1, 1, 1), -margin);
    size_t visits = 0;
    for (size_t i = 0; i < tree->count; visits++) {
        const gmm_bounds *box = &tree->items[i].bounds;
        float enters = vec3_largest(vec3_mul(vec3_sub(box->min, early), slowness));
        float leaves = -vec3_largest(vec3_mul(vec3_sub(late, box->max), slowness));
        i = next_node(tree, i, GMM_MAX(enters, 0) <= leaves, found);
    }
    return visits;
}
