#include "glsl/render.h"

#include <stdio.h>
#include <string.h>

#include "core/text.h"
#include "platform/gl.h"

enum { MAX_NUMBERS = 4096, MATRIX_NUMBERS = 16 };

/* One triangle that covers the picture. */
static const char VERTEX[] =
    "#version 300 es\n"
    "void main() { gl_Position = vec4(gl_VertexID / 2 * 4 - 1, gl_VertexID % 2 * 4 - 1, 0, 1); }\n";

typedef struct {
    GLuint name; /* 0 if it failed */
    char log[4096];
} program;

static bool attach(program *made, GLenum stage, const char *define, const char *source) {
    GLuint shader = glCreateShader(stage);
    GLint ok;
    const char *parts[] = {GMM_GL_VERSION_LINE, define, source + strcspn(source, "\n")};
    glShaderSource(shader, GMM_COUNT(parts), parts, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &ok);
    glGetShaderInfoLog(shader, sizeof made->log, NULL, made->log);
    glAttachShader(made->name, shader);
    glDeleteShader(shader);
    return ok;
}

static program *compile(const char *define, const char *source) {
    program *made = GMM_NEW(program, 1);
    made->name = glCreateProgram();
    GLint ok = attach(made, GL_VERTEX_SHADER, "", VERTEX) &&
               attach(made, GL_FRAGMENT_SHADER, define, source);
    if (ok) {
        glLinkProgram(made->name);
        glGetProgramiv(made->name, GL_LINK_STATUS, &ok);
        glGetProgramInfoLog(made->name, sizeof made->log, NULL, made->log);
    }
    if (!ok) {
        glDeleteProgram(made->name);
        made->name = 0;
    }
    return made;
}

/* What a line of the log says, if it is an error. Mesa writes "0:LINE(COLUMN): error: ", NVIDIA
   "0(LINE) : error CODE: ", and AMD, Intel and Apple "ERROR: 0:LINE: ". */
static const char *read_error(const char *text, int *line) {
    int place = 0, start = 0;
    char digits[10];
    if (sscanf(text, "ERROR: %*d:%9[0-9]:%n", digits, &start) == 1 && start) {
        *line = (int)strtol(digits, NULL, 10);
        return text + start + (text[start] == ' ');
    }
    if (sscanf(text, "%*[0-9]%*1[:(]%9[0-9]%*[^:\n]:%n%*[^:\n]:%n", digits, &place, &start) != 1 ||
        !start || !gmm_text_find(text + place, start - place, "error"))
        return NULL;
    *line = (int)strtol(digits, NULL, 10);
    return text + start + (text[start] == ' ');
}

/* The first error, at the user's line. */
static void explain(const char *log, const char *files, gmm_error *err) {
    int line = 0;
    const char *said = NULL;
    for (const char *at = log; *at && !said; at += strspn(at, "\n")) {
        said = read_error(at, &line);
        at += strcspn(at, "\n");
    }
    if (!said) {
        gmm_error_set(err, "%.*s", (int)strcspn(log, "\n"), log);
        return;
    }
    for (; line >= GMM_GL_FILE_LINES && strchr(files, '\n'); line -= GMM_GL_FILE_LINES)
        files = strchr(files, '\n') + 1;
    gmm_error_set(err, "%.*s:%d: %.*s", (int)strcspn(files, "\n"), files, line,
                  (int)strcspn(said, "\n"), said);
}

GLuint gmm_gl_program(gmm_map *programs, const gmm_gl_job *job, const gmm_gl_pass *pass,
                      gmm_error *err) {
    const char *source = gmm_gl_text(job, pass->source);
    char define[32];
    snprintf(define, sizeof define, "\n#define GMM_RUNNER %d",
             pass == &job->passes[job->pass_count - 1] ? job->encoding : -1);
    gmm_hash key = gmm_hash_join(gmm_hash_text(define), gmm_hash_text(source));
    program *made = gmm_map_get(programs, key);
    if (!made) {
        made = compile(define, source);
        gmm_map_set(programs, key, made);
    }
    if (!made->name)
        explain(made->log, gmm_gl_text(job, job->files), err);
    return made->name;
}

/* What the text leaves out is 0, since another job may have used the program. */
static void set_uniform(GLint at, GLenum type, int length, const char *text) {
    int total = GMM_MIN(MATRIX_NUMBERS * length, MAX_NUMBERS), n = 0;
    float f[MAX_NUMBERS];
    GLint i[MAX_NUMBERS];
    GLuint u[MAX_NUMBERS];
    for (char *end; n < total; n++) {
        double value = 0;
        if (*text == ' ') {
            value = strtod(text, &end);
            text = end;
        }
        f[n] = (float)value;
        u[n] = (GLuint)(int64_t)GMM_CLAMP(value, INT32_MIN, UINT32_MAX);
        i[n] = (GLint)u[n];
    }
#define VECTORS(size, suffix)                                                                      \
    case GL_FLOAT##suffix:                                                                         \
        glUniform##size##fv(at, GMM_MIN(length, n / size), f);                                     \
        break;                                                                                     \
    case GL_INT##suffix:                                                                           \
    case GL_BOOL##suffix:                                                                          \
        glUniform##size##iv(at, GMM_MIN(length, n / size), i);                                     \
        break;                                                                                     \
    case GL_UNSIGNED_INT##suffix:                                                                  \
        glUniform##size##uiv(at, GMM_MIN(length, n / size), u);                                    \
        break;
#define MATRIX(size)                                                                               \
    case GL_FLOAT_MAT##size:                                                                       \
        glUniformMatrix##size##fv(at, GMM_MIN(length, n / (size * size)), GL_FALSE, f);            \
        break;
    switch (type) {
        VECTORS(1, )
        VECTORS(2, _VEC2)
        VECTORS(3, _VEC3)
        VECTORS(4, _VEC4)
        MATRIX(2)
        MATRIX(3)
        MATRIX(4)
    default:
        break;
    }
}

void gmm_gl_set_uniforms(GLuint name, const char *lines) {
    for (; *lines; lines = strchr(lines, '\n') + 1) {
        size_t length = strcspn(lines, " \n");
        char *uniform = gmm_copy(lines, length);
        GLuint index;
        glGetUniformIndices(name, 1, (const char *[]){uniform}, &index);
        if (index != GL_INVALID_INDEX) {
            GLint type, count;
            glGetActiveUniformsiv(name, 1, &index, GL_UNIFORM_SIZE, &count);
            glGetActiveUniformsiv(name, 1, &index, GL_UNIFORM_TYPE, &type);
            set_uniform(glGetUniformLocation(name, uniform), type, count, lines + length);
        }
        free(uniform);
    }
}
