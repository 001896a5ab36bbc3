/* Measures of keyed figures. */
#include "image/repaint.h"
#include "key/figure.h"
#include "lua/api.h"
#include "lua/modules.h"
#include "lua/record.h"

enum { MAX_POSES = 1024 };

/* Makes out a plain image of the first input's first layer. */
static bool copy_color(const gmm_call *call, gmm_value *out, gmm_image *copy, gmm_error *err) {
    gmm_image src;
    if (!gmm_call_image(call, 0, &src, err) ||
        !gmm_sprite_create(&out->sprite, src.width, src.height, err))
        return false;
    *copy = gmm_sprite_layer(&out->sprite, 0);
    gmm_image_blit(copy, &src, 0, 0, GMM_BLIT_COPY);
    return true;
}

static bool run_drop_specks(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_image image;
    if (!copy_color(call, out, &image, err))
        return false;
    gmm_figure_drop_specks(&image);
    return true;
}

static int l_drop_specks(lua_State *L) {
    static const gmm_kernel SPECKS = {"drop specks", run_drop_specks, .keep = GMM_KEEP_SUMMARY};
    return gmm_push_unary(L, &SPECKS, NULL, 0);
}

static bool run_harden(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_image image;
    if (!copy_color(call, out, &image, err))
        return false;
    gmm_figure_harden(&image);
    return true;
}

static int l_harden(lua_State *L) {
    static const gmm_kernel HARDEN = {"harden", run_harden, .keep = GMM_KEEP_SUMMARY};
    return gmm_push_unary(L, &HARDEN, NULL, 0);
}

static bool run_repaint(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_image part, paint;
    if (!copy_color(call, out, &part, err) || !gmm_call_image(call, 1, &paint, err))
        return false;
    if (part.width != paint.width || part.height != paint.height)
        return gmm_fail(err, "the repainting must have the part's size");
    if (gmm_repaint_is_blank(&paint))
        return gmm_fail(err, "the repainting is blank");
    gmm_repaint(&part, &paint);
    return true;
}

static int l_repaint(lua_State *L) {
    static const gmm_kernel REPAINT = {"repaint", .run = run_repaint};
    gmm_step *inputs[] = {gmm_check_step(L, 1), gmm_check_step(L, 2)};
    return gmm_push_step(L, (gmm_step_desc){&REPAINT, .inputs = inputs, .input_count = 2});
}

static bool run_measure(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_image image;
    if (!gmm_call_image(call, 0, &image, err))
        return false;
    gmm_figure figure = gmm_figure_measure(&image);
    gmm_buffer_add(&out->bytes, &figure, sizeof figure);
    return true;
}

static int l_measure(lua_State *L) {
    static const gmm_kernel MEASURE = {"measure", run_measure, .bytes = true};
    return gmm_push_unary(L, &MEASURE, NULL, 0);
}

static int l_read_measure(lua_State *L) {
    static const gmm_field BOX[] = {GMM_FIELD(gmm_rect, x),
                                    GMM_FIELD(gmm_rect, y),
                                    GMM_FIELD(gmm_rect, width),
                                    GMM_FIELD(gmm_rect, height),
                                    {0}};
    static const gmm_field CENTRE[] = {GMM_FIELD(gmm_figure, x), GMM_FIELD(gmm_figure, y), {0}};
    const gmm_buffer *bytes = &gmm_hold(L, gmm_check_step(L, 1))->bytes;
    luaL_argcheck(L, bytes->size == sizeof(gmm_figure), 1, "not a measure");
    const gmm_figure *figure = (const gmm_figure *)bytes->data;
    return gmm_push_record(L, figure, CENTRE) + gmm_push_record(L, &figure->box, BOX);
}

static bool run_isolate(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const int *range = call->options;
    gmm_image image;
    if (!copy_color(call, out, &image, err))
        return false;
    gmm_figure_isolate(&image, range[0], range[1]);
    return true;
}

static int l_isolate(lua_State *L) {
    static const gmm_kernel ISOLATE = {"isolate", run_isolate, .keep = GMM_KEEP_SUMMARY};
    int range[] = {gmm_check_int(L, 2, "from", 0, GMM_IMAGE_MAX_SIDE),
                   gmm_check_int(L, 3, "to", 0, GMM_IMAGE_MAX_SIDE)};
    return gmm_push_unary(L, &ISOLATE, range, sizeof range);
}

static bool run_columns(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_image image;
    if (!copy_color(call, out, &image, err))
        return false;
    out->bytes = (gmm_buffer){gmm_alloc(image.width, 1), image.width, image.width};
    gmm_figure_find_cores(&image, out->bytes.data);
    gmm_sprite_free(&out->sprite);
    out->sprite = (gmm_sprite){0};
    return true;
}

static int l_columns(lua_State *L) {
    static const gmm_kernel COLUMNS = {"columns", run_columns, .bytes = true};
    return gmm_push_unary(L, &COLUMNS, NULL, 0);
}

static bool run_compare(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_image images[MAX_POSES];
    size_t count = call->input_count, size = count * (count + 1) * sizeof(float);
    for (size_t i = 0; i < count; i++) {
        if (!gmm_call_image(call, i, &images[i], err))
            return false;
        if (images[i].width != images[0].width || images[i].height != images[0].height)
            return gmm_fail(err, "the frames differ in size");
    }
    float *numbers = gmm_alloc(size + 1, 1);
    out->bytes = (gmm_buffer){(uint8_t *)numbers, size, size};
    gmm_figure_distances(images, count, *(const bool *)call->options, numbers, call->pool);
    for (size_t i = 1; i < count; i++)
        numbers[count * count + i] = gmm_figure_flow(&images[i - 1], &images[i]);
    return true;
}

static int l_compare(lua_State *L) {
    static const gmm_kernel COMPARE = {"compare poses", run_compare, .bytes = true};
    bool mirrored = lua_toboolean(L, 2);
    size_t count = gmm_check_list(L, 1, "the frames", 1, MAX_POSES);
    gmm_step **inputs = gmm_check_steps(L, 1, &count);
    gmm_push_step(
        L, (gmm_step_desc){&COMPARE, &mirrored, sizeof mirrored, inputs, .input_count = count});
    const float *numbers = (const float *)gmm_hold(L, gmm_check_step(L, -1))->bytes.data;
    lua_createtable(L, (int)count + 1, 0);
    for (int row = 1; row <= (int)count + 1; lua_rawseti(L, -2, row++)) {
        lua_createtable(L, (int)count, 0);
        for (int column = 1; column <= (int)count; lua_rawseti(L, -2, column++))
            lua_pushnumber(L, *numbers++);
    }
    return 1;
}

int gmm_open_figure(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"drop_specks", l_drop_specks},
        {"harden", l_harden},
        {"repaint", l_repaint},
        {"measure", l_measure},
        {"columns", l_columns},
        {"isolate", l_isolate},
        {"compare", l_compare},
        {"read_measure", l_read_measure},
        {NULL, NULL},
    };
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
