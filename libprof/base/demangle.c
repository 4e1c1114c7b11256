#include "base/demangle.h"

#include "base/own-stack.h"

#include <string.h>
#include <ucontext.h>

#ifdef PROF_HAS_LIBIBERTY
#define HAVE_DECL_BASENAME 1 /* or its header would declare another */
#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif
#endif

/* The demangler of GCC's C++ runtime, in the form that needs no malloc(). Returns 0 on success. */
int __gcclibcxx_demangle_callback(const char *mangled,
                                  void (*append)(const char *piece, size_t length, void *data),
                                  void *data);

/* It refuses a longer symbol. libiberty's can be told not to, but spells a few names differently,
 * so it gets only those. */
#define MAX_SHORT_SYMBOL 1024
#define MAX_SYMBOL ((size_t)256 << 10)
#define MAX_STACK ((size_t)1 << 30)

#define LOWER_CASE_NAME "abcdefghijklmnopqrstuvwxyz0123456789_$"

typedef struct {
    const char *stem;
    char *name;
    size_t length;
    volatile bool is_done;
    ucontext_t way_out;
} Demangling;

static bool append(Demangling *work, const char *piece, size_t length)
{
    size_t room = PROF_MAX_FUNCTION_NAME - 1 - work->length;
    size_t used = length < room ? length : room;
    *(char *)mempcpy(work->name + work->length, piece, used) = '\0';
    work->length += used;
    return used == length;
}

/* A name can double with every few bytes of its symbol, so the demangler is left when there is no
 * more room. Not by longjmp(), which sanitizers intercept and expect on the thread's own stack. */
static void append_or_leave(const char *piece, size_t length, void *data)
{
    Demangling *work = data;
    if (!append(work, piece, length)) {
        work->is_done = true;
        setcontext(&work->way_out);
    }
}

static bool demangle_short(Demangling *work)
{
#ifdef PROF_LACKS_DEMANGLER
    (void)work, (void)append_or_leave;
    return false;
#else
    getcontext(&work->way_out);
    return work->is_done || __gcclibcxx_demangle_callback(work->stem, append_or_leave, work) == 0;
#endif
}

#ifdef PROF_HAS_LIBIBERTY

static void run_libiberty(void *data)
{
    /* The name will be cut short, and its return type might be all that is left. */
    const int options = DMGL_PARAMS | DMGL_NO_RECURSE_LIMIT | DMGL_RET_DROP;
    Demangling *work = data;
    getcontext(&work->way_out);
    if (!work->is_done)
        work->is_done = cplus_demangle_v3_callback(work->stem, options, append_or_leave, work);
}

/* An upper bound. The demangler recurses, and keeps its tables on the stack. One has up to four
 * entries for each pair of a template (I) and a reference to a parameter (RT, OT, RS or OS). */
static size_t stack_needed(const char *stem, size_t length)
{
    size_t templates = 0, references = 0;
    for (const char *c = stem; *c; c++) {
        templates += *c == 'I';
        references += (*c == 'R' || *c == 'O') && (c[1] == 'T' || c[1] == 'S');
    }
    return ((size_t)2 << 20) + 1024 * length + 64 * templates * references;
}

static bool demangle_long(Demangling *work, size_t length)
{
    size_t stack = stack_needed(work->stem, length);
    return stack <= MAX_STACK && prof_call_on_new_stack(stack, run_libiberty, work) &&
           work->is_done;
}

#else

static bool demangle_long(Demangling *work, size_t length)
{
    (void)work, (void)length;
    return false;
}

#endif

static bool demangle_cxx(Demangling *work, const char *symbol, size_t length)
{
    static char stem[MAX_SYMBOL + 1];
    if (!prof_symbol_is_cxx(symbol) || length > MAX_SYMBOL)
        return false;
    *(char *)mempcpy(stem, symbol, length) = '\0';
    work->stem = stem;
    return length <= MAX_SHORT_SYMBOL ? demangle_short(work) : demangle_long(work, length);
}

static size_t fortran_name_length(const char *text)
{
    return *text >= 'a' && *text <= 'z' ? strspn(text, LOWER_CASE_NAME) : 0;
}

static void append_scope(Demangling *work, const char *name, size_t length)
{
    append(work, name, length);
    append(work, "::", 2);
}

/* __module_MOD_procedure, or __module.submodule_MOD_procedure. C reserves such names. */
static bool demangle_gfortran(Demangling *work, const char *symbol, const char *end)
{
    const char *mark = strncmp(symbol, "__", 2) == 0 ? strstr(symbol, "_MOD_") : NULL;
    const char *procedure = mark ? mark + strlen("_MOD_") : end;
    if (procedure >= end)
        return false;
    for (const char *scope = symbol + 2; scope <= mark;) {
        size_t length = fortran_name_length(scope);
        if (length > 0 && scope + length == mark + 1)
            length--;
        else if (length == 0 || scope[length] != '.')
            return false;
        append_scope(work, scope, length);
        scope += length + 1;
    }
    append(work, procedure, (size_t)(end - procedure));
    return work->length > (size_t)(end - procedure);
}

/* _Q, then any modules (M), submodules (S) and hosts (F), then the procedure (P). */
static bool demangle_flang(Demangling *work, const char *symbol, const char *end)
{
    if (strncmp(symbol, "_Q", 2) != 0)
        return false;
    for (const char *tag = symbol + 2; tag < end && strchr("MSFP", *tag);) {
        size_t length = fortran_name_length(tag + 1);
        if (*tag == 'P')
            return length > 0 && tag + 1 + length == end && append(work, tag + 1, length);
        if (length > 0)
            append_scope(work, tag + 1, length);
        tag += 1 + length;
    }
    return false;
}

void prof_demangle(const char *symbol, char name[PROF_MAX_FUNCTION_NAME])
{
    size_t length = prof_symbol_stem_length(symbol);
    Demangling work = {0};
    work.name = name;
    if (demangle_cxx(&work, symbol, length) || demangle_gfortran(&work, symbol, symbol + length) ||
        demangle_flang(&work, symbol, symbol + length))
        return;
    work.length = 0;
    append(&work, symbol, length);
}
