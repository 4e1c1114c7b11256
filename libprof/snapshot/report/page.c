#include "snapshot/report/page.h"

#include "snapshot/text/safe-text.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define CELL_WIDTH 9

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

/* `text` (nullable) is cut into words. */
static void wrap(ProfPage *page, size_t indent, char *text)
{
    size_t used = (size_t)fprintf(page->out, "%*s", (int)indent, "");
    char *rest = text;
    for (const char *word; (word = strsep(&rest, " "));) {
        size_t width = prof_text_width(word);
        if (used > indent && width + 1 > prof_page_room_after(page, used)) {
            prof_page_end_line(page);
            used = (size_t)fprintf(page->out, "%*s", (int)indent, "");
        } else if (word != text) {
            fputc(' ', page->out);
            used++;
        }
        prof_text_write_shortened(page->out, word, prof_page_room_after(page, used));
        used += width;
    }
    prof_page_end_line(page);
}

void prof_page_wrap(ProfPage *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text(page, format, arguments);
    va_end(arguments);
    wrap(page, 0, text);
    free(text);
}

void prof_page_wrap_indented(ProfPage *page, size_t indent, const char *text)
{
    char *copy = NULL;
    prof_page_append(page, &copy, "%s", text);
    wrap(page, indent, copy);
    free(copy);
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

size_t prof_page_room_after_cells(const ProfPage *page, const char *const *cells)
{
    size_t used = strlen("   ");
    for (; *cells; cells++)
        used += 1 + CELL_WIDTH;
    return prof_page_room_after(page, used);
}

void prof_page_write_cells(ProfPage *page, const char *const *cells, const char *name,
                           const char *marks)
{
    size_t used = 0;
    for (; *cells && prof_page_room_after(page, used + CELL_WIDTH) > 2 * (size_t)CELL_WIDTH;
         cells++) {
        size_t width = prof_text_width(*cells), gap = width < CELL_WIDTH ? CELL_WIDTH - width : 0;
        fprintf(page->out, " %*s%s", (int)gap, "", *cells);
        used += 1 + gap + width;
    }
    used += (size_t)fprintf(page->out, "   ");
    size_t room = prof_page_room_after(page, used), for_marks = prof_text_width(marks);
    size_t for_name = room > for_marks + CELL_WIDTH / 2 ? room - for_marks : room / 2;
    size_t width = name ? prof_text_width(name) : 0;
    if (name)
        prof_text_write_shortened(page->out, name, for_name);
    prof_page_finish_line(page, used + (width < for_name ? width : for_name), marks);
}

ProfShortText prof_page_format_share(double part, double whole)
{
    ProfShortText text = {"?"};
    if (!isnan(whole))
        snprintf(text.text, sizeof text.text, "%.1f%%",
                 whole > 0 ? 100 * fmin(part / whole, 1) : 0);
    return text;
}
