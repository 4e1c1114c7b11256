/* What follows a row's figures: its name, and whatever else is known of it. This comes last on the
 * line, so that its length upsets no column. */
#pragma once

#include "snapshot/report/page.h"

/* The build options that have been said already, for the device and for the kernel. */
typedef struct {
    char *of_device, *of_kernel; /* (nullable) */
} ProfSaidOptions;

/* The width of the name and its warnings, which are the last to be shortened. */
size_t prof_label_least_width(const ProfNode *node, ProfPage *page);

/* Ends a line that has `used` columns. */
void prof_label_write(const ProfNode *node, ProfSaidOptions *said, size_t used, ProfPage *page);
