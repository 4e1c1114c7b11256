/* libprof: time the zones of a running program and watch them in prof-viewer.
 * SPDX-License-Identifier: MIT
 *
 * There is no set-up call. Every call is safe from any thread and keeps errno. Those that return
 * int give 0 or -errno. Names are copied and compared by their text; they are UTF-8, of at most
 * 1,024 bytes, and NULL or "" is recorded as "(unnamed)".
 *
 * With -DPROF_DISABLE this header is plain C99 or C++, and there is no library to link. */
#ifndef PROF_H
#define PROF_H

#include <errno.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* A span in progress. It may be copied, and needs no clean-up. All zeroes is no span. */
typedef struct ProfSpan {
    uint64_t opaque[4];
} ProfSpan;

/* A place in the call tree, from prof_path(). Zero is the root. */
typedef uint64_t ProfPath;

/* The figures of the CSV's columns of the same names; NaN where they do not apply. Times are in
 * nanoseconds. Later versions add fields only at the end. */
typedef struct ProfStats {
    uint64_t count;
    double total, self, min, max, mean, stddev, trimmed_mean, p50, p90, p99;
    uint64_t items;
    double open;
    double exact; /* 1 or 0 */
    double p999, first;
} ProfStats;

/* For prof_print(). */
#define PROF_PRINT_STDDEV 1U /* deviations, shares of the parent, and the spread of instruments */
#define PROF_PRINT_FLAT 2U   /* a row for each name, largest total first, in place of the tree */

/* The second tier: zones that are compiled in only with -DPROF_DETAIL. */
#ifdef PROF_DETAIL
#define PROF_DETAIL_SCOPE(name) PROF_SCOPE(name)
#define PROF_DETAIL_FUNCTION() PROF_FUNCTION()
#define PROF_DETAIL_BEGIN(name) PROF_BEGIN(name)
#define PROF_DETAIL_END(name) PROF_END(name)
#else
#define PROF_DETAIL_SCOPE(name) ((void)sizeof("" name))
#define PROF_DETAIL_FUNCTION() ((void)0)
#define PROF_DETAIL_BEGIN(name) ((void)sizeof("" name))
#define PROF_DETAIL_END(name) ((void)sizeof("" name))
#endif

/* Leaves no function behind, and none for -finstrument-functions to time. */
#ifdef __GNUC__
#define PROF_INLINE_ static inline __attribute__((always_inline, no_instrument_function, unused))
#else
#define PROF_INLINE_ static inline
#endif

#ifndef PROF_DISABLE

