#include "platform/system.h"

#include <fcntl.h>
#include <io.h>
#include <string.h>

#include "platform/thread.h"
#include "platform/windows/shared.h"

void gmm_system_begin(void) {
    for (int fd = 0; fd <= 2; fd++)
        _setmode(fd, _O_BINARY);
    setvbuf(stderr, NULL, _IONBF, 0);
    uv_disable_stdio_inheritance();
    gmm_windows_begin_console();
}

char *gmm_windows_narrow(const WCHAR *text, size_t count) {
    char *narrow = gmm_alloc(3 * count + 1, 1);
    WideCharToMultiByte(CP_UTF8, 0, text, (int)count, narrow, (int)(3 * count), NULL, NULL);
    return narrow;
}

gmm_buffer gmm_system_decode_utf16(const gmm_buffer *text) {
    char *units = gmm_copy(text->data, text->size);
    if (text->data[0] == 0xfe)
        _swab((char *)text->data, units, (int)text->size);
    char *plain = gmm_windows_narrow((const WCHAR *)units, text->size / 2);
    free(units);
    return (gmm_buffer){(uint8_t *)plain, strlen(plain), strlen(plain)};
}

/* They take a privilege that users lack. */
void *gmm_on_large_pages(void *memory, size_t size) {
    return memory;
}

void gmm_heap_on_large_pages(size_t size) {
}

int gmm_shared_memory_grow(gmm_shared_memory *memory, size_t size) {
    if (size <= memory->size)
        return 0;
    gmm_shared_memory_unmap(memory);
    HANDLE mapping = CreateFileMappingW(gmm_windows_handle(memory->fd), NULL, PAGE_READWRITE,
                                        (DWORD)(size >> 32), (DWORD)size, NULL);
    memory->bytes = mapping ? MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, size) : NULL;
    memory->size = memory->bytes ? size : 0;
    int cause = memory->bytes ? 0 : gmm_windows_cause();
    if (mapping)
        CloseHandle(mapping);
    return cause;
}

void gmm_shared_memory_unmap(gmm_shared_memory *memory) {
    if (memory->bytes)
        UnmapViewOfFile(memory->bytes);
    *memory = (gmm_shared_memory){.fd = memory->fd};
}

static double seconds_of(FILETIME time) {
    return (double)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) * 1e-7;
}

double gmm_thread_seconds(pthread_t thread) {
    FILETIME created, ended, kernel = {0}, user = {0};
    GetThreadTimes(pthread_gethandle(thread), &created, &ended, &kernel, &user);
    return seconds_of(kernel) + seconds_of(user);
}

/* Through pthreads, which hands it on to new threads. */
void gmm_thread_give_way(void) {
    pthread_setschedparam(pthread_self(), SCHED_OTHER,
                          &(struct sched_param){THREAD_PRIORITY_BELOW_NORMAL});
}

/* A suspended thread may run on until its context has been asked for. */
void gmm_native_interrupt(gmm_ticker *ticker) {
    HANDLE thread = pthread_gethandle(ticker->thread);
    if (SuspendThread(thread) == (DWORD)-1)
        return;
    CONTEXT context = {.ContextFlags = CONTEXT_CONTROL};
    if (GetThreadContext(thread, &context))
        ticker->tick(ticker->context);
    ResumeThread(thread);
}
