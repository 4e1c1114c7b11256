#include "snapshot/text/variant-fields.h"

#include "segment/layout.h"

#include <string.h>

#define BLANKS " \t\r\n"

ProfSlice prof_field_find(const char *text, const char *field)
{
    size_t length = strlen(field);
    for (const char *word = text; word && *word; word += strspn(word, " ")) {
        bool is_last = strncmp(word, "options=", strlen("options=")) == 0;
        const char *end = is_last ? word + strlen(word) : strchrnul(word, ' ');
        if (strncmp(word, field, length) == 0 && word[length] == '=')
            return (ProfSlice){word + length + 1, (size_t)(end - word) - length - 1};
        word = end;
    }
    return (ProfSlice){NULL, 0};
}

static const char *skip_word(const char *at)
{
    for (bool is_quoted = false; *at && (is_quoted || !strchr(BLANKS, *at)); at++)
        is_quoted ^= *at == '"';
    return at;
}

ProfSlice prof_option_first(const char *options)
{
    const char *at = options + strspn(options, BLANKS), *end = skip_word(at);
    if (end - at == 2 && *at == '-' && strchr("DUI", at[1]))
        end = skip_word(end + strspn(end, BLANKS));
    return (ProfSlice){at, (size_t)(end - at)};
}

const char *prof_kernel_title(const char *name, const char *description)
{
    bool is_demangled = strncmp(name, "_Z", 2) == 0 && description &&
                        strncmp(description, PROF_DEMANGLED, strlen(PROF_DEMANGLED)) == 0;
    return is_demangled ? description + strlen(PROF_DEMANGLED) : name;
}
