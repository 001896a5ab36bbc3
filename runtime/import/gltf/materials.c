/* Materials, as the gmm.FileMaterial of scripts/ops/iso/import/surfaces.lua. */
#include <stdio.h>

#include "core/maths.h"
#include "import/gltf/reader.h"

enum { LINEAR = 9729, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

/* glTF's v runs down a picture, and gmm's runs up it. */
static const gmm_transform FLIP = {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {0, 1, 0}};

/* A file's name, or a star and the number of an embedded one. */
static const char *reference_to(gmm_gltf_item image) {
    gmm_gltf *gltf = image.gltf;
    void **made = &gltf->images.made[image.index];
    if (*made)
        return *made;
    const char *uri = gmm_gltf_text(image, "uri");
    const gmm_buffer *data = gmm_gltf_data(image);
    size_t size = data ? 24 : strlen(uri) + 24;
    *made = gmm_gltf_own(gltf, size, 1);
    if (uri[0] && !data) {
        snprintf(*made, size, "%s%s", uri[0] == '*' ? "./" : "", uri);
        return *made;
    }
    gmm_buffer bytes =
        data ? *data : gmm_gltf_view(gmm_gltf_need(image, "bufferView", &gltf->bufferViews));
    gmm_gltf_take(gltf, bytes.size, 1);
    gmm_scene_add_image(&gltf->scene, gltf->about, "", bytes.data, bytes.size);
    snprintf(*made, size, "*%zu", gltf->images_kept++);
    return *made;
}

static const char *wrap_of(gmm_gltf_item sampler, const char *name) {
    size_t wrap = gmm_gltf_whole(sampler, name, 0);
    return wrap == CLAMP_TO_EDGE ? "clamp" : wrap == MIRRORED_REPEAT ? "mirror" : "repeat";
}

/* From the numbers in the file to the place on the texture. */
static gmm_gltf_uv uv_of(gmm_gltf_item use) {
    gmm_gltf_item change = gmm_gltf_extension(use, "KHR_texture_transform");
    float offset[2] = {0}, scale[2] = {1, 1}, angle = gmm_gltf_number(change, "rotation", 0);
    gmm_gltf_numbers(change, "offset", offset, 2);
    gmm_gltf_numbers(change, "scale", scale, 2);
    float s = (float)gmm_sin(angle), c = (float)gmm_cos(angle);
    gmm_transform move = {{c * scale[0], -s * scale[0], 0},
                          {s * scale[1], c * scale[1], 0},
                          {0, 0, 1},
                          {offset[0], offset[1], 0}};
    return (gmm_gltf_uv){gmm_gltf_whole(change, "texCoord", gmm_gltf_whole(use, "texCoord", 0)),
                         gmm_transform_chain(&FLIP, &move)};
}

/* The matrix that takes the place that a vertex holds to the one that a map wants, if any does. */
static bool relate(float matrix[6], const gmm_gltf_uv *held, const gmm_gltf_uv *wanted) {
    const gmm_transform *h = &held->move;
    float area = h->x_axis.x * h->y_axis.y - h->x_axis.y * h->y_axis.x;
    gmm_transform back = {{h->y_axis.y / area, -h->x_axis.y / area, 0},
                          {-h->y_axis.x / area, h->x_axis.x / area, 0},
                          .z_axis = {0, 0, 1}};
    back.origin = vec3_scale(gmm_transform_direction(&back, h->origin), -1);
    gmm_transform whole = held == wanted ? GMM_IDENTITY : gmm_transform_chain(&wanted->move, &back);
    const float found[] = {whole.x_axis.x, whole.x_axis.y, whole.y_axis.x,
                           whole.y_axis.y, whole.origin.x, whole.origin.y};
    bool sound = held->set == wanted->set;
    for (int i = 0; i < 6; i++)
        sound &= fabsf(matrix[i] = found[i]) < 1e9F;
    return sound;
}

/* Which of a vertex's two sets of coordinates serves; 2 if neither can. */
static int choose_uv(float matrix[6], gmm_gltf_material *material, gmm_gltf_uv wanted) {
    int slot = 0;
    for (; slot < 2; slot++) {
        gmm_gltf_uv *held = &material->uvs[slot];
        bool vacant = held->set == GMM_GLTF_NONE;
        *held = vacant ? wanted : *held;
        if (relate(matrix, held, vacant ? held : &wanted))
            break;
    }
    return slot;
}

/* The maps must come in order of importance, the colour's first. */
static void add_map(gmm_gltf_material *material, const char *name, gmm_gltf_item use,
                    const char *strength) {
    gmm_gltf *gltf = use.gltf;
    gmm_gltf_item texture = gmm_gltf_follow(use, "index", &gltf->textures);
    gmm_gltf_item image =
        gmm_gltf_follow(gmm_gltf_extension(texture, "EXT_texture_webp"), "source", &gltf->images);
    image = image.json ? image : gmm_gltf_follow(texture, "source", &gltf->images);
    const cJSON *others = gmm_gltf_field(texture, "extensions").json;
    const char *unread = cJSON_IsObject(others) && others->child ? others->child->string : NULL;
    if (!image.json && !unread)
        return;
    float matrix[6];
    int slot = choose_uv(matrix, material, uv_of(use));
    if (slot == 2) {
        gmm_gltf_pass_over(gltf, "a material's third set of texture coordinates");
        return;
    }
    gmm_gltf_item sampler = gmm_gltf_follow(texture, "sampler", &gltf->samplers);
    cJSON *map = cJSON_AddObjectToObject(cJSON_GetObjectItem(material->about, "maps"), name);
    const char *reference = image.json ? reference_to(image) : unread;
    gmm_gltf_take(gltf, strlen(reference), 2);
    cJSON_AddStringToObject(map, image.json ? "file" : "needs", reference);
    cJSON_AddStringToObject(map, "wrap_u", wrap_of(sampler, "wrapS"));
    cJSON_AddStringToObject(map, "wrap_v", wrap_of(sampler, "wrapT"));
    cJSON_AddBoolToObject(map, "smooth", gmm_gltf_whole(sampler, "magFilter", 0) == LINEAR);
    cJSON_AddBoolToObject(map, "second_uv", slot == 1);
    cJSON_AddItemToObject(map, "matrix", cJSON_CreateFloatArray(matrix, 6));
    if (strength)
        cJSON_AddNumberToObject(map, "strength", gmm_gltf_number(use, strength, 1));
}

static void add_color(cJSON *about, const char *name, gmm_gltf_item item, const char *field,
                      float fallback) {
    float color[4] = {fallback, fallback, fallback, 1};
    gmm_gltf_numbers(item, field, color, 4);
    cJSON_AddItemToObject(about, name, cJSON_CreateFloatArray(color, 4));
}

/* How strongly what is not metal reflects, beside the usual 4%. */
static float reflectance_of(gmm_gltf_item source) {
    gmm_gltf_item specular = gmm_gltf_extension(source, "KHR_materials_specular");
    float tint[3] = {1, 1, 1},
          ior = gmm_gltf_number(gmm_gltf_extension(source, "KHR_materials_ior"), "ior", 1.5F);
    gmm_gltf_numbers(specular, "specularColorFactor", tint, 3);
    float ratio = ior >= 1 ? (ior - 1) / (ior + 1) / 0.2F : 5;
    float strength = ratio * ratio * GMM_MAX(GMM_MAX(tint[0], tint[1]), tint[2]) *
                     gmm_gltf_number(specular, "specularFactor", 1);
    return strength > 0 ? GMM_MIN(strength, 25) : 0;
}

/* The colour and the finish, in the core's terms or in the older ones of specular and gloss. */
static void add_base(gmm_gltf_material *material, gmm_gltf_item source) {
    cJSON *about = material->about;
    gmm_gltf_item old = gmm_gltf_extension(source, "KHR_materials_pbrSpecularGlossiness"),
                  base = old.json ? old : gmm_gltf_field(source, "pbrMetallicRoughness");
    add_color(about, "color", base, old.json ? "diffuseFactor" : "baseColorFactor", 1);
    add_map(material, "color",
            gmm_gltf_field(base, old.json ? "diffuseTexture" : "baseColorTexture"), NULL);
    /* Where there is no material, glTF asks for rough metal. Its maker saw clay in Blender. */
    cJSON_AddNumberToObject(
        about, "metal", old.json || !source.json ? 0 : gmm_gltf_number(base, "metallicFactor", 1));
    cJSON_AddNumberToObject(about, "roughness",
                            old.json ? 1 - gmm_gltf_number(base, "glossinessFactor", 1)
                                     : gmm_gltf_number(base, "roughnessFactor", 1));
}

/* The colour of thick glass, as how much of each channel it absorbs on the way through. */
static void add_volume(gmm_gltf_material *material, gmm_gltf_item volume) {
    float color[3] = {1, 1, 1}, distance = gmm_gltf_number(volume, "attenuationDistance", 0),
          depth = distance > 0 ? gmm_gltf_number(volume, "thicknessFactor", 0) / distance : 0;
    gmm_gltf_numbers(volume, "attenuationColor", color, 3);
    for (int i = 0; i < 3; i++) {
        float absorbed = -depth * (float)gmm_log(GMM_MAX(color[i], 1e-6F));
        color[i] = absorbed > 0 ? GMM_MIN(absorbed, 1e4F) : 0;
    }
    cJSON_AddItemToObject(material->about, "absorption", cJSON_CreateFloatArray(color, 3));
    if (color[0] + color[1] + color[2] > 0)
        add_map(material, "thickness", gmm_gltf_field(volume, "thicknessTexture"), NULL);
}

static gmm_gltf_material *add_material(gmm_gltf_item source, size_t number) {
    gmm_gltf *gltf = source.gltf;
    gmm_gltf_material *material = gmm_gltf_own(gltf, 1, sizeof *material);
    gmm_gltf_take(gltf, 32, sizeof(cJSON));
    cJSON *about = cJSON_CreateObject();
    cJSON_AddItemToArray(cJSON_GetObjectItem(gltf->about, "materials"), about);
    *material = (gmm_gltf_material){
        (uint32_t)number, {{GMM_GLTF_NONE, FLIP}, {GMM_GLTF_NONE, FLIP}}, about};
    gmm_gltf_item glass = gmm_gltf_extension(source, "KHR_materials_transmission"),
                  bright = gmm_gltf_extension(source, "KHR_materials_emissive_strength"),
                  core = gmm_gltf_field(source, "pbrMetallicRoughness");
    const char *alpha = gmm_gltf_text(source, "alphaMode");
    cJSON_AddStringToObject(about, "name", gmm_gltf_text(source, "name"));
    cJSON_AddObjectToObject(about, "maps");
    add_base(material, source);
    add_color(about, "glow", source, "emissiveFactor", 0);
    cJSON_AddNumberToObject(about, "glow_strength", gmm_gltf_number(bright, "emissiveStrength", 1));
    cJSON_AddNumberToObject(about, "transmission", gmm_gltf_number(glass, "transmissionFactor", 0));
    cJSON_AddNumberToObject(about, "reflectance", reflectance_of(source));
    if (strcmp(alpha, "MASK") == 0)
        cJSON_AddNumberToObject(about, "cutoff", gmm_gltf_number(source, "alphaCutoff", 0.5F));
    cJSON_AddBoolToObject(about, "blended", strcmp(alpha, "BLEND") == 0);
    cJSON_AddBoolToObject(about, "one_sided",
                          !cJSON_IsTrue(gmm_gltf_field(source, "doubleSided").json));
    cJSON_AddBoolToObject(about, "unlit",
                          gmm_gltf_extension(source, "KHR_materials_unlit").json != NULL);
    add_map(material, "glow", gmm_gltf_field(source, "emissiveTexture"), NULL);
    add_map(material, "transmission", gmm_gltf_field(glass, "transmissionTexture"), NULL);
    add_map(material, "normal", gmm_gltf_field(source, "normalTexture"), "scale");
    add_map(material, "metal_roughness", gmm_gltf_field(core, "metallicRoughnessTexture"), NULL);
    add_map(material, "occlusion", gmm_gltf_field(source, "occlusionTexture"), "strength");
    add_volume(material, gmm_gltf_extension(source, "KHR_materials_volume"));
    if (material->uvs[0].set == GMM_GLTF_NONE) /* for a texture or pattern of the user's */
        material->uvs[0].set = 0;
    return material;
}

static void find_variant(gmm_gltf *gltf) {
    gmm_gltf_item all = gmm_gltf_extension(gmm_gltf_top(gltf), "KHR_materials_variants");
    cJSON *names = cJSON_AddArrayToObject(gltf->about, "variants");
    size_t index = 0;
    gltf->variant = GMM_GLTF_NONE;
    for (const cJSON *entry = gmm_gltf_first(all, "variants"); entry;
         entry = entry->next, index++) {
        const char *name = gmm_gltf_text(gmm_gltf_within(all, entry), "name");
        cJSON_AddItemToArray(names, cJSON_CreateString(name));
        if (gltf->variant == GMM_GLTF_NONE && name[0] && strcmp(name, gltf->job->variant) == 0)
            gltf->variant = index;
    }
}

void gmm_gltf_materials(gmm_gltf *gltf) {
    find_variant(gltf);
    for (size_t i = 0; i < gltf->materials.count; i++)
        gltf->materials.made[i] = add_material(gmm_gltf_entry(gltf, &gltf->materials, i), i);
    gltf->plain = add_material(gmm_gltf_within(gmm_gltf_top(gltf), NULL), gltf->materials.count);
}

static gmm_gltf_item mapping_for(gmm_gltf_item primitive, size_t variant) {
    gmm_gltf_item all = gmm_gltf_extension(primitive, "KHR_materials_variants");
    for (const cJSON *entry = gmm_gltf_first(all, "mappings"); entry; entry = entry->next) {
        gmm_gltf_item mapping = gmm_gltf_within(all, entry);
        for (const cJSON *it = gmm_gltf_first(mapping, "variants"); it; it = it->next)
            if (cJSON_GetNumberValue(it) == (double)variant)
                return mapping;
    }
    return primitive;
}

const gmm_gltf_material *gmm_gltf_material_of(gmm_gltf_item primitive) {
    gmm_gltf *gltf = primitive.gltf;
    gmm_gltf_item material =
        gmm_gltf_follow(mapping_for(primitive, gltf->variant), "material", &gltf->materials);
    return material.json ? gltf->materials.made[material.index] : gltf->plain;
}