#ifdef __cplusplus
extern "C" {
#endif

/* Times the rest of the block, however it is left. `name` is a string literal. */
#define PROF_SCOPE(name) PROF_TOKEN_(prof_site_begin_(PROF_SITE_("" name)), __COUNTER__)

/* A PROF_SCOPE named after the function: in C++ with its namespaces, class and template arguments,
 * as in "Solver::run". Parameters, or a file and line, are added where two names would collide. */
#define PROF_FUNCTION() PROF_TOKEN_(prof_site_begin_(PROF_FUNCTION_SITE_()), __COUNTER__)

/* PROF_SCOPE for a name made at run time: a C string, or in C++ a std::string or std::string_view.
 * The name is not evaluated if libprof is off. */
#if defined(__cplusplus) && __cplusplus < 201103L
#define PROF_SCOPE_TEXT(name) PROF_TOKEN_(prof_scope_text_((name), PROF_SITE_(NULL)), __COUNTER__)
#else
#define PROF_SCOPE_TEXT(...) \
    PROF_TOKEN_(prof_scope_text_((__VA_ARGS__), PROF_SITE_(NULL)), __COUNTER__)
#endif

/* A PROF_SCOPE that is filed under `path`, on this thread's track: for work that another zone has
 * handed over. Its time leaves the self of the zone that it runs inside. An invalid path is taken
 * for the root, and reported as a loss. */
#define PROF_SCOPE_UNDER(path, name) \
    PROF_TOKEN_(prof_site_begin_under_(PROF_SITE_("" name), (path)), __COUNTER__)

/* Begins a zone that lasts until PROF_END, which may be in another function of the same thread. */
#define PROF_BEGIN(name) PROF_CALL_(prof_site_begin_, "" name)

/* Ends the innermost open zone of that name: a PROF_SCOPE too, or a PROF_FUNCTION by its bare name.
 * Zones left open inside it are closed, and an end that names no open zone is ignored; both are
 * reported as losses. */
#define PROF_END(name) PROF_CALL_(prof_site_end_, "" name)

/* Not noplt: with many sites, indirect calls cost more than one shared jump. */
#define PROF_API_ __attribute__((visibility("default"), nothrow))

/* PROF_BEGIN for a name made at run time. */
PROF_API_ void prof_begin(const char *name);

/* PROF_END for a name made at run time. NULL ends the innermost zone. */
PROF_API_ void prof_end(const char *name);

/* Where the calling thread is now. The path is valid on any thread and for good: after
 * prof_reset(), after its thread has ended, and in children that are forked later. */
PROF_API_ ProfPath prof_path(void);

/* From now on the calling thread runs `fiber`: any address that stands for a fiber, coroutine or
 * task, which has open zones of its own. NULL is the thread itself. Switch away from a fiber before
 * another thread can resume it. Its zones are filed on the track where the outermost began, and
 * also have the metric "active_time", which leaves out the time spent suspended. */
PROF_API_ void prof_fiber_switch(const void *fiber);

/* The fiber is over, and its address may be used again. Zones that it left open are closed, as
 * losses. If it is running on this thread, the thread goes on as itself. */
PROF_API_ void prof_fiber_end(const void *fiber);

/* The innermost zone has handled `n` more items. Reports then give the time per item, for it and
 * for the zones inside it that have no items of their own. */
PROF_API_ void prof_items(uint64_t n);

/* Puts text on this one call of the innermost zone. A call's notes are joined by "; ", up to 256
 * bytes. The latest calls keep theirs, and so does the slowest. */
PROF_API_ void prof_note(const char *text);

/* Records a span: `ns` nanoseconds that were measured elsewhere. It is filed under the open zone
 * and is no part of that zone's time. 2^60 ns (36 years) or more is reported as a loss. */
PROF_API_ void prof_record(const char *name, uint64_t ns);

/* A span that is timed from here until prof_span_end(), which any thread may call, once. It is
 * filed under the zone that is open here. One that never ends is not recorded. */
PROF_API_ ProfSpan prof_span_begin(const char *name);
PROF_API_ void prof_span_end(ProfSpan span);

/* Records one value of a quantity, on the calling thread and under no zone. NaN and infinities are
 * reported as losses, and change no figure. */
PROF_API_ void prof_counter(const char *name, double value);

/* An iteration or frame has ended, on every thread and device. Each series gets the metric
 * "iteration_time": the sum of its calls that ended in one iteration. */
PROF_API_ void prof_iteration(void);

/* Describes whatever has that name, now or later. NULL or "" removes the description. */
PROF_API_ void prof_describe(const char *name, const char *text);

/* Names the calling thread; the default is the name that the system gives it. Call it before the
 * thread's first zone ends: zones that ended earlier may stay under the earlier name. */
PROF_API_ void prof_thread_name(const char *name);

/* Both act on the whole process, and do not nest. What began before a pause is recorded whole.
 * What begins during one is not, and its end is silent. */
PROF_API_ void prof_pause(void);
PROF_API_ void prof_resume(void);

/* Forgets every figure and loss, on all threads and devices. Open zones and spans are timed from
 * now. Instruments and descriptions stay, as do the losses that are about the machine. */
PROF_API_ void prof_reset(void);

/* Measures `metric` around every zone that begins from now on. `read` returns a running total; it
 * is called with `data` on the zone's thread, at the begin and at the end, and must not throw.
 * Views scale the units "ns" and "B"; NULL is "count". With a NULL `read`, `metric` names a
 * built-in instrument, such as "cpu_time".
 *
 * Fails with -EEXIST if it is on already; -EINVAL for a name that is empty, too long, libprof's
 * own, known with another unit or, with a NULL `read`, not built in; -ENOSPC past 1,024 metrics;
 * -ENOMEM; and the system's reason if the machine cannot give it. */
PROF_API_ int prof_instrument_add(const char *metric, const char *unit, uint64_t (*read)(void *),
                                  void *data);

/* Its figures stay. Once this has returned 0 or -ENOENT, `read` is neither running nor called.
 * Fails with -ENOENT if it is not on, and with -EBUSY, to be called again, if another thread has
 * been inside `read` for a second or `read` itself is the caller. */
PROF_API_ int prof_instrument_remove(const char *metric);

/* The last three first collect the OpenCL commands that have finished. Under PROF_OFF=1 they write
 * nothing and find nothing. */

/* Prints the call trees so far, in first-call order. NULL is stderr. */
PROF_API_ int prof_print(FILE *out, unsigned flags);

/* Saves everything so far as CSV, and replaces `path` atomically. A file that is too large for the
 * viewer and prof-cli to open is saved all the same, with a warning on stderr. */
PROF_API_ int prof_save_csv(const char *path);

/* Sums one path, such as "frame/solve", over all threads, devices and variants. "./solve" starts
 * from the caller's open zone, and a '/' or '\' inside a name has '\' before it. A NULL metric is
 * "time"; a counter's is "value". Pass sizeof *out. With no match it gives -ENOENT and zeroes. */
PROF_API_ int prof_query(const char *path, const char *metric, ProfStats *out, size_t out_size);

/* The rest serves the macros above. Names that end in an underscore are not for direct use. */

typedef struct ProfSite_ {
    uint32_t version;
    uint32_t line;
    const char *name; /* NULL for a name made at run time */
    const char *file; /* or NULL */
    uint64_t cache;   /* the library's; starts as zero */
} ProfSite_;

/* Its `site` has version 2. */
typedef struct ProfFunctionSite_ {
    ProfSite_ site;
    const char *signature; /* NULL in C */
} ProfFunctionSite_;

extern __attribute__((visibility("default"))) int prof_off_;
PROF_API_ uint64_t prof_site_begin_(ProfSite_ *site);
PROF_API_ void prof_site_end_(ProfSite_ *site);
PROF_API_ uint64_t prof_site_begin_under_(ProfSite_ *site, ProfPath path);
PROF_API_ void prof_token_end_(uint64_t token);
PROF_API_ uint64_t prof_text_begin_(const char *name, ProfSite_ *site);
PROF_API_ uint64_t prof_bytes_begin_(const char *name, size_t length, ProfSite_ *site);

PROF_INLINE_ uint64_t prof_scope_text_(const char *name, ProfSite_ *site)
{
    return prof_text_begin_(name, site);
}

PROF_INLINE_ void prof_scope_cleanup_(const uint64_t *token)
{
    if (__builtin_expect(*token != 0, 1))
        prof_token_end_(*token);
}

/* A function, so that OpenMP's default(none) has no variable to object to. */
PROF_INLINE_ int prof_is_on_(void)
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
#define PROF_FUNCTION_SITE_()                                                        \
    __extension__({                                                                  \
        static ProfFunctionSite_ prof_site_ = {{2, __LINE__, __func__, __FILE__, 0}, \
                                               PROF_SIGNATURE_};                     \
        &prof_site_.site;                                                            \
    })
#define PROF_JOIN_(prefix, id) prefix##id
#define PROF_TOKEN_(begin, id)                                                       \
    __attribute__((cleanup(prof_scope_cleanup_), unused)) const uint64_t PROF_JOIN_( \
        prof_token_, id) = prof_is_on_() ? (begin) : 0
#define PROF_CALL_(function, name)      \
    do {                                \
        if (prof_is_on_())              \
            function(PROF_SITE_(name)); \
    } while (0)

#ifdef __cplusplus
}

