#include "base/debug-file.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SYSTEM_FOLDER "/usr/lib/debug"

typedef struct {
    ProfDebugFileClues clues;
    int folder_length; /* of clues.path, with the last slash */
    bool (*accept)(const char *path, void *data);
    void *data;
} Search;

__attribute__((format(printf, 2, 3))) static bool offer(const Search *search, const char *format,
                                                        ...)
{
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    return length > 0 && length < PATH_MAX && search->accept(path, search->data);
}

static bool search_under(const Search *search, const char *root, int length)
{
    const char *id = search->clues.build_id, *link = search->clues.link;
    if (id && strlen(id) > 2 &&
        offer(search, "%.*s/.build-id/%.2s/%s.debug", length, root, id, id + 2))
        return true;
    return link && (offer(search, "%.*s%.*s%s", length, root, search->folder_length,
                          search->clues.path, link) ||
                    offer(search, "%.*s/%s", length, root, link));
}

bool prof_debug_file_search(ProfDebugFileClues clues, bool (*accept)(const char *path, void *data),
                            void *data)
{
    const char *slash = strrchr(clues.path, '/');
    Search search = {clues, slash ? (int)(slash + 1 - clues.path) : 0, accept, data};
    if (clues.link &&
        (offer(&search, "%.*s%s", search.folder_length, clues.path, clues.link) ||
         offer(&search, "%.*s.debug/%s", search.folder_length, clues.path, clues.link)))
        return true;

    const char *root = secure_getenv("PROF_DEBUG_PATH");
    while (root && *(root += strspn(root, ":"))) {
        size_t length = strcspn(root, ":");
        if (length < PATH_MAX && search_under(&search, root, (int)length))
            return true;
        root += length;
    }
    return search_under(&search, SYSTEM_FOLDER, strlen(SYSTEM_FOLDER));
}

/* CRC-32, as in zlib. */
uint32_t prof_debug_file_checksum(const void *bytes, size_t size)
{
    uint32_t table[256];
    for (uint32_t i = 0; i < 256; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xEDB88320U : 0);
    }
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < size; i++)
        sum = sum >> 8 ^ table[(sum ^ ((const uint8_t *)bytes)[i]) & 0xFF];
    return ~sum;
}
