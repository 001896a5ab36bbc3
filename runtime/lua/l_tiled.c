/* What reading Tiled's files takes: XML, and zstd or gzip. */
#include <expat.h>
#include <string.h>
#include <zstd.h>

#include "core/inflate.h"
#include "lua/api.h"
#include "lua/modules.h"
#include "platform/library.h"

enum { MAX_NESTING = 64, MAX_XML = 1 << 28, MAX_UNPACKED = 1 << 26 };

/* clang-format off */
#define EXPAT_FUNCTIONS(X) \
    X(XML_ParserCreate) X(XML_ParserFree) X(XML_SetUserData) X(XML_SetElementHandler) \
    X(XML_SetCharacterDataHandler) X(XML_SetEntityDeclHandler) X(XML_Parse) X(XML_StopParser) \
    X(XML_GetErrorCode) X(XML_ErrorString) X(XML_GetCurrentLineNumber)
/* clang-format on */
#define ZSTD_FUNCTIONS(X) X(ZSTD_decompress)

/* Expat's callbacks must not raise a Lua error, so they only record events: a letter each, then its
   strings, each ended by a NUL. */
typedef struct {
    struct {
        EXPAT_FUNCTIONS(GMM_LIBRARY_FIELD)
    } expat;
    XML_Parser parser;
    gmm_buffer events;
    int depth;
    bool in_text;
    const char *refusal;
} reading;

static void record(reading *r, const char *text) {
    gmm_buffer_add(&r->events, text, strlen(text) + 1);
}

static void begin_event(reading *r, char kind) {
    if (r->in_text)
        record(r, "");
    r->in_text = kind == 'T';
    gmm_buffer_add(&r->events, &kind, 1);
}

static void refuse(reading *r, const char *why) {
    r->refusal = why;
    r->expat.XML_StopParser(r->parser, XML_FALSE);
}

static void on_start(void *context, const char *name, const char **attributes) {
    reading *r = context;
    if (++r->depth > MAX_NESTING)
        refuse(r, "elements are nested over 64 deep, which is the limit");
    XML_Size line = r->expat.XML_GetCurrentLineNumber(r->parser);
    begin_event(r, '<');
    gmm_buffer_add(&r->events, &line, sizeof line);
    record(r, name);
    for (; *attributes; attributes++)
        record(r, *attributes);
    record(r, "");
}

static void on_end(void *context, const char *name) {
    reading *r = context;
    r->depth--;
    begin_event(r, '>');
}

static void on_text(void *context, const char *text, int size) {
    reading *r = context;
    if (!r->in_text)
        begin_event(r, 'T');
    gmm_buffer_add(&r->events, text, size);
}

static void on_entity(void *context, const char *name, int is_parameter, const char *value,
                      int size, const char *base, const char *system, const char *public,
                      const char *notation) {
    refuse(context, "it declares an entity, which its editor never writes");
}

static const char *push_string(lua_State *L, const char *at) {
    lua_pushstring(L, at);
    return at + strlen(at) + 1;
}

/* at follows an element's '<'. Returns what follows its '>'. */
static const char *push_element(lua_State *L, const char *at) {
    XML_Size line;
    luaL_checkstack(L, 4, NULL);
    memcpy(&line, at, sizeof line);
    lua_newtable(L);
    lua_pushinteger(L, (lua_Integer)line);
    lua_setfield(L, -2, "line");
    at = push_string(L, at + sizeof line);
    lua_setfield(L, -2, "tag");
    lua_newtable(L);
    while (*at) {
        at = push_string(L, push_string(L, at));
        lua_rawset(L, -3);
    }
    lua_setfield(L, -2, "attributes");
    at++;
    for (lua_Integer children = 0; *at != '>';) {
        if (*at == 'T') {
            at = push_string(L, at + 1);
            lua_setfield(L, -2, "text");
        } else {
            at = push_element(L, at + 1);
            lua_rawseti(L, -2, ++children);
        }
    }
    return at + 1;
}

static int l_xml(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);
    reading r = {0};
    gmm_error err;
    if (size > MAX_XML)
        gmm_raise(L, "the file is over %d MB, which is the limit", MAX_XML >> 20);
    if (!GMM_LIBRARY_OPEN(GMM_EXPAT_FILE, EXPAT_FUNCTIONS, &r.expat, &err))
        gmm_raise(L, "%s", err.message);
    r.parser = r.expat.XML_ParserCreate(NULL);
    r.expat.XML_SetUserData(r.parser, &r);
    r.expat.XML_SetElementHandler(r.parser, on_start, on_end);
    r.expat.XML_SetCharacterDataHandler(r.parser, on_text);
    r.expat.XML_SetEntityDeclHandler(r.parser, on_entity);
    bool whole = r.expat.XML_Parse(r.parser, text, (int)size, XML_TRUE) == XML_STATUS_OK;
    XML_Size line = r.expat.XML_GetCurrentLineNumber(r.parser);
    const char *why =
        r.refusal ? r.refusal : r.expat.XML_ErrorString(r.expat.XML_GetErrorCode(r.parser));
    r.expat.XML_ParserFree(r.parser);
    gmm_push_buffer(L, &r.events);
    if (whole) {
        push_element(L, lua_tostring(L, -1) + 1);
        return 1;
    }
    lua_pushnil(L);
    lua_pushinteger(L, (lua_Integer)line);
    lua_pushstring(L, why);
    return 3;
}

static int push_unpacked(lua_State *L,
                         bool (*unpack)(lua_State *, const char *, size_t, char *, size_t)) {
    size_t packed_size;
    const char *packed = luaL_checklstring(L, 1, &packed_size);
    size_t size = (size_t)gmm_check_int(L, 2, "the size", 0, MAX_UNPACKED);
    char *bytes = gmm_scratch(L, size + 1, 1);
    if (!unpack(L, packed, packed_size, bytes, size))
        return 0;
    lua_pushlstring(L, bytes, size);
    return 1;
}

static bool gunzip(lua_State *L, const char *packed, size_t packed_size, char *bytes, size_t size) {
    return gmm_inflate_into(bytes, size, packed, packed_size, GMM_DEFLATE_GZIP);
}

static bool unzstd(lua_State *L, const char *packed, size_t packed_size, char *bytes, size_t size) {
    struct {
        ZSTD_FUNCTIONS(GMM_LIBRARY_FIELD)
    } zstd;
    gmm_error err;
    if (!GMM_LIBRARY_OPEN(GMM_ZSTD_FILE, ZSTD_FUNCTIONS, &zstd, &err))
        gmm_raise(L, "%s", err.message);
    return zstd.ZSTD_decompress(bytes, size, packed, packed_size) == size;
}

static int l_gunzip(lua_State *L) {
    return push_unpacked(L, gunzip);
}

static int l_unzstd(lua_State *L) {
    return push_unpacked(L, unzstd);
}

int gmm_open_tiled(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {
        {"xml", l_xml},
        {"gunzip", l_gunzip},
        {"unzstd", l_unzstd},
        {NULL, NULL},
    };
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
