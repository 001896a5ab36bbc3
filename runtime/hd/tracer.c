#include "hd/tracer.h"

#include "core/maths.h"
#include "hd/brdf.h"
#include "image/srgb.h"
#include "mesh/tree.h"

enum { MOST_PANES = 32 };

static gmm_facet facet_of(const gmm_triangle *triangle, const gmm_material *material) {
    const gmm_vertex *v = triangle->corners;
    gmm_vec3 ab = vec3_sub(v[1].position, v[0].position),
             ac = vec3_sub(v[2].position, v[0].position), normal = vec3_cross(ab, ac);
    float area = vec3_length(normal), scale = area > 1e-30F ? 1 / area : 0;
    normal = vec3_scale(normal, scale);
    return (gmm_facet){v[0].position,
                       normal,
                       vec3_scale(vec3_cross(ac, normal), scale),
                       vec3_scale(vec3_cross(normal, ab), scale),
                       material->blends || material->opacity < 1 || material->transmission > 0,
                       material->cutoff > 0,
                       material->shadowless,
                       material->one_sided};
}

static bool is_leaf(const gmm_tree *tree, size_t node) {
    return tree->items[node].after == node + 1;
}

/* Opens the largest of a node's descendants until there are enough. Returns how many there are. */
static int open_node(size_t members[GMM_BRANCHES], const gmm_tree *tree, size_t node) {
    members[0] = node;
    int count = 1;
    for (int chosen = 0; count < GMM_BRANCHES; count++) {
        float largest = -1;
        for (int i = 0; i < count; i++) {
            gmm_vec3 size =
                vec3_sub(tree->items[members[i]].bounds.max, tree->items[members[i]].bounds.min);
            float area = size.x * size.y + size.y * size.z + size.z * size.x;
            if (!is_leaf(tree, members[i]) && area > largest)
                largest = area, chosen = i;
        }
        if (largest < 0)
            break;
        members[count] = tree->items[++members[chosen]].after;
    }
    return count;
}

static int32_t add_node(gmm_tracer *tracer, const gmm_tree *tree, size_t node) {
    size_t members[GMM_BRANCHES], index = tracer->nodes.count;
    int count = open_node(members, tree, node);
    gmm_box_node wide = {0};
    GMM_PUSH(tracer->nodes, wide);
    gmm_vec3 slack = vec3(tracer->lift / 8, tracer->lift / 8, tracer->lift / 8);
    for (int i = 0; i < GMM_BRANCHES; i++) {
        gmm_bounds box = i < count ? tree->items[members[i]].bounds : gmm_triangles_bounds(NULL, 0);
        gmm_vec3 low = vec3_sub(box.min, slack), high = vec3_add(box.max, slack);
        wide.low[0][i] = low.x, wide.low[1][i] = low.y, wide.low[2][i] = low.z;
        wide.high[0][i] = high.x, wide.high[1][i] = high.y, wide.high[2][i] = high.z;
        if (i < count)
            wide.children[i] = is_leaf(tree, members[i]) ? ~(int32_t)tree->items[members[i]].lowest
                                                         : add_node(tracer, tree, members[i]);
    }
    tracer->nodes.items[index] = wide;
    return (int32_t)index;
}

gmm_tracer gmm_tracer_of(const gmm_model *model, float lift) {
    gmm_tracer tracer = {model, gmm_realloc(NULL, model->triangle_count, sizeof(gmm_facet)),
                         .lift = lift};
    for (size_t i = 0; i < model->triangle_count; i++)
        tracer.facets[i] = facet_of(&model->triangles[i], gmm_material_of(model, i));
    gmm_tree tree = gmm_tree_build(model->triangles, 0, model->triangle_count, false);
    add_node(&tracer, &tree, 0);
    free(tree.items);
    return tracer;
}

void gmm_tracer_free(gmm_tracer *tracer) {
    free(tracer->facets);
    free(tracer->nodes.items);
}

