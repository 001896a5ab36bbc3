/* Measures of keyed figures. */
#include "image/repaint.h"
#include "key/figure.h"
#include "key/islands.h"
#include "key/match.h"
#include "key/rules.h"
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

static bool change_copy(const gmm_call *call, gmm_value *out, void (*change)(const gmm_image *),
                        gmm_error *err) {
    gmm_image image;
    if (!copy_color(call, out, &image, err))
        return false;
    change(&image);
    return true;
}

static bool run_drop_specks(const gmm_call *call, gmm_value *out, gmm_error *err) {
    return change_copy(call, out, gmm_islands_drop_specks, err);
}

static int l_drop_specks(lua_State *L) {
    static const gmm_kernel SPECKS = {"drop specks", run_drop_specks, .keep = GMM_KEEP_SUMMARY};
    return gmm_push_unary(L, &SPECKS, NULL, 0);
}

static bool run_harden(const gmm_call *call, gmm_value *out, gmm_error *err) {
    return change_copy(call, out, gmm_figure_harden, err);
}

static int l_harden(lua_State *L) {
    static const gmm_kernel HARDEN = {"harden", run_harden, .keep = GMM_KEEP_SUMMARY};
    return gmm_push_unary(L, &HARDEN, NULL, 0);
}

static bool run_unrule(const gmm_call *call, gmm_value *out, gmm_error *err) {
    return change_copy(call, out, gmm_rules_paint_out, err);
}

static int l_unrule(lua_State *L) {
    static const gmm_kernel UNRULE = {"unrule", run_unrule, .keep = GMM_KEEP_SUMMARY};
    return gmm_push_unary(L, &UNRULE, NULL, 0);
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

/* The options are whether the picture is ruled, and then the seeds. */
static bool run_islands(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const int *ruled = call->options;
    gmm_image picture;
    if (!gmm_call_image(call, 0, &picture, err) ||
        !gmm_sprite_create(&out->sprite, picture.width, picture.height, err))
        return false;
    gmm_image labels = gmm_sprite_layer(&out->sprite, 0);
    gmm_islands_desc desc = {(const gmm_rect *)(ruled + 1), call->options_size / sizeof(gmm_rect),
                             *ruled};
    gmm_islands_find(&labels, &out->bytes, &picture, desc);
    return true;
}

static const gmm_field PLACE[] = {GMM_BOUNDED_FIELD(gmm_rect, x, 0, GMM_IMAGE_MAX_SIDE),
                                  GMM_BOUNDED_FIELD(gmm_rect, y, 0, GMM_IMAGE_MAX_SIDE),
                                  GMM_BOUNDED_FIELD(gmm_rect, width, 0, GMM_IMAGE_MAX_SIDE),
                                  GMM_BOUNDED_FIELD(gmm_rect, height, 0, GMM_IMAGE_MAX_SIDE),
                                  {0}};

static int l_islands(lua_State *L) {
    static const gmm_kernel ISLANDS = {"find islands", .run = run_islands};
    static const gmm_field FIELDS[] = {
        GMM_FIELD(gmm_island, left),   GMM_FIELD(gmm_island, top),    GMM_FIELD(gmm_island, right),
        GMM_FIELD(gmm_island, bottom), GMM_FIELD(gmm_island, x),      GMM_FIELD(gmm_island, y),
        GMM_FIELD(gmm_island, area),   GMM_FIELD(gmm_island, colors), {0}};
    struct {
        int ruled;
        gmm_rect seeds[GMM_MAX_SEEDS];
    } options = {.ruled = lua_toboolean(L, 3)};
    size_t count =
        gmm_fill_list(L, 2, "the seeds", options.seeds, sizeof(gmm_rect), GMM_MAX_SEEDS, PLACE);
    gmm_push_unary(L, &ISLANDS, &options, sizeof(int) + count * sizeof(gmm_rect));
    int labels = lua_gettop(L);
    gmm_push_step_records(L, labels, 0, sizeof(gmm_island), FIELDS);
    lua_pushvalue(L, labels);
    return 2;
}

typedef struct {
    gmm_rect box;
    int islands[];
} cut_options;

static bool run_cut(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const cut_options *options = call->options;
    gmm_image picture, labels;
    if (!gmm_call_image(call, 0, &picture, err) || !gmm_call_image(call, 1, &labels, err))
        return false;
    if (labels.width != picture.width || labels.height != picture.height)
        return gmm_fail(err, "the labels must have the picture's size");
    if (!gmm_sprite_create(&out->sprite, options->box.width, options->box.height, err))
        return false;
    gmm_image cut = gmm_sprite_layer(&out->sprite, 0);
    gmm_islands_cut(&cut, &picture, &labels, options->box.x, options->box.y, options->islands,
                    (call->options_size - sizeof *options) / sizeof(int));
    return true;
}

static int l_cut(lua_State *L) {
    static const gmm_kernel CUT = {"cut islands", run_cut, .keep = GMM_KEEP_SUMMARY};
    gmm_step *inputs[] = {gmm_check_step(L, 1), gmm_check_step(L, 2)};
    size_t count = gmm_check_list(L, 3, "the islands", 1, GMM_MAX_ISLANDS);
    size_t size = sizeof(cut_options) + count * sizeof(int);
    luaL_checktype(L, 4, LUA_TTABLE);
    cut_options *options = gmm_scratch(L, 1, size);
    gmm_fill(L, 4, &options->box, PLACE);
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, 3, (lua_Integer)i + 1);
        options->islands[i] = gmm_check_int(L, -1, "an island", 1, GMM_MAX_ISLANDS);
    }
    return gmm_push_step(L, (gmm_step_desc){&CUT, options, size, inputs, .input_count = 2});
}

