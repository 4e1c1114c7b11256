#include "snapshot/report/exclusions.h"

#include <stdlib.h>
#include <string.h>

/* The known cost of a call is a lower bound, which leaves out the hooks. So a function whose own
 * work is up to this many times that cost is still mostly overhead. */
#define MAX_WORK_IN_COSTS 4
#define INNER_COST_WITH_HOOKS 1.5
#define LEAST_SHARE_OF_ONE 0.0001
#define LEAST_SHARE_OF_ALL 0.01
#define MAX_FUNCTIONS 1000
#define MAX_FUNCTIONS_ON_TERMINAL 40

typedef struct {
    const char *start, *end;
} Range;

static bool is_too_short(const ProfNode *node, double cost)
{
    ProfNodeOverhead overhead = prof_node_overhead(node);
    double calls = (double)node->figures->count;
    return node->figures->is_instrumented &&
           calls * cost >= LEAST_SHARE_OF_ONE * (double)node->root->time &&
           (double)node->time - overhead.own - INNER_COST_WITH_HOOKS * overhead.inner <=
               MAX_WORK_IN_COSTS * calls * cost;
}

static int compare_calls(const void *a, const void *b)
{
    uint64_t first = (*(const ProfNode *const *)a)->figures->count,
             second = (*(const ProfNode *const *)b)->figures->count;
    return (first < second) - (first > second);
}

/* Where the brackets that close at `close` open. */
static const char *find_opening(const char *name, const char *close, char open)
{
    const char *at = close;
    for (int depth = 0; at > name && (depth += (*at == *close) - (*at == open)) > 0;)
        at--;
    return at;
}

/* A function's name without its return type, its own template arguments and its parameters. */
static Range plain_name(const char *name)
{
    const char *close = strrchr(name, ')');
    Range range = {name, close ? find_opening(name, close, '(') : name + strlen(name)};
    const char *operator_at = strstr(name, "operator");
    if (range.end == name)
        return (Range){name, name + strlen(name)};
    if (!operator_at && range.end[-1] == '>')
        range.end = find_opening(name, range.end - 1, '<');
    int depth = 0;
    for (const char *at = name; at < range.end && at != operator_at; at++) {
        depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
        if (*at == ' ' && depth == 0 && strncmp(at, " const::", strlen(" const::")) != 0)
            range.start = at + 1;
    }
    return range;
}

static const char *library_prefix_of(Range name)
{
    static const char *const prefixes[] = {"std::", "__gnu_cxx::"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(name.start, prefixes[i], strlen(prefixes[i])) == 0)
            return prefixes[i];
    return NULL;
}

/* `list` starts with a comma, so that its first item is found like the others. */
static void add_once(char **list, char *item, ProfPage *page)
{
    const char *at = item && *list ? *list : "";
    while (*at && (at = strstr(at + 1, item)) && !(at[-1] == ',' && strchr(",", at[strlen(item)])))
        continue;
    if (item && (!at || !*at))
        prof_page_append(page, list, ",%s", item);
    free(item);
}

/* Only ASCII that is safe in single quotes is kept. A glob's ? stands for a comma. */
static char *dup_pattern(Range name, ProfPage *page)
{
    char *pattern = NULL;
    if (library_prefix_of(name))
        prof_page_append(page, &pattern, "%s*", library_prefix_of(name));
    for (const char *at = name.start; at < name.end && !library_prefix_of(name); at++) {
        bool is_plain = *at >= ' ' && *at <= '~';
        prof_page_append(page, &pattern, "%s%c", is_plain && strchr("*?[\\", *at) ? "\\" : "",
                         !is_plain           ? '*'
                         : strchr(",'", *at) ? '?'
                                             : *at);
    }
    return pattern;
}

/* gcc looks for a part of the name as the source spells it, so all up to the last of a class's
 * template arguments is left out. Returns (nullable): a lambda has no such name. */
