#include "snapshot/text/safe-text.h"

#include <stdint.h>
#include <string.h>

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

void prof_text_write_printable(FILE *out, const char *text)
{
    for (size_t left = strlen(text); left > 0;) {
        uint32_t character;
        size_t length = decode((const unsigned char *)text, left, &character);
        if (length == 0) {
            character = (unsigned char)*text;
            fprintf(out, "\\x%02X", character);
            length = 1;
        } else if (is_control(character)) {
            fprintf(out, character < 0x80 ? "\\x%02X" : "\\u%04X", character);
        } else {
            fwrite(text, 1, length, out);
        }
        text += length;
        left -= length;
    }
}

bool prof_text_is_formula(const char *text)
{
    /* Spreadsheets skip blanks before they look for a formula. */
    const char *first = text + strspn(text, " \n");
    return *first && strchr("=+-@\t\r", *first);
}
