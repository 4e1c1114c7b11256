#include "auto/patterns.h"

#include "auto/store.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

typedef struct Pattern {
    struct Pattern *next;
    char text[];
} Pattern;

static Pattern *read_patterns(const char *variable)
{
    Pattern *patterns = NULL;
    for (const char *text = secure_getenv(variable); text && *(text += strspn(text, ", "));) {
        size_t length = strcspn(text, ","), used = length;
        while (text[used - 1] == ' ')
            used--;
        Pattern *pattern = prof_store_allocate(sizeof *pattern + used + 1);
        if (!pattern)
            break;
        *(char *)mempcpy(pattern->text, text, used) = '\0';
        pattern->next = patterns;
        patterns = pattern;
        text += length;
    }
    return patterns;
}

static bool matches_one(const Pattern *patterns, const char *name)
{
    for (const Pattern *each = patterns; each; each = each->next)
        if (strcmp(each->text, name) == 0 || fnmatch(each->text, name, 0) == 0)
            return true;
    return false;
}

/* Only a template's name starts with its return type, which "std::*" is not meant to match. */
static char *skip_return_type(char *name, const char *arguments)
{
    char *start = name;
    int depth = 0;
    for (char *c = name; c < arguments && strncmp(c, "operator", strlen("operator")) != 0; c++) {
        depth += (*c == '<' || *c == '(') - (*c == '>' || *c == ')');
        if (*c == ' ' && depth == 0)
            start = c + 1;
    }
    return start;
}

/* Where the brackets open that close at `close`. NULL if they do not. */
static char *opening_of(const char *name, char *close, char open)
{
    int depth = 0;
    for (char *c = close; c > name; c--)
        if ((depth += (*c == *close) - (*c == open)) == 0)
            return c;
    return NULL;
}

static bool matches_up_to(const Pattern *patterns, char *name, char *end)
{
    if (!end)
        return false;
    char saved = *end;
    *end = '\0';
    bool matches = matches_one(patterns, name);
    *end = saved;
    return matches;
}

/* A C++ name also matches without its parameters, and without its template's arguments. */
static bool matches(const Pattern *patterns, char *name)
{
    char *close = strrchr(name, ')');
    char *parameters = close ? opening_of(name, close, '(') : NULL;
    char *arguments =
        parameters && parameters[-1] == '>' ? opening_of(name, parameters - 1, '<') : NULL;
    if (arguments)
        name = skip_return_type(name, arguments);
    return matches_one(patterns, name) || matches_up_to(patterns, name, parameters) ||
           matches_up_to(patterns, name, arguments);
}

bool prof_patterns_want(char *name)
{
    static const Pattern *included, *excluded;
    static bool are_read;
    if (!are_read) {
        included = read_patterns("PROF_INCLUDE");
        excluded = read_patterns("PROF_EXCLUDE");
        are_read = true;
    }
    return (!included || matches(included, name)) && !matches(excluded, name);
}
