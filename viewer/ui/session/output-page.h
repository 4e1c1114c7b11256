/* The Output page: the last lines that a launched command has written. */
#pragma once

#include "core/launch/child.h"

#include <adwaita.h>

#define PROF_TYPE_OUTPUT_PAGE prof_output_page_get_type()
G_DECLARE_FINAL_TYPE(ProfOutputPage, prof_output_page, PROF, OUTPUT_PAGE, AdwBin)

void prof_output_page_set_child(ProfOutputPage *self, ProfChild *child);
