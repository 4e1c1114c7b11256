#include "snapshot/text/safe-text.h"

#include <stdint.h>
#include <string.h>
#include <wchar.h>

/* The length of the well-formed UTF-8 sequence at `bytes`, or 0. libc's decoders follow the
 * host's locale, so they cannot be used here. */
static size_t decode(const unsigned char *bytes, size_t available, uint32_t *character)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *character = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || length > available)
        return 0;
    *character &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        *character = *character << 6 | (bytes[i] & 0x3F);
    }
    bool is_surrogate = *character >= 0xD800 && *character <= 0xDFFF;
    return *character >= least[length] && *character <= 0x10FFFF && !is_surrogate ? length : 0;
}

void prof_text_copy_valid(char *to, size_t size, const char *from, size_t length)
{
    const size_t escape_length = 4;
    size_t used = 0;
    for (size_t at = 0; at < length && from[at];) {
        uint32_t character;
        size_t valid = decode((const unsigned char *)from + at, length - at, &character);
        if (used + (valid ? valid : escape_length) >= size)
            break;
        memcpy(to + used, from + at, valid);
        if (!valid)
            used += (size_t)snprintf(to + used, size - used, "\\x%02X", (unsigned char)from[at++]);
        used += valid;
        at += valid;
    }
    to[used] = '\0';
}

static bool is_control(uint32_t c)
{
    bool breaks_or_reverses = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    return c < 0x20 || (c >= 0x7F && c <= 0x9F) || breaks_or_reverses;
}

/* One character, or one byte that is not UTF-8. */
typedef struct {
    size_t length, width;
    char spelled[8]; /* empty if it can be written as it is */
} Glyph;

static Glyph glyph_at(const char *text)
{
    uint32_t character;
    /* A NUL is no continuation byte, so decode() stops there. */
    Glyph glyph = {decode((const unsigned char *)text, SIZE_MAX, &character), 1, ""};
    if (glyph.length == 0) {
        glyph.length = 1;
        glyph.width =
            (size_t)snprintf(glyph.spelled, sizeof glyph.spelled, "\\x%02X", (unsigned char)*text);
    } else if (is_control(character)) {
        glyph.width =
            (size_t)snprintf(glyph.spelled, sizeof glyph.spelled,
                             character < 0x80 ? "\\x%02X" : "\\u%04X", (uint16_t)character);
    } else if (glyph.length > 1 && wcwidth((wchar_t)character) >= 0) {
        glyph.width = (size_t)wcwidth((wchar_t)character);
    }
    return glyph;
}

size_t prof_text_width(const char *text)
{
    size_t width = 0;
    for (Glyph glyph; *text; text += glyph.length)
        width += (glyph = glyph_at(text)).width;
    return width;
}

/* Writes all that lies before the column `gap_from` or from `gap_to` on. */
static void write_around(FILE *out, const char *text, size_t gap_from, size_t gap_to)
{
    bool has_gap = false;
    for (size_t column = 0; *text;) {
        Glyph glyph = glyph_at(text);
        if (column + glyph.width > gap_from && column < gap_to) {
            fputs(has_gap ? "" : "…", out);
            has_gap = true;
        } else if (*glyph.spelled) {
            fputs(glyph.spelled, out);
        } else {
            fwrite(text, 1, glyph.length, out);
        }
        column += glyph.width;
        text += glyph.length;
    }
}

void prof_text_write_printable(FILE *out, const char *text)
{
    write_around(out, text, 0, 0);
}

void prof_text_write_shortened(FILE *out, const char *text, size_t width)
{
    size_t whole = prof_text_width(text);
    if (whole <= width)
        prof_text_write_printable(out, text);
    else if (width > 0)
        write_around(out, text, width / 2, whole - (width - 1) / 2);
}

bool prof_text_is_formula(const char *text)
{
    /* Spreadsheets skip blanks before they look for a formula. */
    const char *first = text + strspn(text, " \n");
    return *first && strchr("=+-@\t\r", *first);
}
