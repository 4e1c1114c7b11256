#include "snapshot/text/name-forms.h"

#include "segment/code-address.h"

#include <string.h>

#define LAMBDA "lambda"
#define DIGITS "0123456789"
#define INLINE_NAMESPACE "__cxx11::"
#define LONGEST_ARGUMENTS 16

static bool ends_with(const char *text, size_t length, const char *ending)
{
    return length >= strlen(ending) &&
           memcmp(text + length - strlen(ending), ending, strlen(ending)) == 0;
}

/* The length of `text` without a last part of `mark` and digits. */
static size_t drop_number(const char *text, size_t length, char mark)
{
    size_t at = length;
    while (at > 0 && strchr(DIGITS, text[at - 1]))
        at--;
    return at > 1 && at < length && text[at - 1] == mark ? at - 1 : length;
}

/* The length of `text` without a last "@file.c" or "@file.c:12". */
static size_t drop_place(const char *text, size_t length)
{
    static const char *const endings[] = {".c",  ".cc",  ".cpp", ".cxx", ".h",
                                          ".hh", ".hpp", ".f90", ".so"};
    const char *at = memrchr(text, '@', length);
    size_t without_line = drop_number(text, length, ':');
    bool is_place = without_line < length;
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        is_place |= ends_with(text, length, endings[i]);
    return is_place && at && at > text ? (size_t)(at - text) : length;
}

/* The length of `text` without the last part in brackets, if it ends in one. */
static size_t drop_brackets(const char *text, size_t length, char open, char close)
{
    int depth = 0;
    for (size_t at = length; at-- > 1 && text[length - 1] == close;)
        if ((depth += (text[at] == close) - (text[at] == open)) == 0)
            return text[at - 1] == ' ' || ends_with(text, at, "operator") ? length : at;
    return length;
}

static size_t drop_parameters(const char *text, size_t length)
{
    static const char *const qualifiers[] = {" &&", " &", " volatile", " const"};
    size_t end = length;
    for (size_t i = 0; i < sizeof qualifiers / sizeof *qualifiers; i++)
        end -= ends_with(text, end, qualifiers[i]) ? strlen(qualifiers[i]) : 0;
    size_t without = drop_brackets(text, end, '(', ')');
    return without < end ? without : length;
}

/* Copies all but the lines and numbers of lambdas and OpenMP constructs, and returns the length. */
static size_t copy_without_lines(char *to, const char *name, size_t length)
{
    size_t used = 0;
    for (const char *at = name; at < name + length;) {
        bool follows_lambda = ends_with(to, used, LAMBDA) || ends_with(to, used, ">") ||
                              ends_with(to, used, "::" PROF_CONSTRUCT_PARALLEL) ||
                              ends_with(to, used, "::" PROF_CONSTRUCT_TASK);
        size_t digits = follows_lambda && strchr("@#", *at) ? strspn(at + 1, DIGITS) : 0;
        if (digits > 0)
            at += 1 + digits;
        else
            to[used++] = *at++;
    }
    return used;
}

static bool is_operator(const char *name)
{
    if (strncmp(name, "operator", strlen("operator")) != 0)
        return false;
    return strchr(" ()[]<>=!+-*/%&|^~,\"", name[strlen("operator")]) != NULL;
}

static size_t start_of_last_name(const char *text, size_t length)
{
    size_t start = 0;
    int depth = 0;
    for (size_t at = 0; at + 1 < length && !is_operator(text + start); at++) {
        depth += (text[at] == '<' || text[at] == '(') - (text[at] == '>' || text[at] == ')');
        if (depth == 0 && text[at] == ':' && text[at + 1] == ':')
            start = ++at + 1;
    }
    return start;
}

const char *prof_name_in_form(const char *name, ProfNameForm form, char buffer[PROF_NAME_FORM_SIZE])
{
    size_t length = form == PROF_FORM_FULL || !strpbrk(name, "(<:@") ? 0 : strlen(name);
    if (length == 0 || length > PROF_MAX_NAME)
        return name;
    size_t unnumbered = drop_number(name, length, '#'), unplaced = drop_place(name, unnumbered);
    length = drop_parameters(name, unplaced < unnumbered ? unplaced : length);
    length = copy_without_lines(buffer, name, length);
    buffer[length] = '\0';
    if (form == PROF_FORM_PLAIN)
        return buffer;
    size_t start = start_of_last_name(buffer, length);
    buffer[start + drop_brackets(buffer + start, length - start, '<', '>')] = '\0';
    return start > 0 && strcmp(buffer + start, LAMBDA) == 0 ? "operator()" : buffer + start;
}

bool prof_name_has_form(const char *name, const char *wanted)
{
    char buffer[PROF_NAME_FORM_SIZE];
    for (ProfNameForm form = 0; form < PROF_FORMS; form++)
        if (strcmp(prof_name_in_form(name, form, buffer), wanted) == 0)
            return true;
    return false;
}

size_t prof_name_length_without_number(const char *name)
{
    size_t length = strlen(name), without = drop_number(name, length, '#');
    bool is_function =
        without < length && (drop_place(name, without) < without || strstr(name, "::" LAMBDA) ||
                             strstr(name, "<" LAMBDA) || strstr(name, " " LAMBDA "@"));
    return is_function ? without : length;
}

/* The length of the template arguments that open at `at`, with their brackets; 0 if none do. */
static size_t measure_arguments(const char *name, size_t at)
{
    if (name[at] != '<' || ends_with(name, at, "operator") || ends_with(name, at, "operator<"))
        return 0;
    int depth = 0;
    for (size_t end = at; name[end]; end++)
        if ((depth += (name[end] == '<') - (name[end] == '>')) == 0)
            return end + 1 - at;
    return 0;
}

const char *prof_name_abridge(const char *name, char buffer[PROF_NAME_FORM_SIZE])
{
    static const char mark[] = "<…>";
    size_t at = 0, used = 0;
    while (name[at]) {
        if (used + sizeof mark > PROF_NAME_FORM_SIZE)
            return name;
        size_t length = measure_arguments(name, at);
        if (length > LONGEST_ARGUMENTS) {
            used = (size_t)(stpcpy(buffer + used, mark) - buffer);
            at += length;
        } else if (strncmp(name + at, INLINE_NAMESPACE, strlen(INLINE_NAMESPACE)) == 0) {
            at += strlen(INLINE_NAMESPACE);
        } else {
            buffer[used++] = name[at++];
        }
    }
    buffer[used] = '\0';
    return used < at ? buffer : name;
}

const char *prof_name_without_scope(const char *name)
{
    return name + start_of_last_name(name, strlen(name));
}
