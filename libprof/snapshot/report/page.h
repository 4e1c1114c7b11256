/* Writes a report's lines within its width. All text may be the user's, and is made printable. */
#pragma once

#include "snapshot/report/options.h"

#include <stdio.h>

typedef struct {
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

/* Adds to `*text` (transfer full) (nullable). */
__attribute__((format(printf, 3, 4))) void prof_page_append(ProfPage *page, char **text,
                                                            const char *format, ...);

/* Ends a line that has `used` columns with a text, shortened if need be. */
void prof_page_finish_line(ProfPage *page, size_t used, const char *text);

/* "8,932", whatever the locale. */
ProfShortText prof_page_format_count(uint64_t count);