static char *dup_for_gcc(Range name, ProfPage *page)
{
    const char *end = name.start + strcspn(name.start, "@#[");
    name.end = end < name.end && *end != '[' ? end : name.end;
    for (const char *at = name.start; at + 2 < name.end; at++)
        if (strchr(">)", *at) && strncmp(at + 1, "::", 2) == 0)
            name.start = at + (*at == ')');
    for (const char *at = name.start; at < name.end; at++)
        if (*at < ' ' || *at > '~' || strchr(",'{+", *at) ||
            strncmp(at, "lambda", strlen("lambda")) == 0)
            return NULL;
    char *text = NULL;
    prof_page_append(page, &text, "%.*s", (int)(name.end - name.start), name.start);
    return text;
}

/* On a terminal the quoted value goes on over several lines, in a way that a shell joins again. */
static void write_setting(const char *name, const char *list, ProfPage *page)
{
    const size_t around = strlen("''\\");
    size_t used = (size_t)fprintf(page->out, "%s=", name);
    for (const char *rest = list + 1; *rest; used = 0) {
        size_t length = strlen(rest), room = prof_page_room_after(page, used + around);
        if (length > room) {
            const char *comma = memrchr(rest, ',', room);
            length = comma ? (size_t)(comma + 1 - rest) : used > 0 ? 0 : room + (room == 0);
        }
        if (length > 0)
            fprintf(page->out, "'%.*s'", (int)length, rest);
        rest += length;
        fputs(*rest ? "\\" : "", page->out);
        prof_page_end_line(page);
    }
}

static void write_advice(const ProfNode **functions, size_t count, double overhead, ProfPage *page)
{
    char *patterns = NULL, *for_gcc = NULL;
    bool has_library = false;
    for (size_t i = 0; i < count; i++) {
        Range name = plain_name(functions[i]->name);
        has_library |= library_prefix_of(name) != NULL;
        add_once(&patterns, dup_pattern(name, page), page);
        add_once(&for_gcc, library_prefix_of(name) ? NULL : dup_for_gcc(name, page), page);
    }
    prof_page_end_line(page);
    prof_page_wrap(
        page,
        "%zu %s mostly overhead, and timing %s took at least %s. To leave %s out, run with:", count,
        count > 1 ? "functions are" : "function is", count > 1 ? "them" : "it",
        prof_format_duration(overhead).text, count > 1 ? "them" : "it");
    if (patterns)
        write_setting("PROF_EXCLUDE", patterns, page);
    prof_page_wrap(
        page, "It is cheaper still to build with clang's -finstrument-functions-after-inlining%s",
        for_gcc || has_library ? ", or with gcc's:" : "");
    if (has_library)
        prof_page_wrap(page, "-finstrument-functions-exclude-file-list=/include/c++/");
    if (for_gcc)
        write_setting("-finstrument-functions-exclude-function-list", for_gcc, page);
    free(patterns);
    free(for_gcc);
}

void prof_exclusions_write(const ProfSnapshot *snapshot, const ProfTree *by_name, ProfPage *page)
{
    const ProfNode *threads = by_name->top->first_child;
    double cost = 0, overhead = 0;
    for (const ProfRun *run = snapshot->runs; run; run = run->next)
        if (run->overhead.around > 0 && (cost == 0 || run->overhead.around < cost))
            cost = run->overhead.around;
    if (cost == 0 || !threads || threads->kind != PROF_KIND_THREAD)
        return;
    const ProfNode **functions = calloc(by_name->node_count, sizeof(ProfNode *));
    if (!functions) {
        page->has_failed = true;
        return;
    }
    size_t count = 0;
    PROF_FOR_EACH_CHILD (node, threads)
        if (is_too_short(node, cost))
            functions[count++] = node;
    qsort(functions, count, sizeof(ProfNode *), compare_calls);
    size_t found = count < MAX_FUNCTIONS ? count : MAX_FUNCTIONS;
    count = page->options->height > 0 && found > MAX_FUNCTIONS_ON_TERMINAL
                ? MAX_FUNCTIONS_ON_TERMINAL
                : found;
    for (size_t i = 0; i < count; i++)
        overhead += cost * (double)functions[i]->figures->count;
    if (count > 0 && overhead >= LEAST_SHARE_OF_ALL * (double)threads->time) {
        write_advice(functions, count, overhead, page);
        if (count < found)
            prof_page_wrap(page, "--all lists %zu more. Or set PROF_THROTTLE=1 in place of a list.",
                           found - count);
    }
    free(functions);
}
