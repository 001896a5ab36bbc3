/* Standard input and output as a channel of lines that nothing else in the process, and no program
   that it starts, can read from or write to. */
#include <errno.h>
#include <string.h>

#include "lua/api.h"
#include "lua/inbox.h"
#include "lua/modules.h"
#include "platform/process.h"
#include "platform/system.h"
#include "platform/thread.h"

enum { MAX_LINE = 96 << 20 };

static FILE *input, *output;

/* A message's text ends at a NUL, so one in a line becomes another control character. */
static void *read_lines(void *unused) {
    gmm_buffer line = {0};
    for (int c = 0; c != EOF;) {
        c = getc(input);
        if (c != '\n' && c != EOF) {
            if (line.size <= MAX_LINE)
                gmm_buffer_add(&line, &(uint8_t){c ? c : 0x7f}, 1);
        } else if (line.size > MAX_LINE) {
            gmm_inbox_post(GMM_INBOX_MAIN, "overlong", NULL, NULL);
            free(line.data);
            line = (gmm_buffer){0};
        } else {
            gmm_buffer_add(&line, "", 1);
            gmm_inbox_post(GMM_INBOX_MAIN, "line", (char *)line.data, NULL);
            line = (gmm_buffer){0};
        }
    }
    gmm_inbox_post(GMM_INBOX_MAIN, "end", NULL, NULL);
    return unused;
}

static int l_open(lua_State *L) {
    luaL_argcheck(L, !input, 1, "it is open");
    if (!gmm_system_take_streams(&input, &output) || !gmm_thread_start(NULL, read_lines, NULL))
        gmm_raise(L, "cannot use standard input and output");
    return 0;
}

static int l_write(lua_State *L) {
    luaL_argcheck(L, output, 1, "it is not open");
    if (fprintf(output, "%s\n", luaL_checkstring(L, 1)) < 0 || fflush(output) != 0)
        gmm_raise(L, "cannot write to standard output: %s", strerror(errno));
    return 0;
}

static int l_exit(lua_State *L) {
    gmm_process_exit_now(gmm_check_int(L, 1, "the status", 0, 255));
}

int gmm_open_stdio(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"open", l_open}, {"write", l_write}, {"exit", l_exit}, {NULL, NULL}};
    luaL_newlib(L, FUNCTIONS);
    lua_pushinteger(L, MAX_LINE);
    lua_setfield(L, -2, "max_line");
    return 1;
}
