/* The functions of native.import that fit one file's clips to another's skeleton. */
#include "import/retarget.h"

#include "lua/model.h"
#include "lua/record.h"

static bool run_retarget(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_scene character, source;
    if (!gmm_scene_open(&character, &call->inputs[0]->bytes, err) ||
        !gmm_scene_open(&source, &call->inputs[1]->bytes, err))
        return false;
    if (!gmm_retargeting_holds(call->options, &character, &source))
        return gmm_fail(err, "these bones are not those of the files");
    gmm_retarget(&out->bytes, call->options, &character, &source);
    return true;
}

/* Lua counts from 1, and has 0 for none. */
static void count_from_zero(int *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        numbers[i] = GMM_MAX(numbers[i], 0) - 1;
}

static bool fill_body(lua_State *L, const char *name, gmm_body *body) {
    static const gmm_field FIELDS[] = {
        GMM_FIELD(gmm_body, hips),      GMM_FIELD(gmm_body, top),    GMM_FIELD(gmm_body, left_leg),
        GMM_FIELD(gmm_body, right_leg), GMM_FIELD(gmm_body, wrists), {0}};
    bool given = gmm_opt_push(L, 3, name);
    if (given)
        gmm_fill(L, lua_gettop(L), body, FIELDS);
    count_from_zero((int *)body, sizeof *body / sizeof(int));
    return given;
}

static void fill_links(lua_State *L, int list, gmm_link *links, size_t count) {
    static const char *const KINDS[] = {"named", "trunk", "limb", "joined", "foot", NULL};
    static const gmm_field FIELDS[] = {GMM_CHOICE_FIELD(gmm_link, kind, KINDS),
                                       GMM_FIELD(gmm_link, node),
                                       GMM_FIELD(gmm_link, source),
                                       GMM_FIELD(gmm_link, carrier),
                                       GMM_FIELD(gmm_link, tip),
                                       GMM_FIELD(gmm_link, source_tip),
                                       GMM_FIELD(gmm_link, next_source),
                                       GMM_BOUNDED_FIELD(gmm_link, share, 0, 1),
                                       {0}};
    gmm_fill_list(L, list, "the links", links, sizeof *links, count, FIELDS);
    for (gmm_link *l = links; l < links + count; l++) {
        int *numbers[] = {&l->node, &l->source,     &l->carrier,
                          &l->tip,  &l->source_tip, &l->next_source};
        for (size_t i = 0; i < GMM_COUNT(numbers); i++)
            count_from_zero(numbers[i], 1);
    }
}

/* retarget(character, source, plan) */
int gmm_bind_retarget(lua_State *L) {
    static const gmm_kernel RETARGET = {"retarget", run_retarget, .bytes = true};
    static const gmm_field MORPH[] = {GMM_FIELD(gmm_morph_link, node),
                                      GMM_FIELD(gmm_morph_link, target),
                                      GMM_FIELD(gmm_morph_link, source),
                                      GMM_FIELD(gmm_morph_link, source_target),
                                      {0}};
    enum { LINKS = 4, MORPHS };
    gmm_step *inputs[] = {gmm_check_step(L, 1), gmm_check_step(L, 2)};
    luaL_checktype(L, 3, LUA_TTABLE);
    lua_settop(L, 3);
    lua_getfield(L, 3, "links");
    lua_getfield(L, 3, "morphs");
    size_t link_count = gmm_check_list(L, LINKS, "the bones that have partners", 0, GMM_MAX_LINKS),
           morph_count =
               gmm_check_list(L, MORPHS, "the morph targets that have partners", 0, GMM_MAX_LINKS),
           size = sizeof(gmm_retargeting) + link_count * sizeof(gmm_link) +
                  morph_count * sizeof(gmm_morph_link);
    gmm_retargeting *plan = gmm_scratch(L, 1, size);
    *plan = (gmm_retargeting){gmm_opt_int(L, 3, "clip", 1, INT32_MAX, 1) - 1,
                              (float)gmm_opt_number(L, 3, "start", -1e9, 1e9, 0),
                              (float)gmm_opt_number(L, 3, "seconds", 0, 1e9, 0),
                              gmm_opt_bool(L, 3, "named", false),
                              .link_count = (uint32_t)link_count,
                              .morph_count = (uint32_t)morph_count};
    plan->humanoid = fill_body(L, "body", &plan->body);
    fill_body(L, "source_body", &plan->source_body);
    gmm_link *links = (gmm_link *)(plan + 1);
    fill_links(L, LINKS, links, link_count);
    gmm_fill_list(L, MORPHS, "the morphs", links + link_count, sizeof(gmm_morph_link), morph_count,
                  MORPH);
    count_from_zero((int *)(links + link_count),
                    morph_count * sizeof(gmm_morph_link) / sizeof(int));
    return gmm_push_step(L, (gmm_step_desc){&RETARGET, plan, size, inputs, .input_count = 2});
}

static bool run_with_clips(const gmm_call *call, gmm_value *out, gmm_error *err) {
    gmm_scene *scenes = GMM_NEW(gmm_scene, call->input_count);
    bool ok = true;
    for (size_t i = 0; ok && i < call->input_count; i++)
        ok = gmm_scene_open(&scenes[i], &call->inputs[i]->bytes, err);
    if (ok)
        gmm_scene_with_clips(&out->bytes, scenes, scenes + 1, call->input_count - 1);
    free(scenes);
    return ok;
}

/* with_clips(scenes) */
int gmm_bind_with_clips(lua_State *L) {
    static const gmm_kernel JOIN = {"with_clips", run_with_clips, .keep = GMM_KEEP_SUMMARY,
                                    .bytes = true};
    size_t count;
    gmm_step **inputs = gmm_check_steps(L, 1, &count);
    luaL_argcheck(L, count, 1, "a character is needed");
    return gmm_push_step(L, (gmm_step_desc){&JOIN, "", 0, inputs, .input_count = count});
}