static bool run_match(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_image model, pose;
    if (!gmm_call_image(call, 0, &model, err) || !gmm_call_image(call, 1, &pose, err))
        return false;
    gmm_match match = gmm_match_pose(&model, &pose);
    gmm_buffer_add(&out->bytes, &match, sizeof match);
    return true;
}

static int l_match(lua_State *L) {
    static const gmm_kernel MATCH = {"match poses", run_match, .bytes = true};
    gmm_step *inputs[] = {gmm_check_step(L, 1), gmm_check_step(L, 2)};
    return gmm_push_step(L, (gmm_step_desc){&MATCH, .inputs = inputs, .input_count = 2});
}

static int l_read_match(lua_State *L) {
    static const gmm_field FIELDS[] = {GMM_FIELD(gmm_match, x), GMM_FIELD(gmm_match, y), {0}};
    return gmm_push_step_record(L, 1, sizeof(gmm_match), FIELDS);
}

/* Pushes a list of so many numbers, and returns those that follow. */
static const float *push_numbers(lua_State *L, const float *numbers, int count) {
    lua_createtable(L, count, 0);
    for (int i = 1; i <= count; lua_rawseti(L, -2, i++))
        lua_pushnumber(L, *numbers++);
    return numbers;
}

static int l_profile(lua_State *L) {
    gmm_image image = gmm_sprite_layer(&gmm_hold(L, gmm_check_image(L, 1))->sprite, 0);
    float *sums = gmm_scratch(L, image.width + image.height, sizeof(float));
    gmm_figure_profile(&image, sums, sums + image.width);
    push_numbers(L, push_numbers(L, sums, image.width), image.height);
    return 2;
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
    for (int row = 1; row <= (int)count + 1; lua_rawseti(L, -2, row++))
        numbers = push_numbers(L, numbers, (int)count);
    return 1;
}

int gmm_open_figure(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"drop_specks", l_drop_specks},
        {"harden", l_harden},
        {"unrule", l_unrule},
        {"repaint", l_repaint},
        {"measure", l_measure},
        {"islands", l_islands},
        {"cut", l_cut},
        {"profile", l_profile},
        {"match", l_match},
        {"read_match", l_read_match},
        {"compare", l_compare},
        {"read_measure", l_read_measure},
        {NULL, NULL},
    };
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
