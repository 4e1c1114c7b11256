#include "snapshot/report/build-options.h"

#include "snapshot/text/variant-fields.h"

#include <stdlib.h>
#include <string.h>

#define FIELD "options="

static bool has_option(const char *options, ProfSlice wanted)
{
    PROF_FOR_EACH_OPTION(each, options)
    if (each.length == wanted.length && memcmp(each.start, wanted.start, each.length) == 0)
        return true;
    return false;
}

/* Keeps the options that `others` has too, or else those that it lacks. */
static void filter(char *options, const char *others, bool keeps_common)
{
    char *end = options;
    for (ProfSlice each = prof_option_first(options), next; each.length > 0; each = next) {
        next = prof_option_first(each.start + each.length);
        if (has_option(others, each) != keeps_common)
            continue;
        if (end > options)
            *end++ = ' ';
        end = (char *)memmove(end, each.start, each.length) + each.length;
    }
    *end = '\0';
}

const char *prof_options_of(const ProfNode *variant)
{
    return variant->kind == PROF_KIND_VARIANT
               ? prof_field_find(prof_node_fields(variant).description, "options").start
               : NULL;
}

static size_t intersect(const ProfNode *node, char **shared, ProfPage *page)
{
    const char *options = prof_options_of(node);
    if (options && *shared)
        filter(*shared, options, true);
    else if (options)
        prof_page_append(page, shared, "%s", options);
    size_t count = options != NULL;
    PROF_FOR_EACH_CHILD (child, node)
        count += intersect(child, shared, page);
    return count;
}

char *prof_options_dup_shared(const ProfNode *node, ProfPage *page)
{
    char *shared = NULL;
    if (intersect(node, &shared, page) > 1 && shared && *shared)
        return shared;
    free(shared);
    return NULL;
}

void prof_options_append_other(char **text, const char *options, const char *known, ProfPage *page)
{
    char *other = NULL;
    prof_page_append(page, &other, "%s", options);
    if (other && known)
        filter(other, known, false);
    if (other && *other)
        prof_page_append(page, text, " " FIELD "%s", other);
    free(other);
}
