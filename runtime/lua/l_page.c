/* One layer of an atlas page, as an image or as a PNG. The PNG of a large page is made from bands
   of rows, with steps for each, so an edit draws and deflates only the bands that it touches. */
#include <string.h>

#include "image/png.h"
#include "lua/modules.h"
#include "lua/page.h"
#include "pack/layout.h"
#include "pack/page.h"

/* A band cannot repeat the rows above it. At this size, that costs about 1% of the bytes of
   enlarged or roomy art, and less of most. */
enum { LEAST_BAND_ROWS = 192, LEAST_BAND_PIXELS = 64 << 10 };

typedef struct {
    gmm_page_place place;
    int width, height; /* as it lies */
} placed;

static gmm_rect reach_of(placed sprite, gmm_page_style style) {
    return gmm_page_reach((gmm_rect){sprite.place.x, sprite.place.y, sprite.width, sprite.height},
                          style);
}

typedef struct {
    int width, height;
    int top, bottom; /* the rows to draw */
    char layer[16];
    gmm_page_style style;
    placed sprites[];
} page_options;

typedef struct {
    const gmm_call *call;
    gmm_page_rows rows;
    gmm_error *err;
    atomic_bool failed;
} page_job;

static void draw_sprite(void *context, size_t index) {
    page_job *job = context;
    const page_options *options = job->call->options;
    gmm_step *step = job->call->input_steps[index];
    const gmm_sprite_info *info = &gmm_step_summary(step)->info;
    int layer = gmm_sprite_find_layer(info, options->layer);
    if (layer < 0)
        return;
    placed sprite = options->sprites[index];
    gmm_page_place place = sprite.place;
    gmm_error err;
    const gmm_value *value = NULL;
    if ((place.turn ? info->height : info->width) != sprite.width ||
        (place.turn ? info->width : info->height) != sprite.height ||
        place.x + sprite.width > options->width || place.y + sprite.height > options->height)
        gmm_error_set(&err, "%s does not fit its place on the page", gmm_step_label(step));
    else
        value = gmm_step_acquire(step, &err);
    if (!value) {
        if (!atomic_exchange(&job->failed, true))
            *job->err = err;
        return;
    }
    gmm_page_style style = options->style;
    if (info->layers[layer].kind != GMM_LAYER_COLOR)
        style.bleed = style.premultiply = false;
    gmm_image image = gmm_sprite_layer(&value->sprite, layer);
    gmm_page_draw(&job->rows, &image, place, style);
    /* It may still be needed for its other layers' pages, or for the next band. */
    gmm_rect reach = reach_of(sprite, style);
    bool done = info->layer_count == 1 &&
                (options->bottom == options->height || reach.y + reach.height <= options->bottom);
    (done ? gmm_step_discard : gmm_step_release)(step);
}

static bool run_page(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const page_options *options = call->options;
    gmm_sprite *page = &out->sprite;
    /* Bleeding looks at one more row each way. */
    int top = GMM_MAX(options->top - 1, 0), bottom = GMM_MIN(options->bottom + 1, options->height);
    if (!gmm_sprite_create(page, options->width, bottom - top, err))
        return false;
    for (size_t i = 0; i < call->input_count; i++) {
        const gmm_sprite_info *info = &gmm_step_summary(call->input_steps[i])->info;
        int layer = gmm_sprite_find_layer(info, options->layer);
        if (layer >= 0)
            page->info.layers[0].kind = info->layers[layer].kind;
    }
    page_job job = {call, {gmm_sprite_layer(page, 0), top}, err, false};
    gmm_pool_for(call->pool, call->input_count, draw_sprite, &job);
    page->info.height = page->info.frame.height = options->bottom - options->top;
    if (top < options->top)
        memmove(page->pixels, page->pixels + options->width, gmm_sprite_bytes(&page->info));
    return !job.failed;
}

static const gmm_kernel PAGE = {"page", run_page, .keep = GMM_KEEP_SUMMARY, .streams = true};

