#include "base/symbol-text.h"

#include "base/hash.h"

#include <string.h>

#define DIGITS "0123456789"

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bool prof_symbol_is_cxx(const char *symbol)
{
    return symbol[0] == '_' && symbol[1] == 'Z';
}

size_t prof_unnamed_type_length(const char *text)
{
    if ((text[0] != '$' && text[0] != '.') || text[1] != '_')
        return 0;
    size_t start = strncmp(text, "._anon_", strlen("._anon_")) == 0 ? strlen("._anon_") : 2;
    return is_digit(text[start]) ? start + strspn(text + start, DIGITS) : 0;
}

bool prof_symbol_has_unnamed_type(const char *symbol)
{
    if (!prof_symbol_is_cxx(symbol))
        return false;
    const char *c = strpbrk(symbol, "$.");
    while (c && !prof_unnamed_type_length(c))
        c = strpbrk(c + 1, "$.");
    return c != NULL;
}

size_t prof_symbol_stem_length(const char *symbol)
{
    /* A Fortran submodule has a dot in its name: __parent.child_MOD_procedure. */
    const char *procedure = strncmp(symbol, "__", 2) == 0 ? strstr(symbol, "_MOD_") : NULL;
    const char *end = procedure ? procedure : symbol;
    while (*end) {
        end += 1 + strcspn(end + 1, ".@");
        if (!prof_symbol_is_cxx(symbol) || !prof_unnamed_type_length(end))
            break;
    }
    return (size_t)(end - symbol);
}

bool prof_symbol_is_clone(const char *symbol)
{
    static const char *const marks[] = {".cold",  ".constprop.", ".isra.",      ".localalias",
                                        ".part.", ".resolver",   ".specialized"};
    const char *suffix = symbol + prof_symbol_stem_length(symbol);
    for (size_t i = 0; *suffix && i < sizeof marks / sizeof *marks; i++)
        if (strstr(suffix, marks[i]))
            return true;
    return false;
}

/* Constructors are mangled as C1 and C2, and destructors as D0, D1 and D2. */
static bool may_be_variant_number(const char *c)
{
    return is_digit(*c) && (c[-1] == 'C' || c[-1] == 'D');
}

bool prof_symbols_are_variants(const char *a, const char *b)
{
    size_t length = prof_symbol_stem_length(a), same = 0;
    if (!prof_symbol_is_cxx(a) || !prof_symbol_is_cxx(b) || length != prof_symbol_stem_length(b))
        return false;
    while (same < length && a[same] == b[same])
        same++;
    return same < length && may_be_variant_number(a + same) &&
           memcmp(a + same + 1, b + same + 1, length - same - 1) == 0;
}

/* In a mangled name, a type's name comes after its length, and other digits may follow it. Returns
 * how many bytes the length and an unnamed type's name take at `text`, or 0. */
static size_t mangled_unnamed_type_length(const char *text)
{
    size_t digits = is_digit(text[1]) ? 2 : 1;
    size_t length = (size_t)(digits == 2 ? (text[0] - '0') * 10 + text[1] - '0' : text[0] - '0');
    return length > 0 && prof_unnamed_type_length(text + digits) >= length ? digits + length : 0;
}

static uint64_t hash_stem(const char *symbol, bool is_loose)
{
    const char *end = symbol + prof_symbol_stem_length(symbol);
    if (!prof_symbol_is_cxx(symbol))
        return prof_hash_bytes(PROF_HASH_START, symbol, (size_t)(end - symbol));
    uint64_t hash = PROF_HASH_START;
    for (const char *c = symbol; c < end;) {
        size_t skipped = is_digit(*c) ? mangled_unnamed_type_length(c) : 0;
        /* An L marks a static function. */
        if (!skipped && !(is_loose && (*c == 'L' || may_be_variant_number(c))))
            hash = prof_hash_bytes(hash, c, 1);
        c += skipped ? skipped : 1;
    }
    return hash;
}

uint64_t prof_symbol_stable_hash(const char *symbol)
{
    return hash_stem(symbol, false);
}

uint64_t prof_symbol_loose_hash(const char *symbol)
{
    return hash_stem(symbol, true);
}
