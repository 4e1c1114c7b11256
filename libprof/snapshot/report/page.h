/* Writes a report's lines within its width. All text may be the user's, and is made printable. */
#pragma once

#include "snapshot/report/options.h"

#include <stdio.h>

typedef struct ProfPage {
    FILE *out;
    const ProfReportOptions *options;
    size_t lines;    /* so far */
    bool has_failed; /* memory ran out */
} ProfPage;

/* SIZE_MAX if there is no limit. */
size_t prof_page_room_after(const ProfPage *page, size_t used);

void prof_page_end_line(ProfPage *page);

/* Writes a whole line. If it is too wide, it goes on in more lines. */
__attribute__((format(printf, 2, 3))) void prof_page_wrap(ProfPage *page, const char *format, ...);

/* The same, with `indent` spaces before each line. */
void prof_page_wrap_indented(ProfPage *page, size_t indent, const char *text);

/* Adds to `*text` (transfer full) (nullable). */
__attribute__((format(printf, 3, 4))) void prof_page_append(ProfPage *page, char **text,
                                                            const char *format, ...);

/* Ends a line that has `used` columns with a text, shortened if need be. */
void prof_page_finish_line(ProfPage *page, size_t used, const char *text);

/* Writes a line of a small table: as many of `cells` as fit, which end with NULL, and a name
 * (nullable). That is shortened before its `marks` are. */
void prof_page_write_cells(ProfPage *page, const char *const *cells, const char *name,
                           const char *marks);

/* The room that such a line has for its name and marks, if all its cells fit. */
size_t prof_page_room_after_cells(const ProfPage *page, const char *const *cells);

/* "?" if the whole is NaN. */
ProfShortText prof_page_format_share(double part, double whole);

/* "8,932", whatever the locale. */
ProfShortText prof_page_format_count(uint64_t count);