static int l_draw(lua_State *L) {
    enum { SPRITES = 1, FRAMES, EDGES, LAYER, OPTIONS, SIDE = GMM_IMAGE_MAX_SIDE };
    lua_settop(L, OPTIONS);
    const char *layer = luaL_checkstring(L, LAYER);
    size_t count;
    gmm_step **inputs = gmm_check_steps(L, SPRITES, &count);
    gmm_check_list(L, FRAMES, "the frames", count, count);
    gmm_check_list(L, EDGES, "the edges", count, count);
    size_t size = sizeof(page_options) + count * sizeof(placed);
    page_options *options = gmm_scratch(L, 1, size);
    options->width = gmm_opt_int(L, OPTIONS, "width", 1, SIDE, 1);
    options->bottom = options->height = gmm_opt_int(L, OPTIONS, "height", 1, SIDE, 1);
    snprintf(options->layer, sizeof options->layer, "%s", layer);
    options->style = (gmm_page_style){gmm_opt_int(L, OPTIONS, "extrude", 0, GMM_LAYOUT_MAX_GAP, 0),
                                      gmm_opt_int(L, OPTIONS, "margin", 0, GMM_LAYOUT_MAX_GAP, 0),
                                      gmm_opt_bool(L, OPTIONS, "bleed", false),
                                      gmm_opt_bool(L, OPTIONS, "premultiply", false),
                                      gmm_opt_int(L, OPTIONS, "align", 0, SIDE, 0)};
    int turn = gmm_opt_int(L, OPTIONS, "turn", -1, 1, 0), frame = lua_gettop(L) + 1;
    for (size_t i = 0; i < count; i++, lua_pop(L, 2)) {
        lua_rawgeti(L, FRAMES, (lua_Integer)i + 1);
        lua_rawgeti(L, EDGES, (lua_Integer)i + 1);
        bool rotated = gmm_opt_bool(L, frame, "rotated", false);
        gmm_page_place place = {gmm_opt_int(L, frame, "x", 0, SIDE, 0),
                                gmm_opt_int(L, frame, "y", 0, SIDE, 0), rotated ? turn : 0,
                                gmm_check_int(L, frame + 1, "edges", 0, 15)};
        int height = gmm_opt_int(L, frame, rotated ? "width" : "height", 1, SIDE, 1);
        int width = gmm_opt_int(L, frame, rotated ? "height" : "width", 1, SIDE, 1);
        options->sprites[i] = (placed){place, width, height};
    }
    const char *label = lua_pushfstring(L, "atlas page (%s)", layer);
    return gmm_push_step(L, (gmm_step_desc){&PAGE, options, size, inputs, count, .label = label});
}

/* Most bands decide the plan, and are deflated while their pixels are at hand. The result is the
   survey, and then any deflated bytes. The option says whether the band is the last. */
static bool run_deflate(const gmm_call *call, gmm_value *out, gmm_error *err) {
    const gmm_sprite *sprite = gmm_call_acquire_sprite(call, 0, err);
    if (!sprite)
        return false;
    gmm_image band = gmm_sprite_layer(sprite, 0);
    gmm_png_survey survey;
    gmm_png_survey_part(&survey, &band);
    gmm_buffer_add(&out->bytes, &survey, sizeof survey);
    if (!gmm_png_part_decides(&survey)) {
        gmm_step_release(call->input_steps[0]);
        return true;
    }
    gmm_png_plan plan;
    gmm_png_plan_parts(&plan, &survey, 1);
    gmm_png_pack_part(&out->bytes, &band, &plan, *(const bool *)call->options);
    gmm_step_discard(call->input_steps[0]);
    return true;
}

static bool run_plan(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_png_survey *surveys = GMM_NEW(gmm_png_survey, call->input_count);
    for (size_t i = 0; i < call->input_count; i++)
        memcpy(&surveys[i], call->inputs[i]->bytes.data, sizeof *surveys);
    gmm_png_plan plan;
    gmm_png_plan_parts(&plan, surveys, call->input_count);
    gmm_buffer_add(&out->bytes, &plan, sizeof plan);
    free(surveys);
    return true;
}

/* The inputs are the band, the plan and run_deflate's result. It makes nothing if that is whole. */
static bool run_finish(const gmm_call *call, gmm_value *out, gmm_error *err) {
    if (gmm_step_summary(call->input_steps[2])->byte_count > sizeof(gmm_png_survey))
        return true;
    const gmm_value *planned = gmm_step_acquire(call->input_steps[1], err);
    if (!planned)
        return false;
    gmm_png_plan plan = *(const gmm_png_plan *)planned->bytes.data;
    gmm_step_release(call->input_steps[1]);
    const gmm_sprite *sprite = gmm_call_acquire_sprite(call, 0, err);
    if (!sprite)
        return false;
    gmm_image band = gmm_sprite_layer(sprite, 0);
    gmm_png_pack_part(&out->bytes, &band, &plan, *(const bool *)call->options);
    gmm_step_discard(call->input_steps[0]);
    return true;
}

/* The inputs are what run_deflate made of each band, then what run_finish did, then the plan. */
static bool run_join(const gmm_call *call, gmm_value *out, gmm_error *err) {
    size_t count = call->input_count / 2, skipped = sizeof(gmm_png_survey);
    gmm_buffer *packed = GMM_NEW(gmm_buffer, count);
    for (size_t i = 0; i < count; i++) {
        gmm_buffer early = call->inputs[i]->bytes, late = call->inputs[count + i]->bytes;
        packed[i] =
            late.size ? late : (gmm_buffer){early.data + skipped, .size = early.size - skipped};
    }
    const gmm_png_plan *plan = (const gmm_png_plan *)call->inputs[2 * count]->bytes.data;
    gmm_png_join_parts(&out->bytes, plan, packed, count);
    free(packed);
    return true;
}

