#include "core/glob.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "core/text.h"

void gmm_names_free(gmm_names *names) {
    for (size_t i = 0; i < names->count; i++)
        free(names->items[i]);
    free(names->items);
    *names = (gmm_names){0};
}

size_t gmm_names_new_folder(const gmm_names *names, size_t index) {
    const char *name = names->items[index], *before = index ? names->items[index - 1] : "";
    const char *slash = strrchr(name, '/');
    size_t length = slash ? (size_t)(slash - name) : 0;
    bool same =
        slash && strncmp(name, before, length + 1) == 0 && !strchr(before + length + 1, '/');
    return same ? 0 : length;
}

typedef struct {
    const char *ending; /* in the text; from here on, case is ignored */
    bool prefix;
} matcher;

/* The first of the characters that is in no further braces, or the pattern's end. */
static const char *find_unnested(const char *pattern, const char *characters) {
    for (int depth = 0; *pattern && (depth || !strchr(characters, *pattern)); pattern++)
        depth += (*pattern == '{') - (*pattern == '}');
    return pattern;
}

/* choices is how many braces the pattern is inside. */
static bool match(const matcher *how, const char *pattern, const char *text, int choices);

static bool match_star(const matcher *how, const char *pattern, const char *text, int choices) {
    size_t stars = strspn(pattern, "*");
    const char *rest = pattern + stars;
    if (stars > 1 && *rest == '/' && match(how, rest + 1, text, choices))
        return true;
    for (;; text++) {
        if (match(how, rest, text, choices))
            return true;
        if (!*text || (*text == '/' && stars == 1))
            return false;
    }
}

static bool match(const matcher *how, const char *pattern, const char *text, int choices) {
    for (;; pattern++) {
        if (!*text && how->prefix)
            return true;
        if (choices && (*pattern == ',' || *pattern == '}')) {
            pattern = *pattern == ',' ? find_unnested(pattern, "}") : pattern;
            choices--;
        } else if (*pattern == '{' && *find_unnested(pattern + 1, "}")) {
            for (; *pattern != '}'; pattern = find_unnested(pattern + 1, ",}"))
                if (match(how, pattern + 1, text, choices + 1))
                    return true;
            return false;
        } else if (*pattern == '*') {
            return match_star(how, pattern, text, choices);
        } else if (!*pattern || !*text) {
            return *pattern == *text;
        } else if (*pattern == '?' && *text != '/') {
            while ((*++text & 0xc0) == 0x80) { /* the rest of a UTF-8 character */
            }
        } else if (*pattern == *text || (how->ending && text > how->ending &&
                                         tolower((uint8_t)*pattern) == tolower((uint8_t)*text))) {
            text++;
        } else {
            return false;
        }
    }
}

bool gmm_glob_match(const char *pattern, const char *path) {
    const char *dot = strrchr(path, '.');
    return match(&(matcher){.ending = dot && !strchr(dot, '/') ? dot : NULL}, pattern, path, 0);
}

bool gmm_glob_may_match(const char *pattern, const char *prefix) {
    return match(&(matcher){.prefix = true}, pattern, prefix, 0);
}

/* The folders being walked, so that a link to one of them is not followed forever. */
typedef struct ancestor {
    struct stat status;
    const struct ancestor *parent;
} ancestor;

typedef struct {
    const char *folder, *pattern;
    gmm_names *found;
    gmm_error *err;
    bool folders; /* those that it looks in are found, and no files */
    bool *links;  /* if given, it is set on meeting one, and dead ones are found too */
} walk;

static bool visit(const walk *job, const char *prefix, const ancestor *parent);

/* Nothing says whether it was meant to be a file or a folder, so either will do. */
static void add_dead_link(const walk *job, const char *prefix, const char *name) {
    char *file = gmm_format("%s%s", prefix, name), *folder = gmm_format("%s/", file);
    if (gmm_glob_match(job->pattern, file) || gmm_glob_may_match(job->pattern, folder))
        GMM_PUSH(*job->found, folder);
    else
        free(folder);
    free(file);
}

static bool visit_entries(const walk *job, DIR *dir, const char *prefix, const ancestor *self) {
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(dir));) {
        if (entry->d_name[0] == '.')
            continue;
        struct stat status = {.st_mode = DTTOIF(entry->d_type)};
        bool may_be_link = entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN;
        if (may_be_link && job->links)
            *job->links = true;
        if (may_be_link && fstatat(dirfd(dir), entry->d_name, &status, 0) != 0) {
            if (job->links)
                add_dead_link(job, prefix, entry->d_name);
            continue;
        }
        char *path = gmm_concat(prefix, entry->d_name, S_ISDIR(status.st_mode) ? "/" : "");
        if (!job->folders && S_ISREG(status.st_mode) && gmm_glob_match(job->pattern, path)) {
            GMM_PUSH(*job->found, path);
            continue;
        }
        if (S_ISDIR(status.st_mode) && gmm_glob_may_match(job->pattern, path))
            ok = visit(job, path, self);
        free(path);
    }
    return ok;
}

static bool visit(const walk *job, const char *prefix, const ancestor *parent) {
    char *path = gmm_format("%s/%s", job->folder, prefix);
    DIR *dir = opendir(path);
    bool ok = dir || errno == ENOENT || errno == ENOTDIR ||
              gmm_fail(job->err, "cannot list %s: %s", path, strerror(errno));
    if (job->folders)
        GMM_PUSH(*job->found, path);
    else
        free(path);
    if (!dir)
        return ok;
    ancestor self = {.parent = parent};
    fstat(dirfd(dir), &self.status);
    while (parent && (parent->status.st_ino != self.status.st_ino ||
                      parent->status.st_dev != self.status.st_dev))
        parent = parent->parent;
    if (!parent)
        ok = visit_entries(job, dir, prefix, &self);
    closedir(dir);
    return ok;
}

static int compare_names(const void *a, const void *b) {
    return gmm_text_compare_natural(*(char *const *)a, *(char *const *)b);
}

static bool find_sorted(const walk *job) {
    bool ok = visit(job, "", NULL);
    if (job->found->count)
        qsort(job->found->items, job->found->count, sizeof(char *), compare_names);
    return ok;
}

bool gmm_glob(const char *folder, const char *pattern, gmm_names *found, gmm_error *err) {
    return find_sorted(&(walk){folder, pattern, found, .err = err});
}

bool gmm_glob_sources(const char *folder, const char *pattern, gmm_names *found, bool *links,
                      gmm_error *err) {
    *links = false;
    return find_sorted(&(walk){folder, pattern, found, err, .links = links});
}

void gmm_glob_folders(const char *folder, const char *pattern, gmm_names *found) {
    gmm_error ignored; /* the glob itself has reported it */
    visit(&(walk){folder, pattern, found, &ignored, .folders = true}, "", NULL);
}
