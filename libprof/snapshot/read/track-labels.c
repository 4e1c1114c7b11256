#include "snapshot/read/track-labels.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One for each label that is in use. The entry of a name with no "#n" also numbers that name's
 * tracks. */
typedef struct Entry {
    ProfTrackLabel label;
    unsigned last_number;
    bool is_taken;
    struct Entry *shared;
} Entry;

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const Entry *)a)->label.text, ((const Entry *)b)->label.text);
}

static void free_entry(void *data)
{
    Entry *entry = data;
    free(entry->label.text);
    free(entry->label.group);
    free(entry);
}

/* `text` is (transfer full) (nullable). */
static Entry *entry_for(ProfTrackLabels *labels, char *text)
{
    Entry *entry = text ? calloc(1, sizeof *entry) : NULL;
    if (!entry) {
        free(text);
        return NULL;
    }
    entry->label.text = text;
    entry->last_number = 1;
    Entry **slot = tsearch(entry, &labels->entries, compare_entries);
    if (!slot || *slot != entry)
        free_entry(entry);
    return slot ? *slot : NULL;
}

ProfTrackLabel *prof_track_labels_assign(ProfTrackLabels *labels, const char *name, bool may_share)
{
    Entry *plain = entry_for(labels, strdup(name));
    if (plain && may_share && plain->shared) {
        plain->last_number++;
        return &plain->shared->label;
    }

    Entry *entry = plain;
    while (entry && entry->is_taken) {
        char *text;
        entry = asprintf(&text, "%s #%u", name, ++plain->last_number) < 0 ? NULL
                                                                          : entry_for(labels, text);
    }
    if (!entry)
        return NULL;
    entry->is_taken = true;
    if (may_share && plain->last_number > PROF_MAX_THREADS_APART)
        plain->shared = entry;
    return &entry->label;
}

void prof_track_labels_clear(ProfTrackLabels *labels)
{
    tdestroy(labels->entries, free_entry);
    labels->entries = NULL;
}
