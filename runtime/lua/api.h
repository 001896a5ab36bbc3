/* What bindings share. All of these can raise a Lua error, which unwinds by longjmp: check
   arguments first, and keep temporary memory in gmm_scratch. */
#pragma once

#include <lauxlib.h>

#include "core/vec.h"
#include "lua/session.h"

/* Errors (where.c). The user's file and line are added as the error leaves the sandbox. */
_Noreturn void gmm_raise(lua_State *L, const char *format, ...) GMM_PRINTF(2, 3);
/* unknown NOUN "word", with the nearest of the names (NULL-ended) or, if they are few, all. */
_Noreturn void gmm_raise_unknown(lua_State *L, const char *noun, const char *word,
                                 const char *const *names);
/* Pushes "file:line" of the innermost project code, or "". */
const char *gmm_push_origin(lua_State *L);
int gmm_error_handler(lua_State *L);
/* tripped_over(metatable), from a message handler: a value of that kind that the failing C function
   or `for` was given. */
int gmm_tripped_over(lua_State *L);
int gmm_call_within(lua_State *L);
int gmm_call_here(lua_State *L);

/* Replaces a function of a stock library by one that has it as its upvalue. */
void gmm_wrap_function(lua_State *L, const char *library, const char *name, lua_CFunction wrapper);
/* As luaL_tolstring, but it shows no address (addresses.c). */
const char *gmm_push_shown(lua_State *L, int index);
void gmm_hide_addresses(lua_State *L);

/* Zeroed memory that lives until it leaves the stack. */
void *gmm_scratch(lua_State *L, size_t count, size_t size);
/* Pushes the bytes as a string, and frees them. */
void gmm_push_buffer(lua_State *L, gmm_buffer *bytes);
/* The same for a string, or nil for NULL. */
int gmm_push_text(lua_State *L, char *text);
void gmm_push_hash(lua_State *L, gmm_hash hash);
/* An empty list whose names are freed once it has left the stack. */
gmm_names *gmm_scratch_names(lua_State *L);
int gmm_push_names(lua_State *L, const gmm_names *names);
/* Pushes the absolute form of the path at index, which starts from the project's root or, with this
   prefix, from the stock models. */
#define GMM_STOCK "@stock/"
const char *gmm_check_path(lua_State *L, int index);
/* The same, but it lets through what scripts may not read. */
const char *gmm_push_path(lua_State *L, int index);
/* Pushes the path of a program on PATH, or nil. Another one there means another build. */
const char *gmm_push_program(lua_State *L, const char *name);
/* Pushes a list of the table's keys in the order of pairs, and returns how many. */
size_t gmm_push_sorted_keys(lua_State *L, int table);
/* Keys and values alternate on the stack from first on. Lists the keys' places in that order. */
void gmm_sort_entries(lua_State *L, int first, size_t count, int *places);

enum { GMM_FAR = 1 << 20 }; /* the limit on positions, which keeps sums inside an int */

/* Values (options.c). name is what the message calls the value. Numbers must be finite. */
double gmm_check_number(lua_State *L, int index, const char *name, double min, double max);
int gmm_check_int(lua_State *L, int index, const char *name, int min, int max);
gmm_pixel gmm_check_color(lua_State *L, int index, const char *name);
gmm_vec3 gmm_check_vec3(lua_State *L, int index, const char *name);
/* Its index among the choices, which end with NULL. */
int gmm_check_choice(lua_State *L, int index, const char *name, const char *const *choices);
/* How a message shows the value. It may push. */
const char *gmm_describe(lua_State *L, int index);
/* The length of the list at index. */
size_t gmm_check_list(lua_State *L, int index, const char *name, size_t min, size_t max);
/* The first `count` items of that list. */
void gmm_check_numbers(lua_State *L, int index, const char *name, size_t count, double min,
                       double max, float *numbers);

/* Options are one table, or nil. Lists of names end with NULL; GMM_NAMES writes one. */
#define GMM_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
void gmm_check_options(lua_State *L, int table, const char *const *names);
/* Pushes the option and returns true, or pushes nothing. */
bool gmm_opt_push(lua_State *L, int table, const char *name);
double gmm_opt_number(lua_State *L, int table, const char *name, double min, double max,
                      double fallback);
int gmm_opt_int(lua_State *L, int table, const char *name, int min, int max, int fallback);
bool gmm_opt_bool(lua_State *L, int table, const char *name, bool fallback);

/* Handles (l_step.c): the Lua side of steps. Those that push return 1, for `return gmm_push_...`.
 */
gmm_step *gmm_test_step(lua_State *L, int index);
/* An image or bytes. */
gmm_step *gmm_check_step(lua_State *L, int index);
gmm_step *gmm_check_image(lua_State *L, int index);
#define GMM_NOT_AN_IMAGE "expected an image, not bytes; gmm.image.load makes an image of them"
/* For a mask or a normal map: the image without its files' colour profiles (l_picture.c). */
gmm_step *gmm_check_data(lua_State *L, int index);
/* The list of handles at index, as an array in scratch memory, which it pushes. */
gmm_step **gmm_check_steps(lua_State *L, int index, size_t *count);
int gmm_push_handle(lua_State *L, gmm_step *step);
/* Records a step at the user's line, unless desc has an origin. */
int gmm_push_step(lua_State *L, gmm_step_desc desc);
/* The same for a step whose one input is the first argument. */
int gmm_push_unary(lua_State *L, const gmm_kernel *kernel, const void *options, size_t size);
/* Takes the value. */
int gmm_push_constant(lua_State *L, gmm_value *value, const char *label);
/* Runs the step now. Its summary, or a Lua error. */
const gmm_summary *gmm_wait(lua_State *L, gmm_step *step);
bool gmm_try_wait(lua_State *L, gmm_step *step, gmm_error *err);
/* Runs the step now and pushes a guard that holds its value until the binding returns. */
const gmm_value *gmm_hold(lua_State *L, gmm_step *step);
/* The value of a step that is done. The caller releases it before anything can raise. */
const gmm_value *gmm_acquire(lua_State *L, gmm_step *step);

/* The hash of ffmpeg, for steps' keys; gmm_video_place gives its path (l_video.c). */
gmm_hash gmm_find_ffmpeg(lua_State *L);
/* As gmm_check_steps, for a GL job, its images, and steps that only have to come first (l_glsl.c).
 */
gmm_step **gmm_check_gl_inputs(lua_State *L, int index, int image_count, size_t *count);

/* If the step is a large atlas page, pushes the step that makes its PNG in bands (l_page.c). */
bool gmm_push_page_png(lua_State *L, gmm_step *step);

/* For kernels: the input as a sprite, or NULL and an error if it holds no pixels. */
const gmm_sprite *gmm_call_sprite(const gmm_call *call, size_t index, gmm_error *err);
/* A view of the input's first layer. */
bool gmm_call_image(const gmm_call *call, size_t index, gmm_image *image, gmm_error *err);
/* Makes out a copy of the first input. */
bool gmm_call_copy(const gmm_call *call, gmm_value *out, gmm_error *err);
/* As gmm_call_sprite, for a kernel that streams, which then releases or discards the step. */
const gmm_sprite *gmm_call_acquire_sprite(const gmm_call *call, size_t index, gmm_error *err);
