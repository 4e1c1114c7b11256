#include "snapshot/report/build-options.h"

#include <stdlib.h>
#include <string.h>

#define FIELD "options="

typedef struct {
    const char *start;
    size_t length;
} Option;

static const char *skip_word(const char *at)
{
    for (bool is_quoted = false; *at && (is_quoted || *at != ' '); at++)
        is_quoted ^= *at == '"';
    return at;
}

/* Its length is 0 at the end of the text. */
static Option option_at(const char *at)
{
    at += strspn(at, " ");
    const char *end = skip_word(at);
    if (end - at == 2 && *at == '-' && strchr("DUI", at[1]))
        end = skip_word(end + strspn(end, " "));
    return (Option){at, (size_t)(end - at)};
}

#define FOR_EACH_OPTION(option, text)                          \
    for (Option option = option_at(text); (option).length > 0; \
         (option) = option_at((option).start + (option).length))

static bool has_option(const char *options, Option wanted)
{
    FOR_EACH_OPTION (each, options)
        if (each.length == wanted.length && memcmp(each.start, wanted.start, each.length) == 0)
            return true;
    return false;
}

/* Keeps the options that `others` has too, or else those that it lacks. */
static void filter(char *options, const char *others, bool keeps_common)
{
    char *end = options;
    for (Option each = option_at(options), next; each.length > 0; each = next) {
        next = option_at(each.start + each.length);
        if (has_option(others, each) != keeps_common)
            continue;
        if (end > options)
            *end++ = ' ';
        end = (char *)memmove(end, each.start, each.length) + each.length;
    }
    *end = '\0';
}

const char *prof_options_of(const ProfNode *variant, const char **field)
{
    const char *description = prof_node_fields(variant).description;
    *field = description && variant->kind == PROF_KIND_VARIANT ? strstr(description, FIELD) : NULL;
    return *field ? *field + strlen(FIELD) : NULL;
}

static size_t intersect(const ProfNode *node, char **shared, ProfPage *page)
{
    const char *options = prof_options_of(node, &(const char *){NULL});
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
