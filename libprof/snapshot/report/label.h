/* What follows a row's figures: its name, and whatever else is known of it. This comes last on the
 * line, so that its length upsets no column. */
#pragma once

#include "snapshot/report/page.h"
#include "snapshot/text/name-forms.h"

/* The build options that have been said already, for the device and for the kernel. */
typedef struct {
    char *of_device, *of_kernel; /* (nullable) */
} ProfSaidOptions;

/* The name to show (transfer none), which may be in `buffer`. A terminal gets a shorter one. */
const char *prof_label_name(const ProfNode *node, const ProfPage *page,
                            char buffer[PROF_NAME_FORM_SIZE]);

/* The width of the name and its warnings, which are the last to be shortened. */
size_t prof_label_least_width(const ProfNode *node, ProfPage *page);

/* Ends a line that has `used` columns. */
void prof_label_write(const ProfNode *node, ProfSaidOptions *said, size_t used, ProfPage *page);
