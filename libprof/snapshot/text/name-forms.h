/* Shorter forms of a function's name, by which users, and other runs, may know it. A name that does
 * not look like a function's has no other form. */
#pragma once

#include "segment/layout.h"
#include <stddef.h>

typedef enum {
    PROF_FORM_FULL,  /* ns::Box<int>::put(char) const@box.cc:12, or main::lambda@12#2 */
    PROF_FORM_PLAIN, /* ns::Box<int>::put, or main::lambda */
    PROF_FORM_BARE,  /* put, or operator(): what __func__ gives */
    PROF_FORMS,
} ProfNameForm;

#define PROF_NAME_FORM_SIZE (PROF_MAX_NAME + 1)

/* The result (transfer none) may point into `name` or `buffer`. */
const char *prof_name_in_form(const char *name, ProfNameForm form,
                              char buffer[PROF_NAME_FORM_SIZE]);

/* Whether any form of `name` is `wanted`. */
bool prof_name_has_form(const char *name, const char *wanted);

/* The end of `name` that follows its namespaces and class. */
const char *prof_name_without_scope(const char *name);

/* With "<…>" for each long list of template arguments, which would hide the rest of a sampled
 * function's name, and without libstdc++'s inline namespace. The result (transfer none) is `name`
 * if that changes nothing, and otherwise `buffer`. */
const char *prof_name_abridge(const char *name, char buffer[PROF_NAME_FORM_SIZE]);

/* The length of a function's name without the "#2" that tells it from others of that spelling. Any
 * other name is kept whole. */
size_t prof_name_length_without_number(const char *name);
