#include "adapters/nvtx/texts.h"

#include "adapters/common/adapter.h"
#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

#define TABLE_SIZE 65536
#define MAX_TEXTS (TABLE_SIZE / 2)

const char *prof_narrow(const wchar_t *text, char buffer[PROF_NAME_ROOM])
{
    char *end = buffer;
    for (; text && *text && end <= buffer + PROF_MAX_NAME; text++) {
        uint32_t code = (uint32_t)*text <= 0x10FFFF ? (uint32_t)*text : 0xFFFD;
        int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        *end++ = (char)(more == 0 ? code : 0xFF80U >> more | code >> 6 * more);
        while (more-- > 0)
            *end++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    }
    *end = '\0';
    return buffer;
}

const char *prof_keep_text(const char *text)
{
    static char *table[TABLE_SIZE];
    static unsigned count;
    text = text ? text : "";
    for (uint32_t at = prof_hash_text(text) % TABLE_SIZE;; at = (at + 1) % TABLE_SIZE) {
        char *found = prof_acquire(table[at]);
        if (!found) {
            char *copy = prof_load(count) < MAX_TEXTS ? strndup(text, PROF_MAX_NAME + 1) : NULL;
            if (!copy)
                break;
            if (prof_swap_if(table[at], found, copy)) {
                prof_add(count, 1);
                return copy;
            }
            free(copy);
        }
        if (strncmp(found, text, PROF_MAX_NAME + 1) == 0)
            return found;
    }
    prof_connected_adapter->count_loss(PROF_LOSS_MEMORY, NULL);
    return PROF_OTHER;
}
