/* What the user is looking for: a part of a name, in any letter case. */
#pragma once

#include <glib.h>

typedef struct {
    char *key;   /* NULL while there is no search */
    guint stamp; /* changes with each search, so that results can be cached */
} ProfSearch;

/* Returns whether the search changed. An empty or NULL `text` ends the search. */
gboolean prof_search_set(ProfSearch *search, const char *text);

/* Returns (transfer full) `text` in the caseless form that prof_search_matches() compares. */
char *prof_search_key_for(const char *text);

static inline gboolean prof_search_matches(const ProfSearch *search, const char *search_key)
{
    return search->key && strstr(search_key, search->key);
}
