#include "glsl/render.h"

#include <string.h>

#include "platform/gl.h"
#include "platform/system.h"

static void add_line(gmm_buffer *text, const char *line) {
    gmm_buffer_add(text, line, strlen(line));
    gmm_buffer_add(text, "\n", 1);
}

/* Has desktop OpenGL behave as ES always does. */
static void act_as_embedded(void) {
    GLuint vertices;
    glGenVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
}

bool gmm_gl_open(gmm_buffer *driver, gmm_error *err) {
    /* llvmpipe otherwise filters textures in 8 bits, which bands the noise that shaders build. */
    gmm_system_offer_variable("GALLIVM_PERF", "no_aos_sampling");
    /* Three vertices are not worth the time it takes to compile machine code for them. */
    gmm_system_offer_variable("DRAW_USE_LLVM", "false");
    gmm_names files = {0};
    if (!gmm_gl_context_open(&files, err))
        return false;
    char *name = gmm_format("%s, %s", glGetString(GL_RENDERER), glGetString(GL_VERSION));
    add_line(driver, name);
    free(name);
    for (size_t i = 0; i < files.count; i++)
        add_line(driver, files.items[i]);
    gmm_names_free(&files);
    if (epoxy_is_desktop_gl())
        act_as_embedded();
    else if (!epoxy_has_gl_extension("GL_EXT_color_buffer_float"))
        return gmm_fail(err, "this driver cannot draw into float textures");
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glDisable(GL_DITHER);
    return true;
}
