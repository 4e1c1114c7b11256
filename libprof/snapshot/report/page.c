#include "snapshot/report/page.h"

#include "snapshot/text/safe-text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

size_t prof_page_room_after(const ProfPage *page, size_t used)
{
    size_t width = page->options->width;
    return width == 0 ? SIZE_MAX : width > used ? width - used : 0;
}

void prof_page_end_line(ProfPage *page)
{
    fputc('\n', page->out);
    page->lines++;
}

void prof_page_finish_line(ProfPage *page, size_t used, const char *text)
{
    prof_text_write_shortened(page->out, text ? text : "", prof_page_room_after(page, used));
    prof_page_end_line(page);
}

/* Returns (transfer full) (nullable). */
static __attribute__((format(printf, 2, 0))) char *format_text(ProfPage *page, const char *format,
                                                               va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) >= 0)
        return text;
    page->has_failed = true;
    return NULL;
}

void prof_page_wrap(ProfPage *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text(page, format, arguments), *rest = text;
    va_end(arguments);
    size_t used = 0;
    for (const char *word; (word = strsep(&rest, " "));) {
        size_t width = prof_text_width(word);
        if (used > 0 && width + 1 > prof_page_room_after(page, used)) {
            prof_page_end_line(page);
            used = 0;
        } else if (word != text) {
            fputc(' ', page->out);
            used++;
        }
        prof_text_write_shortened(page->out, word, prof_page_room_after(page, used));
        used += width;
    }
    prof_page_end_line(page);
    free(text);
}

void prof_page_append(ProfPage *page, char **text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *added = format_text(page, format, arguments);
    va_end(arguments);
    size_t length = *text ? strlen(*text) : 0, size = added ? strlen(added) + 1 : 0;
    char *longer = added ? realloc(*text, length + size) : NULL;
    if (longer)
        memcpy((*text = longer) + length, added, size);
    page->has_failed |= !longer;
    free(added);
}

ProfShortText prof_page_format_count(uint64_t count)
{
    char digits[24];
    ProfShortText grouped = {""};
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    for (int from = 0, to = 0; from < length; from++) {
        if (from > 0 && (length - from) % 3 == 0)
            grouped.text[to++] = ',';
        grouped.text[to++] = digits[from];
    }
    return grouped;
}
