/* One step dresses one picture of a model. Its bytes hold all the pieces, each as a gmm_piece_info,
   a gmm_sprite_info and the pixels. Small steps then list the pieces and take them out. */
#include <string.h>

#include "dress/dress.h"
#include "lua/look.h"
#include "lua/model.h"
#include "lua/modules.h"
#include "lua/record.h"

static bool run_dress(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_dress_desc *desc = call->options;
    gmm_model model;
    if (!gmm_call_model(call, desc->degrees, &model, err))
        return false;
    gmm_pieces pieces = {0};
    bool ok = gmm_dress(&pieces, &model, desc, call->pool, err);
    for (size_t i = 0; i < pieces.count; i++) {
        gmm_piece *piece = &pieces.items[i];
        gmm_buffer_add(&out->bytes, &piece->info, sizeof piece->info);
        gmm_buffer_add(&out->bytes, &piece->sprite.info, sizeof piece->sprite.info);
        gmm_buffer_add(&out->bytes, piece->sprite.pixels, gmm_sprite_bytes(&piece->sprite.info));
        gmm_sprite_free(&piece->sprite);
    }
    free(pieces.items);
    gmm_model_release(&model);
    return ok;
}

/* Views the piece at an offset, and moves that past it. False at the end. */
static bool next_piece(const gmm_buffer *bytes, size_t *offset, gmm_piece *piece) {
    size_t head = sizeof piece->info + sizeof piece->sprite.info;
    if (bytes->size - *offset < head)
        return false;
    memcpy(&piece->info, bytes->data + *offset, sizeof piece->info);
    memcpy(&piece->sprite.info, bytes->data + *offset + sizeof piece->info,
           sizeof piece->sprite.info);
    piece->sprite.pixels = (gmm_pixel *)(bytes->data + *offset + head);
    *offset += head + gmm_sprite_bytes(&piece->sprite.info);
    return true;
}

static bool run_list(const gmm_call *call, gmm_value *out, gmm_error *err) {
    (void)err;
    gmm_piece piece;
    for (size_t offset = 0; next_piece(&call->inputs[0]->bytes, &offset, &piece);)
        gmm_buffer_add(&out->bytes, &piece.info, sizeof piece.info);
    return true;
}

static bool run_piece(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_piece piece;
    int wanted = *(const int *)call->options;
    for (size_t offset = 0; next_piece(&call->inputs[0]->bytes, &offset, &piece);) {
        const gmm_sprite_info *info = &piece.sprite.info;
        if (--wanted == 0 && info->layer_count) {
            out->sprite =
                (gmm_sprite){*info, gmm_copy(piece.sprite.pixels, gmm_sprite_bytes(info))};
            return true;
        }
    }
    return gmm_fail(err, "there is no such piece");
}

static const gmm_kernel DRESS = {"dress", run_dress, .bytes = true, .costly = true};
static const gmm_kernel LIST = {"list pieces", run_list, .bytes = true, .quiet = true};

static const char *const SHADES[] = {"none", "body", "gear", "facings", NULL};
static const gmm_field DESC[] = {GMM_BOUNDED_FIELD(gmm_dress_desc, degrees, -360, 360),
                                 GMM_CHOICE_FIELD(gmm_dress_desc, shade, SHADES),
                                 GMM_FIELD(gmm_dress_desc, shadow),
                                 GMM_FIELD(gmm_dress_desc, stamp),
                                 GMM_BOUNDED_FIELD(gmm_dress_desc, turret, 0, GMM_MAX_GEAR - 1),
                                 {0}};
static const gmm_field GEAR[] = {GMM_BOUNDED_FIELD(gmm_gear, slot, 1, GMM_MAX_GEAR - 1),
                                 GMM_BOUNDED_FIELD(gmm_gear, turns, 0, 360),
                                 GMM_FIELD(gmm_gear, mount),
                                 {0}};

/* picture(inputs, look, fields, gear, label) */
static int l_picture(lua_State *L) {
    lua_settop(L, 5);
    size_t count = gmm_check_list(L, 4, "the gear", 1, GMM_MAX_GEAR - 1),
           size = sizeof(gmm_dress_desc) + (count + 1) * sizeof(gmm_gear);
    gmm_dress_desc *desc = gmm_scratch(L, 1, size);
    desc->look = *gmm_check_look(L, 2);
    gmm_fill(L, 3, desc, DESC);
    desc->count =
        1 + gmm_fill_list(L, 4, "the gear", desc->gear + 1, sizeof(gmm_gear), count, GEAR);
    luaL_argcheck(L, desc->turret < desc->count, 3, "no such turret");
    for (int i = 1; i < desc->count; i++)
        luaL_argcheck(L, desc->gear[i].slot && vec3_length(desc->gear[i].mount) < 1e7F, 4,
                      "gear needs a slot, and a mount near the model");
    const char *label = luaL_checkstring(L, 5);
    gmm_check_list(L, 1, "the inputs", 1, 1 << 20);
    gmm_step **inputs = gmm_check_steps(L, 1, &count);
    gmm_push_step(L, (gmm_step_desc){&DRESS, desc, size, inputs, count, .label = label});
    gmm_step *picture = gmm_check_step(L, -1);
    return gmm_push_step(
        L, (gmm_step_desc){&LIST, .inputs = &picture, .input_count = 1, .part_of = picture});
}

/* The picture's own step. Only this is ever read as pieces, so their sizes need no checks. */
static gmm_step *check_picture(lua_State *L) {
    gmm_step_desc list = gmm_step_describe(gmm_check_step(L, 1));
    luaL_argcheck(L, list.kernel == &LIST, 1, "not a dressed picture");
    return list.inputs[0];
}

static int l_pieces(lua_State *L) {
    static const char *const KINDS[] = {"sprite", "turret", "shade", "shadow",
                                        "shared", "stamp",  NULL};
    static const gmm_field PIECE[] = {
        GMM_CHOICE_FIELD(gmm_piece_info, kind, KINDS),
        GMM_FIELD(gmm_piece_info, gear),
        GMM_FIELD(gmm_piece_info, number),
        GMM_FIELD(gmm_piece_info, on),
        GMM_FIELD(gmm_piece_info, order),
        GMM_FIELD(gmm_piece_info, facing),
        GMM_FIELD(gmm_piece_info, blank),
        GMM_NAMED_FIELD(gmm_piece_info, casters.words, "casters", NULL),
        {0}};
    check_picture(L);
    return gmm_push_step_records(L, 1, 0, sizeof(gmm_piece_info), PIECE);
}

/* piece(picture, index, label) */
static int l_piece(lua_State *L) {
    static const gmm_kernel PIECE = {"piece", run_piece, .keep = GMM_KEEP_SUMMARY, .quiet = true};
    gmm_step *picture = check_picture(L);
    int index = gmm_check_int(L, 2, "the piece", 1, INT32_MAX);
    return gmm_push_step(L, (gmm_step_desc){&PIECE, &index, sizeof index, &picture, 1,
                                            .label = luaL_checkstring(L, 3), .part_of = picture});
}

int gmm_open_dress(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"picture", l_picture}, {"pieces", l_pieces}, {"piece", l_piece}, {NULL, NULL}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
