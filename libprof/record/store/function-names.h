/* The names of PROF_FUNCTION's zones. Each function has a text of its own, so that two never share
 * a node, and claims the names that it could be shown by: see ProfSegFunction. */
#pragma once

#include "prof.h"
#include "segment/layout.h"

/* These two take the lock, and return 0 if there is no room. */
ProfRef prof_function_name_intern(const ProfFunctionSite_ *site);

/* Interns any name's text, a function's too, that was stored by this run or by a parent's. */
ProfRef prof_name_intern_again(const char *text);

/* The name that readers show at present (transfer none). `name` may be any interned name. */
const char *prof_name_as_shown(ProfRef name);

/* Whether `text` is the name or, for a function, any of its forms. */
bool prof_name_answers_to(ProfRef name, const char *text);
