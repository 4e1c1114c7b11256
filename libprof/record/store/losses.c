#include "record/store/losses.h"

#include "base/atomics.h"
#include "record/store/names.h"

#include <stdio.h>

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
        snprintf(excerpt, sizeof excerpt, "%.*s…",
                 (int)prof_text_fitting_length(text, LONG_NAME_EXCERPT), text);
        text = excerpt;
    }

    /* Once the table of named losses is full, new names must not use up the segment. */
    bool has_room = prof_load(prof_header()->named_losses[PROF_SEG_NAMED_LOSSES - 1].key) == 0;
    ProfRef name = 0;
    if (text && *text)
        name = has_room ? prof_name_intern(text) : prof_name_find(text);
    prof_count_loss(cause, name);
}

ProfRef prof_name_intern_checked(const char *text)
{
    if (prof_name_is_too_long(text))
        prof_count_named_loss(PROF_LOSS_LONG_NAME, text);
    return prof_name_intern(prof_name_as_recorded(text));
}

static bool is_about_the_machine(uint64_t cause)
{
    return cause == PROF_LOSS_NO_INSTRUMENT || cause == PROF_LOSS_CL_LOADER;
}

void prof_losses_restart(void)
{
    ProfSegHeader *header = prof_header();
    for (unsigned cause = 0; cause < PROF_SEG_CAUSES; cause++)
        if (!is_about_the_machine(cause))
            prof_store(header->losses[cause], 0);
    for (size_t i = 0; i < PROF_SEG_NAMED_LOSSES; i++)
        if (!is_about_the_machine(prof_load(header->named_losses[i].key) >> 32))
            prof_store(header->named_losses[i].count, 0);
}
