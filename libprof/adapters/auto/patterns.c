#include "adapters/auto/patterns.h"

#include "adapters/auto/bump-allocator.h"

#include <fnmatch.h>
#include <string.h>

typedef struct ProfPatterns {
    struct ProfPatterns *next;
    char text[];
} Pattern;

const ProfPatterns *prof_patterns_parse(const char *text)
{
    Pattern *patterns = NULL;
    while (text && *(text += strspn(text, ", "))) {
        size_t length = strcspn(text, ","), used = length;
        while (text[used - 1] == ' ')
            used--;
        Pattern *pattern = prof_bump_allocate(sizeof *pattern + used + 1);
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
static const char *skip_return_type(const char *name, const char *arguments)
{
    const char *start = name;
    int depth = 0;
    for (const char *c = name; c < arguments && strncmp(c, "operator", strlen("operator")) != 0;
         c++) {
        depth += (*c == '<' || *c == '(') - (*c == '>' || *c == ')');
        if (*c == ' ' && depth == 0)
            start = c + 1;
    }
    return start;
}

/* The `open` bracket that matches the one at `close`, or NULL. */
static const char *opening_of(const char *name, const char *close, char open)
{
    int depth = 0;
    for (const char *c = close; c > name; c--)
        if ((depth += (*c == *close) - (*c == open)) == 0)
            return c;
    return NULL;
}

/* Copies `name` up to `end`, without tags such as [abi:cxx11] and, if asked, without all that is in
 * <>. Returns a static buffer. */
static const char *simplify(const char *name, const char *end, bool drops_arguments)
{
    static char simple[PROF_MAX_FUNCTION_NAME];
    size_t length = 0;
    int depth = 0;
    for (const char *c = name; c < end && length + 1 < sizeof simple; c++) {
        const char *tag_end = strncmp(c, "[abi:", strlen("[abi:")) == 0 ? strchr(c, ']') : NULL;
        /* After "operator", a < or > may be part of the name. */
        drops_arguments &= depth > 0 || strncmp(c, "::operator", strlen("::operator")) != 0;
        if (tag_end)
            c = tag_end;
        else if (drops_arguments && (*c == '<' || depth > 0))
            depth += (*c == '<') - (*c == '>');
        else
            simple[length++] = *c;
    }
    simple[length] = '\0';
    return simple;
}

bool prof_patterns_match(const ProfPatterns *patterns, const char *name)
{
    const char *close = strrchr(name, ')');
    const char *parameters = close ? opening_of(name, close, '(') : NULL;
    const char *arguments =
        parameters && parameters[-1] == '>' ? opening_of(name, parameters - 1, '<') : NULL;
    if (arguments)
        name = skip_return_type(name, arguments);
    if (matches_one(patterns, name))
        return true;
    const char *const ends[] = {name + strlen(name), parameters, arguments};
    for (size_t i = 0; parameters && i < sizeof ends / sizeof *ends && ends[i]; i++)
        if (matches_one(patterns, simplify(name, ends[i], false)))
            return true;
    return parameters &&
           matches_one(patterns, simplify(name, arguments ? arguments : parameters, true));
}
