#include "media/ffmpeg.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/file.h"
#include "core/process.h"

/* gmm's end, then ffmpeg's. */
static bool open_output(int ends[2], gmm_ffmpeg_mode mode) {
    if (mode == GMM_FFMPEG_TO_PIPE)
        return pipe2(ends, O_CLOEXEC) == 0;
    ends[0] = memfd_create("ffmpeg output", MFD_CLOEXEC);
    ends[1] = ends[0] < 0 ? -1 : fcntl(ends[0], F_DUPFD_CLOEXEC, 0);
    return ends[1] >= 0;
}

bool gmm_ffmpeg_start(gmm_ffmpeg *ffmpeg, const char *program, const char *const *arguments,
                      const gmm_buffer *content, gmm_ffmpeg_mode mode, gmm_error *err) {
    GMM_LIST(const char *) argv = {0};
    const char *const first[] = {program, "-nostdin", "-v", "error"};
    for (size_t i = 0; i < GMM_COUNT(first); i++)
        GMM_PUSH(argv, first[i]);
    do
        GMM_PUSH(argv, *arguments);
    while (*arguments++);

    int in[2] = {-1, -1}, out[2] = {-1, -1};
    int file = memfd_create("ffmpeg input", MFD_CLOEXEC), log = memfd_create("log", MFD_CLOEXEC);
    int problem =
        file < 0 || log < 0 || pipe2(in, O_CLOEXEC) || !open_output(out, mode) ? errno : 0;
    if (!problem && content && !gmm_file_write_at(file, content->data, content->size, 0))
        problem = errno;
    *ffmpeg = (gmm_ffmpeg){.input = in[1], .output = out[0], .log = log};
    if (!problem) {
        gmm_process_desc desc = {program, argv.items, .files = {in[0], out[1], log, file}};
        problem = gmm_process_start(&ffmpeg->process, &desc);
    }
    free(argv.items);
    const int ends[] = {in[0], out[1], file, in[1], out[0], log};
    for (size_t i = 0; i < (problem ? GMM_COUNT(ends) : 3); i++)
        if (ends[i] >= 0)
            close(ends[i]);
    return !problem || gmm_fail(err, "cannot run %s: %s; install ffmpeg, or set FFMPEG_PATH",
                                program, strerror(problem));
}

bool gmm_ffmpeg_write(gmm_ffmpeg *ffmpeg, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(ffmpeg->input, (const char *)bytes + done, size - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool gmm_ffmpeg_finish(gmm_ffmpeg *ffmpeg, gmm_buffer *file, gmm_error *err) {
    close(ffmpeg->input);
    if (!file)
        close(ffmpeg->output);
    bool ok = gmm_process_wait(ffmpeg->process) == 0;
    if (!ok) {
        char log[512] = "";
        bool said = pread(ffmpeg->log, log, sizeof log - 1, 0) > 0;
        gmm_error_set(err, "ffmpeg failed%s%.*s", said ? ": " : "", (int)strcspn(log, "\n"), log);
    } else if (file) {
        size_t size = (size_t)lseek(ffmpeg->output, 0, SEEK_END);
        *file = (gmm_buffer){gmm_alloc(size + 1, 1), size, size};
        ok = (size && gmm_file_read_at(ffmpeg->output, file->data, size, 0)) ||
             gmm_fail(err, "ffmpeg wrote nothing");
    }
    if (file)
        close(ffmpeg->output);
    close(ffmpeg->log);
    return ok;
}
