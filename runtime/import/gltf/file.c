/* The file as a whole: its container, its version and its extensions. */
#include "core/text.h"
#include "import/gltf/reader.h"

enum { GLB_HEADER = 12, CHUNK_HEADER = 8 };

static _Noreturn void refuse_old(gmm_gltf *gltf) {
    gmm_gltf_refuse(gltf, "it is older than glTF 2; export it again, or convert it");
}

static gmm_buffer chunk_at(gmm_gltf *gltf, const gmm_buffer *file, size_t at) {
    if (at + CHUNK_HEADER > file->size ||
        gmm_little32(file->data + at) > file->size - at - CHUNK_HEADER)
        gmm_gltf_refuse(gltf, "the file is cut short");
    return (gmm_buffer){.data = file->data + at + CHUNK_HEADER,
                        .size = gmm_little32(file->data + at)};
}

/* Returns the JSON. */
static gmm_buffer open_container(gmm_gltf *gltf, const gmm_buffer *file) {
    if (file->size < GLB_HEADER || memcmp(file->data, "glTF", 4) != 0)
        return *file;
    if (gmm_little32(file->data + 4) == 1)
        refuse_old(gltf);
    gmm_buffer json = chunk_at(gltf, file, GLB_HEADER);
    size_t end = GLB_HEADER + CHUNK_HEADER + json.size;
    for (size_t at = end; at < end + 4 && at + CHUNK_HEADER <= file->size; at++) /* past padding */
        if (memcmp(file->data + at + 4, "BIN", 4) == 0)
            gltf->binary = chunk_at(gltf, file, at);
    return json;
}

static void parse(gmm_gltf *gltf, gmm_buffer json) {
    const char *start = (const char *)json.data, *end = start;
    size_t mark = gmm_text_bom(start, json.size);
    gltf->root = cJSON_ParseWithLengthOpts(start + mark, json.size - mark, &end, false);
    int line = 1;
    for (const char *at = start; !gltf->root && at < end; at++)
        line += *at == '\n';
    if (!cJSON_IsObject(gltf->root))
        gmm_gltf_refuse(gltf, "the file is broken, or not glTF: its JSON fails on line %d", line);
}

static void check_version(gmm_gltf *gltf) {
    gmm_gltf_item asset = gmm_gltf_field(gmm_gltf_top(gltf), "asset");
    const char *version = gmm_gltf_text(asset, "version"),
               *least = gmm_gltf_text(asset, "minVersion");
    const cJSON *nodes = gmm_gltf_field(gmm_gltf_top(gltf), "nodes").json;
    if (version[0] != '2' && (version[0] == '1' || cJSON_IsObject(nodes)))
        refuse_old(gltf);
    if (!version[0])
        gmm_gltf_refuse(gltf, "the file is broken, or not glTF: it states no version");
    if (version[0] != '2' || (least[0] && strcmp(least, "2.0") != 0))
        gmm_gltf_refuse(gltf, "it needs glTF %.20s, and gmm reads 2.0", least[0] ? least : version);
}

/* A name that ends with an underscore stands for all that start so. */
static bool is_among(const char *name, const char *const *names) {
    for (; *names; names++) {
        size_t size = strlen(*names);
        if (strncmp(name, *names, size + ((*names)[size - 1] != '_')) == 0)
            return true;
    }
    return false;
}

static const char *const READ[] = {"EXT_mesh_gpu_instancing",
                                   "EXT_meshopt_compression",
                                   "EXT_texture_webp",
                                   "KHR_animation_pointer",
                                   "KHR_draco_mesh_compression",
                                   "KHR_materials_emissive_strength",
                                   "KHR_materials_ior",
                                   "KHR_materials_pbrSpecularGlossiness",
                                   "KHR_materials_specular",
                                   "KHR_materials_transmission",
                                   "KHR_materials_unlit",
                                   "KHR_materials_variants",
                                   "KHR_mesh_quantization",
                                   "KHR_meshopt_compression",
                                   "KHR_node_visibility",
                                   "KHR_texture_transform",
                                   NULL};

/* They hold data for games and editors, or another form of what the core has too. A texture that
   has no other form is refused when it is needed. */
static const char *const UNSEEN[] = {"AGI_",
                                     "EXT_instance_features",
                                     "EXT_mesh_features",
                                     "EXT_mesh_manifold",
                                     "EXT_structural_metadata",
                                     "EXT_texture_",
                                     "FB_",
                                     "GODOT_single_root",
                                     "KHR_audio_",
                                     "KHR_collision_shapes",
                                     "KHR_implicit_shapes",
                                     "KHR_node_hoverability",
                                     "KHR_node_selectability",
                                     "KHR_physics_",
                                     "KHR_texture_basisu",
                                     "KHR_xmp",
                                     "KHR_xmp_json_ld",
                                     "MSFT_audio_emitter",
                                     "MSFT_lod",
                                     "MSFT_packing_",
                                     "MSFT_texture_dds",
                                     "OMI_",
                                     "VRMC_vrm",
                                     NULL};

/* Without these the shapes are still right. */
static const char *const FINISHES[] = {"KHR_materials_", "KHR_lights_", "EXT_lights_", NULL};

static void check_extensions(gmm_gltf *gltf, const char *list, bool required) {
    for (const cJSON *entry = gmm_gltf_first(gmm_gltf_top(gltf), list); entry;
         entry = entry->next) {
        const char *name = cJSON_GetStringValue(entry);
        if (!name || is_among(name, READ) || is_among(name, UNSEEN))
            continue;
        if (required && !is_among(name, FINISHES))
            gmm_gltf_refuse(
                gltf, "it needs %.80s, an extension that gmm does not read; export it without",
                name);
        gmm_gltf_pass_over(gltf, name);
    }
}

static void read_all(gmm_gltf *gltf) {
    parse(gltf, open_container(gltf, &gltf->job->files[0].bytes));
    check_version(gltf);
    check_extensions(gltf, "extensionsRequired", true);
    check_extensions(gltf, "extensionsUsed", false);
#define LIST(name) gltf->name = gmm_gltf_list_of(gmm_gltf_top(gltf), #name);
    GMM_GLTF_LISTS(LIST)
    if (!gmm_gltf_find_buffers(gltf))
        return;
    gmm_gltf_materials(gltf);
    gmm_gltf_nodes(gltf);
    gmm_gltf_clips(gltf);
}

static gmm_gltf_result try_reading(gmm_gltf *gltf) {
    switch (setjmp(gltf->way_out)) {
    case 0:
        read_all(gltf);
        return GMM_GLTF_READ;
    case GMM_GLTF_NEEDS_WORKER:
        return GMM_GLTF_NEEDS_WORKER;
    default:
        return GMM_GLTF_REFUSED;
    }
}

gmm_gltf_result gmm_gltf_read(gmm_buffer *out, const gmm_import_job *job, bool in_worker,
                              gmm_error *err) {
    gmm_gltf gltf = {job, in_worker, .about = gmm_scene_new_about(), .err = err};
    cJSON_AddObjectToObject(gltf.about, "unread");
    gmm_gltf_result result = try_reading(&gltf);
    for (size_t i = 0; i < gltf.owned.count; i++)
        free(gltf.owned.items[i]);
    free(gltf.owned.items);
    cJSON_Delete(gltf.root);
    if (result == GMM_GLTF_READ) {
        gmm_scene_finish(out, &gltf.scene, gltf.about);
    } else {
        gmm_scene_free(&gltf.scene);
        cJSON_Delete(gltf.about);
    }
    return result;
}
