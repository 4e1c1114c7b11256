/* libprof: time the zones of a running program and watch them in prof-viewer.
 * SPDX-License-Identifier: MIT
 *
 * There is no set-up call. Every call is safe from any thread and keeps errno. Names are copied
 * and compared by their text; they are UTF-8, of at most 1,024 bytes.
 *
 * With -DPROF_DISABLE this header is plain C99 or C++, and there is no library to link. */
#ifndef PROF_H
#define PROF_H

#include <stdint.h>

#ifndef PROF_DISABLE

#ifdef __cplusplus
extern "C" {
#endif

/* Times the rest of the block, however it is left. `name` is a string literal. */
#define PROF_SCOPE(name) PROF_SCOPE_AT_("" name, __COUNTER__)

/* A PROF_SCOPE named after the function. */
#define PROF_FUNCTION() PROF_SCOPE_AT_(__func__, __COUNTER__)

/* Begins a zone that lasts until PROF_END, which may be in another function of the same thread. */
#define PROF_BEGIN(name) PROF_CALL_(prof_site_begin_, "" name)

/* Ends the innermost open zone of that name, a PROF_SCOPE too. Zones left open inside it are
 * closed, and an end that names no open zone is ignored; both are reported as losses. */
#define PROF_END(name) PROF_CALL_(prof_site_end_, "" name)

#if defined(__clang__)
#define PROF_API_ __attribute__((visibility("default"), nothrow))
#else
#define PROF_API_ __attribute__((visibility("default"), nothrow, noplt))
#endif

/* PROF_BEGIN for a name made at run time. NULL or "" is recorded as "(unnamed)". */
PROF_API_ void prof_begin(const char *name);

/* PROF_END for a name made at run time. NULL ends the innermost zone. */
PROF_API_ void prof_end(const char *name);

/* Records a span: `ns` nanoseconds that were measured elsewhere. It is filed under the open zone
 * and is no part of that zone's time. 2^60 ns (36 years) or more is reported as a loss. */
PROF_API_ void prof_record(const char *name, uint64_t ns);

/* Names the calling thread; the default is the name that the system gives it. Call it before the
 * thread's first zone ends: zones that ended earlier may stay under the earlier name. */
PROF_API_ void prof_thread_name(const char *name);

/* Saves everything so far as CSV, finished OpenCL commands included, and replaces `path`
 * atomically. Returns 0 or -errno. Under PROF_OFF=1 it writes nothing and returns 0. */
PROF_API_ int prof_save_csv(const char *path);

/* The rest serves the macros above. Names that end in an underscore are not for direct use. */

typedef struct ProfSite_ {
    uint32_t version;
    uint32_t line;
    const char *name;
    const char *file;
    uint64_t cache; /* the library's; starts as zero */
} ProfSite_;

extern __attribute__((visibility("default"))) int prof_off_;
PROF_API_ uint64_t prof_site_begin_(ProfSite_ *site);
PROF_API_ void prof_site_end_(ProfSite_ *site);
PROF_API_ void prof_token_end_(uint64_t token);

static inline void prof_scope_cleanup_(const uint64_t *token)
{
    if (__builtin_expect(*token != 0, 1))
        prof_token_end_(*token);
}

/* A function, so that OpenMP's default(none) has no variable to object to. */
static inline int prof_is_on_(void)
{
    return (int)__builtin_expect(__atomic_load_n(&prof_off_, __ATOMIC_RELAXED) == 0, 1);
}

/* The linker merges the statics of a C++ inline function by name, so a site's name must not
 * depend on __COUNTER__, which differs from file to file. */
#define PROF_SITE_(name)                                                \
    __extension__({                                                     \
        static ProfSite_ prof_site_ = {1, __LINE__, name, __FILE__, 0}; \
        &prof_site_;                                                    \
    })
#define PROF_JOIN_(prefix, id) prefix##id
#define PROF_SCOPE_AT_(name, id)                                                     \
    __attribute__((cleanup(prof_scope_cleanup_), unused)) const uint64_t PROF_JOIN_( \
        prof_token_, id) = prof_is_on_() ? prof_site_begin_(PROF_SITE_(name)) : 0
#define PROF_CALL_(function, name)      \
    do {                                \
        if (prof_is_on_())              \
            function(PROF_SITE_(name)); \
    } while (0)

#ifdef __cplusplus
}
#endif

#else /* PROF_DISABLE */

#define PROF_SCOPE(name) ((void)sizeof("" name))
#define PROF_FUNCTION() ((void)0)
#define PROF_BEGIN(name) ((void)sizeof("" name))
#define PROF_END(name) ((void)sizeof("" name))

/* Functions rather than macros, so that arguments keep their side effects and their types. */
static inline void prof_begin(const char *name)
{
    (void)name;
}

static inline void prof_end(const char *name)
{
    (void)name;
}

static inline void prof_record(const char *name, uint64_t ns)
{
    (void)name;
    (void)ns;
}

static inline void prof_thread_name(const char *name)
{
    (void)name;
}

static inline int prof_save_csv(const char *path)
{
    (void)path;
    return 0;
}

#endif /* PROF_DISABLE */
#endif /* PROF_H */
