/* The same two functions, as each compiler spells them:
 *
 *   gcc     void Box<T>::put(U) const [with U = char; T = int]
 *   clang   void Box<int>::put(U) const [T = int, U = char]
 *
 *   gcc     main()::<lambda(int)>
 *   clang   auto main()::(anonymous class)::operator()(int) const */
#include "record/store/signature.h"

#include "base/hash.h"
#include "record/store/names.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define MAX_ARGUMENTS 32
#define ROOM_FOR_OWN_NAME 128

typedef struct {
    const char *from, *to;
} Range;

typedef struct {
    Range parameter, value;
    bool is_in_name;
} Argument;

/* Static, since the stack may be a signal handler's, and small. */
static Argument arguments[MAX_ARGUMENTS];
static size_t argument_count;
static char output[2 * PROF_MAX_NAME];
static size_t output_length;
static uint32_t hash_of_text;
static bool has_cut_arguments;

static void put(const char *from, const char *to)
{
    for (; from < to && output_length < sizeof output - 1; from++)
        output[output_length++] = *from;
    output[output_length] = '\0';
}

static void put_text(const char *text)
{
    put(text, text + strlen(text));
}

static void clear_output(void)
{
    output[output_length = 0] = '\0';
}

static void take_output(char *to, size_t max_length)
{
    if (output_length <= max_length)
        memcpy(to, output, output_length + 1);
    else
        prof_name_shorten(to, max_length, output, hash_of_text);
    clear_output();
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Not isalnum(), which follows the host's locale. */
static bool is_in_word(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '$' || (c & 0x80);
}

static const char *skip_word(const char *at)
{
    while (is_in_word(*at))
        at++;
    return at;
}

static bool is_word(const char *at, const char *word)
{
    return starts_with(at, word) && !is_in_word(at[strlen(word)]);
}

/* Skips one character, or a bracket with all up to its match. Inside any other bracket, < and >
 * may be comparisons. */
static const char *skip_nested(const char *at)
{
    int angles = 0, others = 0;
    do {
        if (strchr("([{", *at))
            others++;
        else if (strchr(")]}", *at))
            others--;
        else if (others == 0)
            angles += (*at == '<') - (*at == '>');
    } while (*++at && (angles > 0 || others > 0));
    return at;
}

static const char *skip_qualifiers(const char *at)
{
    while (*at == ' ' && (is_in_word(at[1]) || at[1] == '&'))
        at = at[1] == '&' ? at + 1 + strspn(at + 1, "&") : skip_word(at + 1);
    return at;
}

static const char *skip_anonymous_namespace(const char *at)
{
    bool is_one = starts_with(at, "{anonymous}::") || starts_with(at, "(anonymous namespace)::");
    return is_one ? skip_nested(at) + strlen("::") : at;
}

static bool is_unnamed_class(const char *at)
{
    return starts_with(at, "(anonymous ") || starts_with(at, "(unnamed ") ||
           starts_with(at, "(lambda");
}

/* gcc also lists the signature's typedefs, and parameters that have no name. */
static bool is_template_parameter(Range left)
{

    const char *name = left.to;
    while (name > left.from && name[-1] != ' ')
        name--;
    return name < left.to && !strchr(">)", left.to[-1]) &&
           !memmem(name, (size_t)(left.to - name), "::", 2);
}

static void add_argument(const char *from, const char *to)
{
    const char *equals = memmem(from, (size_t)(to - from), " = ", 3);
    if (!equals || !is_template_parameter((Range){from, equals}) || argument_count == MAX_ARGUMENTS)
        return;
    const char *space = memrchr(from, ' ', (size_t)(equals - from));
    Range value = {equals + 3, to};
    bool is_pack = strchr("{<", *value.from) && skip_nested(value.from) == to;
    if (is_pack)
        value = (Range){value.from + 1, to - 1};
    arguments[argument_count++] = (Argument){{space ? space + 1 : from, equals}, value, false};
}

static void find_arguments(const char *text)
{
    argument_count = 0;
    const char *end = text + strlen(text), *at = end;
    if (end == text || end[-1] != ']')
        return;
    for (int depth = 0; at > text && (at--, depth += (*at == ']') - (*at == '[')) > 0;)
        continue;
    if (at == text || at[-1] != ' ')
        return;
    char separator = starts_with(at, "[with ") ? ';' : ',';
    for (at += separator == ';' ? strlen("[with ") : 1, end--; at < end; at += strlen("; ")) {
        const char *from = at;
        while (at < end && *at != separator)
            at = skip_nested(at);
        add_argument(from, at < end ? at : end);
        if (at >= end)
            break;
    }
}

static Argument *find_parameter(Range word)
{
    for (Argument *each = arguments; each < arguments + argument_count; each++)
        if (each->parameter.to - each->parameter.from == word.to - word.from &&
            memcmp(each->parameter.from, word.from, (size_t)(word.to - word.from)) == 0)
            return each;
    return NULL;
}

/* clang has "(lambda at /home/me/main.cc:12:5)", of which the line is kept. */
static void put_unnamed_class(Range text)
{
    put_text(starts_with(text.from, "(lambda") ? "lambda" : "unnamed");
    const char *column = memrchr(text.from, ':', (size_t)(text.to - text.from));
    const char *line = column ? memrchr(text.from, ':', (size_t)(column - text.from)) : NULL;
    if (line) {
        put_text("@");
        put(line + 1, column);
    }
}

static void put_type(Range text, bool fills_in_arguments)
{
    for (const char *at = text.from, *next; (at = skip_anonymous_namespace(at)) < text.to;
         at = next) {
        next = is_in_word(*at) ? skip_word(at) : at + 1;
        Argument *argument = fills_in_arguments ? find_parameter((Range){at, next}) : NULL;
        if (argument) {
            put_type(argument->value, false);
            argument->is_in_name = true;
            next += starts_with(next, " ...") ? strlen(" ...") : 0;
        } else if (starts_with(at, "<lambda(")) {
            next = skip_nested(at);
            put_text("lambda");
        } else if (is_unnamed_class(at)) {
            next = skip_nested(at);
            put_unnamed_class((Range){at, next});
        } else if (!starts_with(at, " >")) {
            put(at, next);
        }
    }
}

/* The list of template arguments from `start` on gives way to the name that follows it. What is
 * kept of it has no bracket, so that the brackets still match. */
static void cut_arguments_if_long(size_t start)
{
    char ending[16];
    if (output_length <= PROF_MAX_QUALIFIED - ROOM_FOR_OWN_NAME ||
        output_length - start <= sizeof ending)
        return;
    const char *first = output + start + 1;
    output[start + 1 + strcspn(first, "<>()")] = '\0';
    output_length = start + 1 + prof_text_fitting_length(first, ROOM_FOR_OWN_NAME / 2);
    snprintf(ending, sizeof ending, "…%08" PRIx32 ">", hash_of_text);
    put_text(ending);
    has_cut_arguments = true;
}

/* `at` is just after the word "operator". Returns where its parameters start. */
static const char *skip_operator(const char *at)
{
    if (starts_with(at, "()"))
        return at + strlen("()");
    bool is_conversion = *at == ' ' && is_in_word(at[1]);
    while (*at && *at != '(')
        at = is_conversion ? skip_nested(at) : at + 1;
    return at;
}

/* Writes the name, and finds the parameters. A function around it, as a lambda has, loses its own
 * parameters. A space, * or & shows that all so far was the return type. */
static Range put_name(const char *at, bool *is_lambda)
{
    while (*(at = skip_anonymous_namespace(at))) {
        const char *next = is_in_word(*at) ? skip_word(at) : skip_nested(at);
        Range parameters = {0};
        *is_lambda = true;
        if (starts_with(at, "<lambda(")) {
            put_text("lambda");
            parameters = (Range){at + strlen("<lambda"), next - 1};
            next = skip_qualifiers(next);
        } else if (is_unnamed_class(at) && starts_with(next, "::operator()(")) {
            put_text("lambda");
            parameters = (Range){next + strlen("::operator()"), NULL};
            parameters.to = skip_nested(parameters.from);
            next = skip_qualifiers(parameters.to);
        } else if (is_word(at, "decltype") || is_word(at, "__attribute__")) {
            next += *next == ' ';
            next = *next ? skip_nested(next) : next;
        } else if (is_word(at, "operator")) {
            next = skip_operator(next);
            put_type((Range){at, next}, true);
        } else if (*at == '(' && !is_unnamed_class(at) && output_length > 0) {
            *is_lambda = false;
            next = skip_qualifiers(next);
            parameters = (Range){at, next};
        } else if (strchr(" *&", *at) || (*at == '(' && !is_unnamed_class(at))) {
            next = at + 1;
            clear_output();
            has_cut_arguments = false;
            for (size_t i = 0; i < argument_count; i++)
                arguments[i].is_in_name = false;
        } else if (*at == '<') {
            size_t start = output_length;
            put_type((Range){at, next}, true);
            cut_arguments_if_long(start);
        } else {
            put_type((Range){at, next}, false);
        }
        if (parameters.from && !starts_with(next, "::"))
            return parameters;
        at = next;
    }
    return (Range){0};
}

/* clang lists the class's arguments first, although they are in the name already. */
static void find_arguments_of_class(void)
{
    size_t name_length = output_length;
    const char *at = output;
    for (Argument *each = arguments; each < arguments + argument_count; each++) {
        put_type(each->value, false);
        const char *value = output + name_length;
        size_t length = output_length - name_length;
        while (at + length < value && !(at > output && strchr("< ", at[-1]) &&
                                        memcmp(at, value, length) == 0 && strchr(",>", at[length])))
            at++;
        bool is_found = at + length < value;
        each->is_in_name = is_found || has_cut_arguments;
        at += is_found ? length : 0;
        output[output_length = name_length] = '\0';
    }
}

/* gcc lists the function's arguments, then the class's, then typedefs. With no class's to mark the
 * end, a typedef is known only by its ending. */
static void drop_typedefs(void)
{
    for (size_t count = argument_count; count > 0; count--) {
        if (arguments[count - 1].is_in_name) {
            argument_count = count;
            return;
        }
    }
    for (size_t count = 1; count < argument_count; count++)
        if (memcmp(arguments[count].parameter.to - 2, "_t", 2) == 0)
            argument_count = count;
}

static void put_other_arguments(void)
{
    const char *before = "<";
    size_t start = output_length;
    for (const Argument *each = arguments; each < arguments + argument_count; each++) {
        if (each->is_in_name || each->value.from == each->value.to)
            continue;
        put_text(before);
        put_type(each->value, false);
        before = ", ";
    }
    put_text(*before == '<' ? "" : ">");
    cut_arguments_if_long(start);
}

/* As in "f(int)::Local" or "Box::get() const::Local". */
static bool mentions_local_class(const char *text)
{
    for (const char *at = text; *(at = skip_anonymous_namespace(at)); at++)
        if (*at == ')' && starts_with(skip_qualifiers(at + 1), "::"))
            return true;
    return false;
}

void prof_signature_parse(ProfSignature *signature, const char *text, const char *bare_name,
                          unsigned line)
{
    hash_of_text = prof_hash_text(text);
    has_cut_arguments = false;
    find_arguments(text);
    bool is_lambda = false;
    Range parameters = put_name(text, &is_lambda);
    if (!parameters.from) {
        clear_output();
        put_text(bare_name);
    } else {
        if (strstr(text, " [with "))
            drop_typedefs();
        else
            find_arguments_of_class();
        put_other_arguments();
    }
    if (parameters.from && is_lambda) {
        char ending[16];
        snprintf(ending, sizeof ending, "@%u", line);
        put_text(ending);
    }
    take_output(signature->qualified, PROF_MAX_QUALIFIED);
    if (parameters.from)
        put_type(parameters, false);
    take_output(signature->parameters, PROF_MAX_PARAMETERS);
    signature->has_unnamed_type = strstr(text, "<lambda(") || strstr(text, "(lambda") ||
                                  strstr(text, "<unnamed ") || strstr(text, "(unnamed ") ||
                                  strstr(text, "(anonymous class") ||
                                  strstr(text, "(anonymous struct");
    signature->is_template = *text && text[strlen(text) - 1] == ']';
    signature->has_local_type =
        signature->has_unnamed_type || mentions_local_class(text) ||
        (signature->is_template && (strstr(text, "{anonymous}") || strstr(text, "(anonymous n")));
}
