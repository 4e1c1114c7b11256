/* Makes a C++ function's name from its __PRETTY_FUNCTION__, as gcc or clang spells that. */
#pragma once

#include "segment/layout.h"

/* Leaves room in a name for what tells two functions apart. */
#define PROF_MAX_QUALIFIED 640
#define PROF_MAX_PARAMETERS 256

typedef struct {
    /* With namespaces, classes and template arguments: "ns::Box<int>::put" or "main::lambda@12". */
    char qualified[PROF_MAX_QUALIFIED + 1];
    char parameters[PROF_MAX_PARAMETERS + 1]; /* "(int) const" */
    bool is_template;
    bool has_unnamed_type; /* it mentions a lambda or an unnamed class */
    bool has_local_type;   /* those, or a class that only one function or file can name */
} ProfSignature;

/* Parts that are too long end in "…" and a hash. `line` is for a lambda. If the text makes no
 * sense, the name is `bare_name`. Needs the lock. */
void prof_signature_parse(ProfSignature *signature, const char *text, const char *bare_name,
                          unsigned line);
