/* Tells whether two PROF_FUNCTION sites are in one function. Their texts do not: different
 * functions can be spelled alike. Nor do their addresses: a header's static function has a copy in
 * each file, and a library may be loaded again elsewhere. */
#pragma once

#include "prof.h"
#include "record/store/signature.h"

/* Sets these hashes, and no other field:
 *
 *   signature   of the compiler's text
 *   place       of the line, and the file without its folder, which may be spelled in many ways
 *   site        of where the site is in its module; 0 if any copy is the same function
 *   body        of what two sites in one function have in common
 *   module      of the module, if another module's copy is the same function; or else 0 */
void prof_function_identify(ProfSegFunction *function, const ProfFunctionSite_ *site,
                            const ProfSignature *parsed);

bool prof_functions_are_same(const ProfSegFunction *a, const ProfSegFunction *b);