/* A page's steps wait on each other, so one shard takes them all. */
static gmm_step *record(lua_State *L, const gmm_step *page, gmm_step_desc desc) {
    desc.part_of = page;
    gmm_push_step(L, desc);
    gmm_step *step = gmm_check_step(L, -1);
    lua_pop(L, 1);
    return step;
}

/* Records the step that draws a band. It takes only the sprites that reach it. */
static gmm_step *record_rows(lua_State *L, const gmm_step *step, gmm_page_style style, int top,
                             int bottom, int more) {
    gmm_step_desc whole = gmm_step_describe(step);
    const page_options *page = whole.options;
    page_options *options = gmm_scratch(L, 1, whole.options_size);
    gmm_step **inputs = gmm_scratch(L, whole.input_count, sizeof(gmm_step *));
    *options = *page;
    options->style = style;
    options->top = GMM_MAX(top - more, 0);
    options->bottom = GMM_MIN(bottom + more, page->height);
    size_t taken = 0;
    for (size_t i = 0; i < whole.input_count; i++) {
        gmm_rect reach = reach_of(page->sprites[i], style);
        if (reach.y < bottom && reach.y + reach.height > top) {
            options->sprites[taken] = page->sprites[i];
            inputs[taken++] = whole.inputs[i];
        }
    }
    const char *label = lua_pushfstring(L, "%s, rows %d to %d", whole.label, top, bottom - 1);
    gmm_step *rows =
        record(L, step,
               (gmm_step_desc){&PAGE, options, sizeof *options + taken * sizeof(placed), inputs,
                               taken, .label = label});
    lua_pop(L, 3);
    return rows;
}

gmm_page_shape gmm_check_page(lua_State *L, const gmm_step *step) {
    gmm_step_desc whole = gmm_step_describe(step);
    if (whole.kernel != &PAGE)
        gmm_raise(L, "expected a page of an atlas");
    const page_options *page = whole.options;
    return (gmm_page_shape){page->width, page->height, page->style.align};
}

gmm_step *gmm_record_plain_rows(lua_State *L, const gmm_step *page, int top, int bottom, int more) {
    gmm_page_style style = ((const page_options *)gmm_step_describe(page).options)->style;
    style.bleed = style.premultiply = false;
    return record_rows(L, page, style, top, bottom, more);
}

void gmm_rows_cells(gmm_rect *cells, const gmm_step *rows) {
    gmm_step_desc desc = gmm_step_describe(rows);
    const page_options *band = desc.options;
    for (size_t i = 0; i < desc.input_count; i++) {
        gmm_rect cell = reach_of(band->sprites[i], band->style);
        int top = GMM_MAX(cell.y, band->top), bottom = GMM_MIN(cell.y + cell.height, band->bottom);
        cells[i] = (gmm_rect){cell.x, top - band->top, GMM_MIN(cell.width, band->width - cell.x),
                              bottom - top};
    }
}

bool gmm_push_page_png(lua_State *L, gmm_step *step) {
    static const gmm_kernel DEFLATE = {"deflate", run_deflate, .bytes = true, .streams = true,
                                       .spooled = true};
    static const gmm_kernel PLAN = {"plan", run_plan, .bytes = true};
    static const gmm_kernel FINISH = {"finish", run_finish, .bytes = true, .streams = true,
                                      .spooled = true};
    static const gmm_kernel JOIN = {"join", run_join, .keep = GMM_KEEP_SUMMARY, .bytes = true};
    gmm_step_desc whole = gmm_step_describe(step);
    if (whole.kernel != &PAGE)
        return false;
    const page_options *page = whole.options;
    int count = page->height / GMM_MAX(LEAST_BAND_PIXELS / page->width, LEAST_BAND_ROWS);
    if (count < 2)
        return false;
    gmm_step **bands = gmm_scratch(L, count, sizeof(gmm_step *));
    gmm_step **parts = gmm_scratch(L, 2 * count + 1, sizeof(gmm_step *));
    for (int i = 0; i < count; i++) {
        bool last = i == count - 1;
        bands[i] = record_rows(L, step, page->style, page->height * i / count,
                               page->height * (i + 1) / count, 0);
        parts[i] = record(
            L, step, (gmm_step_desc){&DEFLATE, &last, sizeof last, &bands[i], .input_count = 1});
    }
    gmm_step *plan =
        record(L, step,
               (gmm_step_desc){&PLAN, .inputs = parts, .input_count = count, .label = whole.label});
    for (int i = 0; i < count; i++) {
        gmm_step *inputs[] = {bands[i], plan, parts[i]};
        bool last = i == count - 1;
        parts[count + i] =
            record(L, step, (gmm_step_desc){&FINISH, &last, sizeof last, inputs, .input_count = 3});
    }
    parts[2 * count] = plan;
    return gmm_push_step(L, (gmm_step_desc){&JOIN, .inputs = parts, .input_count = 2 * count + 1,
                                            .label = whole.label, .part_of = step});
}

int gmm_open_page(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"draw", l_draw}, {NULL, NULL}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
