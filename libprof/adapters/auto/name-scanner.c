#include "adapters/auto/name-scanner.h"

#include "base/hash.h"
#include "base/symbol-text.h"

#include <stdlib.h>
#include <string.h>

static size_t word_length(const char *text)
{
    const char *c = text;
    while (((*c | ' ') >= 'a' && (*c | ' ') <= 'z') || (*c >= '0' && *c <= '9') || *c == '_' ||
           *c == '$' || *c & 0x80)
        c++;
    return (size_t)(c - text);
}

static bool is_word(const char *text, const char *word)
{
    return word_length(text) == strlen(word) && strncmp(text, word, strlen(word)) == 0;
}

/* Skips what follows the word "operator", where it could be taken for a bracket or a separator. */
static const char *skip_operator(const char *text)
{
    static const char *const signs[] = {
        "<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "<", ">", ",", "*"};
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++) {
        if (strncmp(text, signs[i], strlen(signs[i])) == 0) {
            text += strlen(signs[i]);
            break;
        }
    }
    return text + (*text == ' ');
}

/* A method's qualifiers are part of a scope, as in "A::f() const::$_0". */
static bool starts_another_name(const char *c)
{
    return *c == '*' ||
           (*c == ' ' && c[1] != '&' && !is_word(c + 1, "const") && !is_word(c + 1, "volatile"));
}

static void read_punctuation(ProfNameScanner *scanner)
{
    static const char openers[] = "(<[{", closers[] = ")>]}";
    const char *c = scanner->at++, *opener = strchr(openers, *c);
    if (opener && scanner->depth + 1 < PROF_MAX_BRACKETS) {
        scanner->levels[++scanner->depth].closer = closers[opener - openers];
        scanner->levels[scanner->depth].start = scanner->at;
    } else if (strchr(closers, *c)) {
        /* In an expression, < and > may be comparisons. */
        while (*c != '>' && scanner->levels[scanner->depth].closer == '>')
            scanner->depth--;
        if (scanner->levels[scanner->depth].closer == *c)
            scanner->depth--;
    } else if (starts_another_name(c)) {
        scanner->levels[scanner->depth].start = scanner->at;
    }
}

void prof_name_scanner_start(ProfNameScanner *scanner, const char *name)
{
    scanner->at = scanner->levels[0].start = name;
    scanner->levels[0].closer = '\0';
    scanner->depth = 0;
}

bool prof_name_scanner_next(ProfNameScanner *scanner, ProfUnnamedType *found)
{
    while (*scanner->at) {
        const char *c = scanner->at;
        size_t length = prof_unnamed_type_length(c);
        if (length > 0 && word_length(c + length) == 0) {
            const char *scope = scanner->levels[scanner->depth].start;
            const char *digits = (const char *)memrchr(c, '_', length) + 1;
            scanner->at += length;
            *found = (ProfUnnamedType){c, scanner->at,
                                       prof_hash_bytes(PROF_HASH_START, scope, (size_t)(c - scope)),
                                       (uint32_t)strtoul(digits, NULL, 10)};
            return true;
        }
        if (is_word(c, "operator"))
            scanner->at = skip_operator(c + strlen("operator"));
        else if (word_length(c) > 0)
            scanner->at += word_length(c);
        else
            read_punctuation(scanner);
    }
    return false;
}
