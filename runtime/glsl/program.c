#include "glsl/render.h"

#include <regex.h>
#include <string.h>

enum { MAX_NUMBERS = 4096, MATRIX_NUMBERS = 16 };

/* One triangle that covers the picture. */
static const char VERTEX[] =
    "#version 300 es\n"
    "void main() { gl_Position = vec4(gl_VertexID / 2 * 4 - 1, gl_VertexID % 2 * 4 - 1, 0, 1); }\n";

typedef struct {
    GLuint name; /* 0 if it failed */
    char log[4096];
} program;

static bool attach(program *made, GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    GLint ok;
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &ok);
    glGetShaderInfoLog(shader, sizeof made->log, NULL, made->log);
    glAttachShader(made->name, shader);
    glDeleteShader(shader);
    return ok;
}

static program *compile(const char *source) {
    program *made = GMM_NEW(program, 1);
    made->name = glCreateProgram();
    GLint ok = attach(made, GL_VERTEX_SHADER, VERTEX) && attach(made, GL_FRAGMENT_SHADER, source);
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

/* The first error, at the user's line. Mesa writes "0:LINE(COLUMN): error: ", and NVIDIA
   "0(LINE) : error CODE: ". */
static void explain(const char *log, const char *files, gmm_error *err) {
    regex_t pattern;
    regmatch_t found[3];
    regcomp(&pattern, "^[0-9]+[:(]([0-9]+)[^:]*: [a-z ]*error[^:]*: (.*)$",
            REG_EXTENDED | REG_NEWLINE);
    bool matched = regexec(&pattern, log, 3, found, 0) == 0;
    regfree(&pattern);
    if (!matched) {
        gmm_error_set(err, "%.*s", (int)strcspn(log, "\n"), log);
        return;
    }
    long line = strtol(log + found[1].rm_so, NULL, 10);
    for (; line >= GMM_GL_FILE_LINES && strchr(files, '\n'); line -= GMM_GL_FILE_LINES)
        files = strchr(files, '\n') + 1;
    gmm_error_set(err, "%.*s:%ld: %.*s", (int)strcspn(files, "\n"), files, line,
                  found[2].rm_eo - found[2].rm_so, log + found[2].rm_so);
}

GLuint gmm_gl_program(gmm_map *programs, const gmm_gl_job *job, const gmm_gl_pass *pass,
                      gmm_error *err) {
    const char *source = gmm_gl_text(job, pass->source);
    gmm_hash key = gmm_hash_text(source);
    program *made = gmm_map_get(programs, key);
    if (!made) {
        made = compile(source);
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
