/* Cutting a sheet into parts, comparing them, and solving their layout. Results come back as the
   bytes of C structs. */
#include "lua/api.h"
#include "lua/modules.h"
#include "rig/segment.h"
#include "rig/solve.h"

static bool input_images(const gmm_call *call, gmm_image *images, gmm_error *err) {
    for (size_t i = 0; i < call->input_count; i++) {
        const gmm_sprite *sprite = gmm_call_sprite(call, i, err);
        if (!sprite)
            return false;
        images[i] = gmm_sprite_layer(sprite, 0);
    }
    return true;
}

static bool run_segment(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const int *grid = call->options;
    const gmm_sprite *sprite = gmm_call_sprite(call, 0, err);
    if (!sprite || !gmm_sprite_create(&out->sprite, sprite->info.width, sprite->info.height, err))
        return false;
    gmm_image sheet = gmm_sprite_layer(sprite, 0), labels = gmm_sprite_layer(&out->sprite, 0);
    return gmm_segment_sheet(&labels, &out->bytes, &sheet, grid[0], grid[1], err);
}

static bool run_pieces(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_buffer_add(&out->bytes, call->inputs[0]->bytes.data, call->inputs[0]->bytes.size);
    return true;
}

static int l_segment(lua_State *L) {
    static const gmm_kernel SEGMENT = {"segment", run_segment, .keep = GMM_KEEP_SUMMARY};
    static const gmm_kernel PIECES = {"pieces", run_pieces, .bytes = true};
    gmm_step *sheet = gmm_check_step(L, 1);
    int grid[] = {gmm_check_int(L, 2, "the grid's columns", 1, 16),
                  gmm_check_int(L, 3, "the grid's rows", 1, 16)};
    gmm_push_step(L, (gmm_step_desc){&SEGMENT, grid, sizeof grid, &sheet, .input_count = 1});
    gmm_step *labels = gmm_check_step(L, -1);
    return 1 + gmm_push_step(L, (gmm_step_desc){&PIECES, .inputs = &labels, .input_count = 1});
}

typedef struct {
    int piece;
    gmm_rect box;
} cut_options;

static bool run_cut(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const cut_options *options = call->options;
    gmm_image inputs[2] = {0};
    if (!input_images(call, inputs, err))
        return false;
    if (inputs[0].width != inputs[1].width || inputs[0].height != inputs[1].height)
        return gmm_fail(err, "the labels are not this sheet's");
    if (!gmm_sprite_create(&out->sprite, options->box.width, options->box.height, err))
        return false;
    gmm_image part = gmm_sprite_layer(&out->sprite, 0);
    gmm_segment_cut(&part, &inputs[0], &inputs[1], options->piece, options->box.x, options->box.y);
    return true;
}

static int l_cut(lua_State *L) {
    static const gmm_kernel CUT = {"cut part", run_cut, .keep = GMM_KEEP_VALUE};
    enum { SIDE = GMM_IMAGE_MAX_SIDE };
    gmm_step *inputs[] = {gmm_check_step(L, 1), gmm_check_step(L, 2)};
    cut_options options = {
        gmm_check_int(L, 3, "the piece", 1, GMM_SHEET_MAX_PIECES),
        {gmm_check_int(L, 4, "x", -SIDE, SIDE), gmm_check_int(L, 5, "y", -SIDE, SIDE),
         gmm_check_int(L, 6, "width", 1, SIDE), gmm_check_int(L, 7, "height", 1, SIDE)}};
    return gmm_push_step(L,
                         (gmm_step_desc){&CUT, &options, sizeof options, inputs, .input_count = 2});
}

static bool run_compare(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_image parts[GMM_SOLVE_MAX_PARTS];
    if (!input_images(call, parts, err))
        return false;
    size_t size = call->input_count * call->input_count * sizeof(gmm_resemblance);
    gmm_resemblance *resemblances = gmm_alloc(size + 1, 1);
    out->bytes = (gmm_buffer){(uint8_t *)resemblances, size, size};
    gmm_compare_parts(resemblances, parts, call->input_count, call->pool);
    return true;
}

static int l_compare(lua_State *L) {
    static const gmm_kernel COMPARE = {"compare parts", run_compare, .bytes = true};
    size_t count = gmm_check_list(L, 1, "the parts", 1, GMM_SOLVE_MAX_PARTS);
    gmm_step **inputs = gmm_check_steps(L, 1, &count);
    return gmm_push_step(L, (gmm_step_desc){&COMPARE, .inputs = inputs, .input_count = count});
}

static bool run_solve(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_image images[GMM_SOLVE_MAX_PARTS + 1];
    gmm_part_result results[GMM_SOLVE_MAX_PARTS];
    int count = (int)call->input_count - 1;
    float explained;
    if (!input_images(call, images, err) ||
        !gmm_solve_layout(images, images + 1, call->options, count, results, &explained, call->pool,
                          err))
        return false;
    gmm_buffer_add(&out->bytes, &explained, sizeof explained);
    gmm_buffer_add(&out->bytes, results, count * sizeof *results);
    return true;
}

static gmm_part_request check_request(lua_State *L, int table) {
    return (gmm_part_request){
        (float)gmm_opt_number(L, table, "x", -GMM_FAR, GMM_FAR, 0),
        (float)gmm_opt_number(L, table, "y", -GMM_FAR, GMM_FAR, 0),
        (float)gmm_opt_number(L, table, "width", 0, GMM_FAR, 0),
        (float)gmm_opt_number(L, table, "height", 0, GMM_FAR, 0),
        gmm_opt_int(L, table, "side", -1, 1, 0),
        gmm_opt_bool(L, table, "fixed", false),
        {(float)gmm_opt_number(L, table, "cx", -GMM_FAR, GMM_FAR, 0),
         (float)gmm_opt_number(L, table, "cy", -GMM_FAR, GMM_FAR, 0),
         (float)gmm_opt_number(L, table, "scale", 1e-3, 1e3, 1),
         (float)gmm_opt_number(L, table, "rotation", -GMM_FAR, GMM_FAR, 0),
         gmm_opt_bool(L, table, "mirrored", false), 0},
    };
}

static int l_solve(lua_State *L) {
    static const gmm_kernel SOLVE = {"solve layout", run_solve, .bytes = true, .costly = true};
    size_t count = gmm_check_list(L, 1, "the images", 2, GMM_SOLVE_MAX_PARTS + 1);
    gmm_check_list(L, 2, "the requests", count - 1, count - 1);
    gmm_part_request requests[GMM_SOLVE_MAX_PARTS];
    for (size_t i = 0; i + 1 < count; i++) {
        lua_rawgeti(L, 2, (lua_Integer)i + 1);
        luaL_checktype(L, -1, LUA_TTABLE);
        requests[i] = check_request(L, lua_gettop(L));
        lua_pop(L, 1);
    }
    gmm_step **inputs = gmm_check_steps(L, 1, &count);
    return gmm_push_step(L, (gmm_step_desc){&SOLVE, requests, (count - 1) * sizeof *requests,
                                            inputs, .input_count = count});
}

int gmm_open_layout(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"segment", l_segment},
                                         {"cut", l_cut},
                                         {"compare", l_compare},
                                         {"solve", l_solve},
                                         {NULL, NULL}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
