#include "opencl/layer/defines.h"

#include "base/hash.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define LINE_SIZE 160
#define MAX_NAME 64
#define MAX_VALUE 24 /* a longer one is cut, and ends in a hash */

typedef enum {
    IN_CODE,
    AFTER_SLASH,
    IN_LINE_COMMENT,
    IN_COMMENT,
    AFTER_STAR,
    IN_QUOTES,
    AFTER_ESCAPE,
} State;

typedef struct {
    State state;
    char quote;
    bool follows_backslash;
    char line[LINE_SIZE]; /* its start, without comments and with single spaces */
    size_t length;
    uint64_t hash;  /* of the whole line */
    unsigned depth; /* of #if */
    char *certain;
    char others[PROF_DEFINES_SIZE];
} Scanner;

static bool is_in_word(char c)
{
    return c == '_' || (c >= '0' && c <= '9') || ((c | ' ') >= 'a' && (c | ' ') <= 'z');
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (is_in_word(text[length]))
        length++;
    return length;
}

/* Whether an item starts with these bytes, and goes on with one of `endings` or not at all. */
static bool has_item(const char *list, const char *start, size_t length, const char *endings)
{
    for (; *list; list += strcspn(list, ","), list += *list == ',')
        if (strncmp(list, start, length) == 0 && strchr(endings, list[length]))
            return true;
    return false;
}

void prof_defines_append(char defines[PROF_DEFINES_SIZE], const char *more)
{
    for (size_t length; (length = strcspn(more, ",")) > 0; more += length + (more[length] == ',')) {
        size_t used = strlen(defines);
        if (used + 1 + length < PROF_DEFINES_SIZE && !has_item(defines, more, length, ","))
            snprintf(defines + used, PROF_DEFINES_SIZE - used, "%s%.*s", used ? "," : "",
                     (int)length, more);
    }
}

/* `to` has room for three times MAX_VALUE, and the hash. */
static void write_value(char *to, const char *value, uint64_t hash)
{
    for (size_t count = 0; *value; value++) {
        if (*value == ' ' && !(is_in_word(value[-1]) && is_in_word(value[1])))
            continue;
        if (count++ == MAX_VALUE) {
            to += sprintf(to, "…%04x", (uint16_t)(hash ^ hash >> 32));
            break;
        }
        if (strchr(" ,=%;", *value) || (unsigned char)*value > '~')
            to += sprintf(to, "%%%02X", (unsigned char)*value);
        else
            *to++ = *value;
    }
    *to = '\0';
}

static void add_macro(Scanner *scanner, const char *name)
{
    size_t length = word_length(name);
    bool has_parameters = name[length] == '(';
    /* Inside an #if, a macro that is defined already is usually a default that does not apply. */
    if (length == 0 || length > MAX_NAME ||
        (scanner->depth > 0 && (has_parameters || has_item(scanner->certain, name, length, ",:"))))
        return;
    const char *value = has_parameters ? strchrnul(name, ')') : name + length;
    value += strspn(value, has_parameters ? ") " : " ");
    char item[MAX_NAME + 3 * MAX_VALUE + 16];
    int used = snprintf(item, sizeof item, "%.*s%s%s", (int)length, name,
                        has_parameters ? "()" : "", *value ? ":" : "");
    write_value(item + used, value, scanner->hash);
    prof_defines_append(scanner->depth > 0 || has_parameters ? scanner->others : scanner->certain,
                        item);
}

static void end_line(Scanner *scanner)
{
    char *line = scanner->line;
    line[scanner->length] = '\0';
    const char *directive = *line == '#' ? line + 1 + (line[1] == ' ') : "";
    if (strncmp(directive, "define ", strlen("define ")) == 0)
        add_macro(scanner, directive + strlen("define "));
    else if (strncmp(directive, "if", strlen("if")) == 0)
        scanner->depth++;
    else if (strncmp(directive, "endif", strlen("endif")) == 0 && scanner->depth > 0)
        scanner->depth--;
    scanner->state = IN_CODE;
    scanner->length = 0;
    scanner->hash = PROF_HASH_START;
}

static void put(Scanner *scanner, char c)
{
    bool is_blank = (unsigned char)c <= ' ';
    if (is_blank && (scanner->length == 0 || scanner->line[scanner->length - 1] == ' '))
        return;
    if (!is_blank)
        scanner->hash = prof_hash_bytes(scanner->hash, &c, 1);
    if (scanner->length + 1 < LINE_SIZE)
        scanner->line[scanner->length++] = (char)(is_blank ? ' ' : c);
}

static void scan_code(Scanner *scanner, char c)
{
    scanner->state = c == '/' ? AFTER_SLASH : c == '"' || c == '\'' ? IN_QUOTES : IN_CODE;
    scanner->quote = c;
    if (c != '/')
        put(scanner, c);
}

static void scan(Scanner *scanner, char c)
{
    State state = scanner->state;
    if (state == IN_COMMENT || state == AFTER_STAR) {
        scanner->state = c == '*'                          ? AFTER_STAR
                         : state == AFTER_STAR && c == '/' ? IN_CODE
                                                           : IN_COMMENT;
    } else if (c == '\n') {
        end_line(scanner);
    } else if (state == AFTER_SLASH && (c == '/' || c == '*')) {
        scanner->state = c == '/' ? IN_LINE_COMMENT : IN_COMMENT;
        put(scanner, ' ');
    } else if (state == IN_QUOTES || state == AFTER_ESCAPE) {
        scanner->state = state == AFTER_ESCAPE ? IN_QUOTES
                         : c == '\\'           ? AFTER_ESCAPE
                         : c == scanner->quote ? IN_CODE
                                               : IN_QUOTES;
        put(scanner, c);
    } else if (state != IN_LINE_COMMENT) {
        if (state == AFTER_SLASH)
            put(scanner, '/');
        scan_code(scanner, c);
    }
}

/* A backslash before a line's end joins two lines. */
static void join_and_scan(Scanner *scanner, char c)
{
    if (c == '\r')
        return;
    if (scanner->follows_backslash && c != '\n')
        scan(scanner, '\\');
    if (c != '\\' && !(scanner->follows_backslash && c == '\n'))
        scan(scanner, c);
    scanner->follows_backslash = c == '\\';
}

void prof_defines_find(char defines[PROF_DEFINES_SIZE], unsigned count, const char **strings,
                       const size_t *lengths)
{
    Scanner scanner = {.hash = PROF_HASH_START, .certain = defines};
    *defines = '\0';
    for (unsigned i = 0; i < count; i++) {
        size_t length = lengths && lengths[i] ? lengths[i] : strings[i] ? strlen(strings[i]) : 0;
        for (size_t at = 0; at < length; at++)
            join_and_scan(&scanner, strings[i][at]);
    }
    end_line(&scanner);
    prof_defines_append(defines, scanner.others);
}