#define PROF_SIGNATURE_ __PRETTY_FUNCTION__

extern "C++" {
template <typename Text>
PROF_INLINE_ uint64_t prof_scope_text_(const Text &name, ProfSite_ *site,
                                       typename Text::size_type = 0)
{
    return prof_bytes_begin_(name.data(), name.size(), site);
}
}
#else
#define PROF_SIGNATURE_ NULL
#endif

#else /* PROF_DISABLE */

#define PROF_SCOPE(name) ((void)sizeof("" name))
#define PROF_FUNCTION() ((void)0)
#define PROF_SCOPE_UNDER(path, name) (0 ? (void)(path) : (void)sizeof("" name))
#define PROF_SCOPE_TEXT(...) (0 ? (void)(__VA_ARGS__) : (void)0)
#define PROF_BEGIN(name) ((void)sizeof("" name))
#define PROF_END(name) ((void)sizeof("" name))

/* clang-format off */
PROF_INLINE_ void prof_begin(const char *name) { (void)name; }
PROF_INLINE_ void prof_end(const char *name) { (void)name; }
PROF_INLINE_ ProfPath prof_path(void) { return 0; }
PROF_INLINE_ void prof_fiber_switch(const void *fiber) { (void)fiber; }
PROF_INLINE_ void prof_fiber_end(const void *fiber) { (void)fiber; }
PROF_INLINE_ void prof_items(uint64_t n) { (void)n; }
PROF_INLINE_ void prof_note(const char *text) { (void)text; }
PROF_INLINE_ void prof_record(const char *name, uint64_t ns) { (void)name; (void)ns; }
PROF_INLINE_ void prof_span_end(ProfSpan span) { (void)span; }
PROF_INLINE_ void prof_counter(const char *name, double value) { (void)name; (void)value; }
PROF_INLINE_ void prof_iteration(void) {}
PROF_INLINE_ void prof_describe(const char *name, const char *text) { (void)name; (void)text; }
PROF_INLINE_ void prof_thread_name(const char *name) { (void)name; }
PROF_INLINE_ void prof_pause(void) {}
PROF_INLINE_ void prof_resume(void) {}
PROF_INLINE_ void prof_reset(void) {}
PROF_INLINE_ int prof_instrument_remove(const char *metric) { (void)metric; return 0; }
PROF_INLINE_ int prof_print(FILE *out, unsigned flags) { (void)out; (void)flags; return 0; }
PROF_INLINE_ int prof_save_csv(const char *path) { (void)path; return 0; }
/* clang-format on */

