#include "record/store/function-names.h"

#include "base/atomics.h"
#include "base/hash.h"
#include "record/store/function-identity.h"
#include "record/store/lock.h"
#include "record/store/names.h"
#include "record/store/signature.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define SEPARATOR "\x1F"
#define MAX_FILE_NAME 80

/* A function's text is PROF_FUNCTION_MARK and these fields. It holds all that a forked child needs
 * to name the function again. */
enum {
    BARE,
    QUALIFIED,
    PARAMETERS,
    PLACE,    /* "@file:line", or empty where that would not tell two functions apart */
    IDENTITY, /* the hashes of ProfSegFunction */
    FIELDS
};

/* Static, since the stack may be a signal handler's, and small. They need the lock. */
static char encoded[3 * PROF_MAX_NAME], fields_copy[sizeof encoded], name[PROF_MAX_NAME + 1];

/* Saves the lock and the parsing, at each call of a function for which there is no room. */
static uint32_t last_full_run;

static ProfSegFunction *function_of(ProfRef ref)
{
    ProfRef function =
        *prof_name_text(ref) == PROF_FUNCTION_MARK ? prof_load(prof_name_prefix(ref)->function) : 0;
    return function ? prof_at(function) : NULL;
}

static bool is_free_for(ProfRef text, const ProfSegFunction *function)
{
    ProfRef owner = prof_name_prefix(text)->function;
    return !owner ||
           (owner != PROF_NAME_IS_SHARED && prof_functions_are_same(prof_at(owner), function));
}

static void claim(ProfRef text, const ProfSegFunction *function)
{
    prof_store(prof_name_prefix(text)->function,
               is_free_for(text, function) ? prof_ref_of(function) : PROF_NAME_IS_SHARED);
}

static ProfRef intern_unique_name(char *const *fields, const ProfSegFunction *function)
{
    size_t length = (size_t)snprintf(name, sizeof name, "%s%s%s", fields[QUALIFIED],
                                     *fields[PLACE] ? fields[PARAMETERS] : "", fields[PLACE]);
    for (unsigned number = 1;; number++) {
        if (number > 1 || !*fields[PLACE])
            snprintf(name + length, sizeof name - length, "#%u", number);
        ProfRef text = prof_name_intern(name);
        if (!text || is_free_for(text, function))
            return text;
    }
}

static ProfSegFunction *add_function(char *const *fields)
{
    ProfSegFunction *function = prof_arena_alloc(sizeof *function, _Alignof(ProfSegFunction));
    if (!function)
        return NULL;
    char *at = fields[IDENTITY];
    function->signature = strtoull(at, &at, 16);
    function->place = strtoull(at, &at, 16);
    function->site = strtoull(at, &at, 16);
    function->body = strtoull(at, &at, 16);
    function->module = strtoull(at, &at, 16);
    ProfRef *names = function->names;
    names[PROF_NAME_BARE] = prof_name_intern(fields[BARE]);
    names[PROF_NAME_QUALIFIED] = prof_name_intern(fields[QUALIFIED]);
    snprintf(name, sizeof name, "%s%s", fields[QUALIFIED], fields[PARAMETERS]);
    names[PROF_NAME_WITH_PARAMETERS] = prof_name_intern(name);
    names[PROF_NAME_UNIQUE] = intern_unique_name(fields, function);
    for (int form = 0; form < PROF_NAME_FORMS; form++)
        if (!names[form])
            return NULL;
    for (int form = 0; form <= PROF_NAME_UNIQUE; form++)
        claim(names[form], function);
    return function;
}

static bool split(const char *text, char **fields)
{
    snprintf(fields_copy, sizeof fields_copy, "%s", text + 1);
    char *rest = fields_copy;
    for (int i = 0; i < FIELDS; i++)
        if (!(fields[i] = strsep(&rest, SEPARATOR)))
            return false;
    return strlen(fields[QUALIFIED]) <= PROF_MAX_QUALIFIED &&
           strlen(fields[PARAMETERS]) <= PROF_MAX_PARAMETERS &&
           strlen(fields[PLACE]) <= MAX_FILE_NAME + 12;
}

/* The text gets the hash of the bare name, by which PROF_END finds a zone that a pause skipped. */
static ProfRef intern(const char *text)
{
    char *fields[FIELDS];
    if (!split(text, fields))
        return prof_name_intern(text);
    ProfRef ref = prof_name_intern_hashed(text, prof_hash_text(fields[BARE]));
    if (ref && function_of(ref))
        return ref;
    const ProfSegFunction *function = ref ? add_function(fields) : NULL;
    if (!function) {
        prof_store(last_full_run, prof_run_number);
        return 0;
    }
    prof_publish(prof_name_prefix(ref)->function, prof_ref_of(function));
    return ref;
}

static void encode(const ProfFunctionSite_ *function)
{
    static ProfSignature parsed;
    const ProfSite_ *site = &function->site;
    const char *text = function->signature ? function->signature : site->name;
    prof_signature_parse(&parsed, text, site->name, site->line);
    char place[MAX_FILE_NAME + 16] = "";
    if (!parsed.has_unnamed_type)
        snprintf(place, sizeof place, "@%.*s:%u", MAX_FILE_NAME, basename(site->file), site->line);
    ProfSegFunction is;
    prof_function_identify(&is, function, &parsed);
    snprintf(encoded, sizeof encoded,
             "%c%s" SEPARATOR "%s" SEPARATOR "%s" SEPARATOR "%s" SEPARATOR "%" PRIx64 " %" PRIx64
             " %" PRIx64 " %" PRIx64 " %" PRIx64,
             PROF_FUNCTION_MARK, prof_name_as_recorded(site->name), parsed.qualified,
             parsed.parameters, place, is.signature, is.place, is.site, is.body, is.module);
}

ProfRef prof_function_name_intern(const ProfFunctionSite_ *site)
{
    if (prof_load(last_full_run) == prof_run_number)
        return 0;
    prof_lock();
    encode(site);
    ProfRef ref = intern(encoded);
    prof_unlock();
    return ref;
}

ProfRef prof_name_intern_again(const char *text)
{
    if (*text != PROF_FUNCTION_MARK)
        return prof_name_intern(text);
    prof_lock();
    ProfRef ref = intern(text);
    prof_unlock();
    return ref;
}

const char *prof_name_as_shown(ProfRef ref)
{
    const ProfSegFunction *function = function_of(ref);
    int form = 0;
    while (function && form < PROF_NAME_UNIQUE &&
           prof_load(prof_name_prefix(function->names[form])->function) == PROF_NAME_IS_SHARED)
        form++;
    return prof_name_text(function ? function->names[form] : ref);
}

bool prof_name_answers_to(ProfRef ref, const char *text)
{
    const ProfSegFunction *function = function_of(ref);
    for (int form = 0; function && form < PROF_NAME_FORMS; form++)
        if (prof_name_is(function->names[form], text))
            return true;
    return prof_name_is(ref, text);
}
