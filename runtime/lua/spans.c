/* The imported scenes in a mesh under construction, and the step that poses them. */
#include <string.h>

#include "lua/model.h"
#include "platform/system.h"

static size_t first_span(const gmm_mesh_builder *builder, size_t first) {
    size_t span = builder->spans.count;
    while (span && builder->spans.items[span - 1].stand_in >= first)
        span--;
    return span;
}

static void keep(gmm_mesh_builder *builder, gmm_posed_span span) {
    span.posing.first_part = builder->parts + 1;
    builder->parts += span.part_count;
    builder->posed_triangles += span.corners.triangle_count;
    GMM_PUSH(builder->spans, span);
}

/* The stand-in lies at one of the corners, so it adds nothing to the bounds. */
void gmm_spans_add(gmm_mesh_builder *builder, gmm_posed_span span) {
    if (!span.corners.count) {
        free(span.corners.points);
        free(span.uses);
        return;
    }
    gmm_vertex corner = {.position = span.corners.points[0]};
    span.stand_in = builder->mesh.count;
    GMM_PUSH(builder->mesh, (gmm_triangle){.corners = {corner, corner, corner}});
    keep(builder, span);
}

void gmm_spans_transform(gmm_mesh_builder *builder, size_t first, const gmm_transform *transform) {
    for (size_t i = first_span(builder, first); i < builder->spans.count; i++) {
        gmm_posed_span *span = &builder->spans.items[i];
        span->posing.moment.place = gmm_transform_chain(transform, &span->posing.moment.place);
        for (size_t j = 0; j < span->corners.count; j++)
            span->corners.points[j] = gmm_transform_point(transform, span->corners.points[j]);
    }
}

void gmm_spans_duplicate(gmm_mesh_builder *builder, size_t first, size_t distance) {
    for (size_t i = first_span(builder, first), end = builder->spans.count; i < end; i++) {
        gmm_posed_span twin = builder->spans.items[i];
        twin.stand_in += distance;
        twin.uses = gmm_copy(twin.uses, twin.posing.piece_count * sizeof *twin.uses);
        twin.corners.points = gmm_copy(twin.corners.points, twin.corners.count * sizeof(gmm_vec3));
        keep(builder, twin);
    }
}

void gmm_spans_free(gmm_mesh_builder *builder, size_t first) {
    for (size_t kept = first_span(builder, first); builder->spans.count > kept;) {
        gmm_posed_span *last = &builder->spans.items[--builder->spans.count];
        builder->posed_triangles -= last->corners.triangle_count;
        free(last->corners.points);
        free(last->uses);
    }
}

size_t gmm_spans_dissolve(lua_State *L, gmm_mesh_builder *builder, size_t first, size_t mark) {
    size_t next = first_span(builder, first), count = builder->spans.count - next;
    if (!count)
        return mark;
    const gmm_posed_span *spans = builder->spans.items + next;
    gmm_scene *scenes = gmm_scratch(L, count, sizeof *scenes);
    for (size_t i = 0; i < count; i++) {
        gmm_error err;
        if (i && spans[i].scene == spans[i - 1].scene)
            scenes[i] = scenes[i - 1];
        else if (luaL_checkstack(L, 8, NULL),
                 !gmm_scene_open(&scenes[i], &gmm_hold(L, spans[i].scene)->bytes, &err))
            gmm_raise(L, "%s", err.message);
    }
    gmm_mesh *mesh = &builder->mesh;
    size_t end = mesh->count, moved_mark = mark;
    gmm_triangle *old = gmm_copy(mesh->items + first, (end - first) * sizeof *old);
    mesh->count = first;
    for (size_t i = first, span = 0; i < end; i++) {
        if (span < count && spans[span].stand_in == i) {
            const gmm_posing *posing = &spans[span].posing;
            gmm_pose_triangles(mesh, &scenes[span], &posing->moment, spans[span].uses,
                               posing->first_part);
            span++;
        } else {
            GMM_PUSH(*mesh, old[i - first]);
        }
        moved_mark = i + 1 == mark ? mesh->count : moved_mark;
    }
    free(old);
    gmm_spans_free(builder, first);
    return moved_mark;
}

void gmm_spans_lift(gmm_mesh_builder *builder) {
    size_t kept = 0;
    for (size_t i = 0, span = 0; builder->spans.count && i < builder->mesh.count; i++) {
        if (span < builder->spans.count && builder->spans.items[span].stand_in == i)
            span++;
        else
            builder->mesh.items[kept++] = builder->mesh.items[i];
    }
    builder->mesh.count = builder->spans.count ? kept : builder->mesh.count;
}

/* The inputs are a model, then a scene for each posing in the options. Their triangles go before
   the model's own, so what Lua draws in the plane of an imported face shows. */
static bool run_pose(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_buffer *model = &call->inputs[0]->bytes;
    gmm_model_header header = *(const gmm_model_header *)model->data;
    size_t own = header.triangle_count * sizeof(gmm_triangle), before = model->size - own;
    gmm_buffer *bytes = &out->bytes;
    gmm_buffer_add(bytes, model->data, before);
    const gmm_posing *posing = call->options;
    for (size_t i = 1; i < call->input_count; i++) {
        gmm_scene scene;
        if (!gmm_scene_open(&scene, &call->inputs[i]->bytes, err))
            return false;
        bytes->data = gmm_reserve(bytes->data, &bytes->capacity,
                                  bytes->size + scene.faces.count * sizeof(gmm_triangle) + own, 1);
        gmm_on_large_pages(bytes->data, bytes->capacity);
        /* It has room for every face, so it never moves. */
        gmm_mesh mesh = {(gmm_triangle *)(bytes->data + bytes->size), 0, scene.faces.count};
        const gmm_piece_use *uses = (const gmm_piece_use *)(posing + 1);
        gmm_pose_triangles(&mesh, &scene, &posing->moment, uses, posing->first_part);
        bytes->size += mesh.count * sizeof(gmm_triangle);
        header.triangle_count += mesh.count;
        posing = (const gmm_posing *)(uses + posing->piece_count);
    }
    gmm_buffer_add(bytes, model->data + before, own);
    memcpy(bytes->data, &header, sizeof header);
    return true;
}

int gmm_push_posed_model(lua_State *L, const gmm_posed_span *spans, size_t count) {
    static const gmm_kernel POSE = {"pose", run_pose, .keep = GMM_KEEP_SUMMARY, .bytes = true};
    gmm_step *model = gmm_check_step(L, -1),
             **inputs = gmm_scratch(L, count + 1, sizeof(gmm_step *));
    luaL_Buffer options;
    luaL_buffinit(L, &options);
    inputs[0] = model;
    for (size_t i = 0; i < count; i++) {
        inputs[i + 1] = spans[i].scene;
        luaL_addlstring(&options, (const char *)&spans[i].posing, sizeof(gmm_posing));
        luaL_addlstring(&options, (const char *)spans[i].uses,
                        spans[i].posing.piece_count * sizeof(gmm_piece_use));
    }
    luaL_pushresult(&options);
    return gmm_push_step(L, (gmm_step_desc){&POSE, lua_tostring(L, -1), lua_rawlen(L, -1), inputs,
                                            .input_count = count + 1});
}
