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
    struct Entry *for_ended;
} Entry;

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const Entry *)a)->label.text, ((const Entry *)b)->label.text);
}

static void free_entry(void *data)
{
    Entry *entry = data;
    free(entry->label.text);
    free(entry->label.track_name);
    free(entry);
}

/* `text` is (transfer full) (nullable). An entry whose track_name is NULL has not been given out
 * yet. */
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

ProfTrackLabel *prof_track_labels_assign(ProfTrackLabels *labels, const char *name, bool ended)
{
    Entry *plain = entry_for(labels, strdup(name));
    if (plain && ended && plain->for_ended) {
        plain->last_number++;
        return &plain->for_ended->label;
    }

    Entry *entry = plain;
    while (entry && entry->label.track_name) {
        char *text;
        entry = asprintf(&text, "%s #%u", name, ++plain->last_number) < 0 ? NULL
                                                                          : entry_for(labels, text);
    }
    if (!entry || !(entry->label.track_name = strdup(name)))
        return NULL;
    if (ended)
        plain->for_ended = entry;
    return &entry->label;
}

void prof_track_labels_clear(ProfTrackLabels *labels)
{
    tdestroy(labels->entries, free_entry);
    labels->entries = NULL;
}