PROF_INLINE_ void prof_zero_(void *memory, size_t size)
{
    while (memory && size > 0)
#ifdef __cplusplus
        static_cast<char *>(memory)[--size] = 0;
#else
        ((char *)memory)[--size] = 0;
#endif
}

PROF_INLINE_ ProfSpan prof_span_begin(const char *name)
{
    ProfSpan none;
    (void)name;
    prof_zero_(&none, sizeof none);
    return none;
}

PROF_INLINE_ int prof_instrument_add(const char *metric, const char *unit,
                                     uint64_t (*reader)(void *), void *data)
{
    (void)metric, (void)unit, (void)reader, (void)data;
    return 0;
}

PROF_INLINE_ int prof_query(const char *path, const char *metric, ProfStats *out, size_t out_size)
{
    (void)path, (void)metric;
    prof_zero_(out, out_size);
    return -ENOENT;
}

/* An unoptimised build keeps the texts that it passes to a function, so these do not pass them.
 * Arguments keep their side effects. */
#ifdef __GNUC__
#define PROF_DROP_(...) (__builtin_constant_p((__VA_ARGS__)) ? "" : (__VA_ARGS__))
#else
#define PROF_DROP_(...) (__VA_ARGS__)
#endif
#define prof_begin(...) prof_begin(PROF_DROP_(__VA_ARGS__))
#define prof_end(...) prof_end(PROF_DROP_(__VA_ARGS__))
#define prof_note(...) prof_note(PROF_DROP_(__VA_ARGS__))
#define prof_span_begin(...) prof_span_begin(PROF_DROP_(__VA_ARGS__))
#define prof_thread_name(...) prof_thread_name(PROF_DROP_(__VA_ARGS__))
#define prof_record(name, ...) prof_record(PROF_DROP_(name), __VA_ARGS__)
#define prof_counter(name, ...) prof_counter(PROF_DROP_(name), __VA_ARGS__)
#define prof_describe(name, ...) prof_describe(PROF_DROP_(name), PROF_DROP_(__VA_ARGS__))
#define prof_save_csv(...) prof_save_csv(PROF_DROP_(__VA_ARGS__))
#define prof_instrument_remove(...) prof_instrument_remove(PROF_DROP_(__VA_ARGS__))
#define prof_instrument_add(metric, unit, ...) \
    prof_instrument_add(PROF_DROP_(metric), PROF_DROP_(unit), __VA_ARGS__)
#define prof_query(path, metric, ...) prof_query(PROF_DROP_(path), PROF_DROP_(metric), __VA_ARGS__)

#endif /* PROF_DISABLE */
#endif /* PROF_H */