static gmm_vec3 unabsorbed(const gmm_model *model, int triangle, gmm_vec2 at) {
    const gmm_material *material = gmm_material_of(model, triangle);
    const gmm_material_map *map = &material->maps[GMM_MAP_THICKNESS];
    float thickness =
        map->texture < 0 ? 1 : (float)gmm_texel_under(model, triangle, map, at.x, at.y).g / 255;
    gmm_vec3 lost = vec3_max(vec3_scale(material->absorption, thickness), vec3(0, 0, 0));
    return vec3((float)gmm_exp(-lost.x), (float)gmm_exp(-lost.y), (float)gmm_exp(-lost.z));
}

/* Glass is thin, so light is not bent. A solid of it counts once, where a ray goes in. */
gmm_clearness gmm_clearness_at(const gmm_tracer *tracer, int triangle, gmm_vec3 point,
                               gmm_vec3 way) {
    const gmm_model *model = tracer->model;
    const gmm_material *material = gmm_material_of(model, triangle);
    const gmm_material_map *map = &material->maps[GMM_MAP_CLEAR],
                           *metal = &material->maps[GMM_MAP_METAL];
    gmm_vec2 at = gmm_facet_weights(&tracer->facets[triangle], point);
    float cosine = vec3_dot(tracer->facets[triangle].normal, way),
          alpha = material->opacity *
                  (material->blends ? gmm_alpha_at(model, triangle, at.x, at.y) / 255 : 1);
    if (cosine > 0 && model->triangles[triangle].solid && material->transmission > 0)
        alpha = 0;
    gmm_clearness clear = {GMM_CLAMP(alpha, 0, 1), material->transmission, {0, 0, 0}};
    gmm_vec3 tint = gmm_pixel_linear(material->color);
    if (clear.transmission > 0 && map->texture >= 0)
        clear.transmission *= (float)gmm_texel_under(model, triangle, map, at.x, at.y).r / 255;
    if (clear.transmission > 0 && material->texture >= 0)
        tint = vec3_mul(tint, gmm_pixel_linear(gmm_texel_under(model, triangle, NULL, at.x, at.y)));
    if (clear.transmission > 0 && cosine < 0 && vec3_largest(material->absorption) > 0)
        tint = vec3_mul(tint, unabsorbed(model, triangle, at));
    const gmm_vertex *v = model->triangles[triangle].corners;
    gmm_vec3 smooth = vec3_unit(vec3_step(vec3_mix(v[0].normal, v[1].normal, at.x),
                                          vec3_sub(v[2].normal, v[0].normal), at.y));
    float metallic = clear.transmission > 0 && metal->texture >= 0
                         ? metal->strength *
                               (float)gmm_texel_under(model, triangle, metal, at.x, at.y).b / 255
                         : material->metal,
          entering = (1 - GMM_USUAL_REFLECTANCE) * (1 - gmm_fresnel(fabsf(vec3_dot(smooth, way)))) *
                     GMM_CLAMP(1 - metallic, 0, 1),
          gaps = 1 - clear.alpha;
    clear.passing =
        vec3_step(vec3(gaps, gaps, gaps), tint, clear.alpha * clear.transmission * entering);
    return clear;
}

gmm_vec3 gmm_trace_through(const gmm_tracer *tracer, gmm_ray ray, gmm_hit *hit, float least) {
    gmm_vec3 left = {1, 1, 1}, start = ray.from;
    float reach = ray.reach;
    for (int i = 0; i < MOST_PANES && hit->triangle >= 0 && tracer->facets[hit->triangle].clear;
         i++) {
        gmm_vec3 point = vec3_step(start, ray.way, hit->distance),
                 after = vec3_mul(left,
                                  gmm_clearness_at(tracer, hit->triangle, point, ray.way).passing);
        if (gmm_luminance(after) <= least)
            break;
        float gone = hit->distance - tracer->lift / 2;
        ray = gmm_ray_past(tracer, point, ray.way, reach - gone, ray.sight);
        *hit = gmm_trace(tracer, &ray);
        hit->distance += gone;
        left = after;
    }
    return left;
}
