/* The summary's lines on the fastest variants of kernels that were built in many ways. */
#pragma once

#include "snapshot/report/page.h"

/* `by_name` must have its labels. */
void prof_fastest_write(const ProfTree *by_name, ProfPage *page);
bool prof_fastest_exists(const ProfTree *by_name);
