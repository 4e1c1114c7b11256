#include "record/losses.h"

#include "record/names.h"
#include "segment/atomics.h"

#include <stdio.h>
#include <string.h>

#define LONG_NAME_EXCERPT 60

void prof_count_loss(ProfLossCause cause, ProfRef name)
{
    ProfSegHeader *header = prof_header();
    uint64_t key = (uint64_t)cause << 32 | name;
    for (size_t i = 0; name && i < PROF_SEG_NAMED_LOSSES; i++) {
        ProfSegNamedLoss *loss = &header->named_losses[i];
        uint64_t seen = prof_acquire(loss->key);
        if ((seen == 0 && prof_swap_if(loss->key, seen, key)) || seen == key) {
            prof_add(loss->count, 1);
            return;
        }
    }
    prof_add(header->losses[cause], 1);
}

void prof_count_named_loss(ProfLossCause cause, const char *text)
{
    char excerpt[LONG_NAME_EXCERPT + sizeof "…"];
    if (prof_name_is_too_long(text)) {
        int length = LONG_NAME_EXCERPT;
        while (length > 0 && (text[length] & 0xC0) == 0x80) /* not inside a character */
            length--;
        snprintf(excerpt, sizeof excerpt, "%.*s…", length, text);
        text = excerpt;
    }

    /* Names that the table has no room for must not use up the segment. */
    bool has_room = prof_load(prof_header()->named_losses[PROF_SEG_NAMED_LOSSES - 1].key) == 0;
    ProfRef name = 0;
    if (text && *text)
        name = has_room ? prof_name_intern(text) : prof_name_find(text);
    prof_count_loss(cause, name);
}
