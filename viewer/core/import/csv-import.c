#include "core/import/csv-import.h"

#include "core/import/numbers.h"
#include "core/import/table-reader.h"
#include "core/source.h"
#include "snapshot/path.h"
#include "snapshot/text.h"

#include <glib/gi18n.h>
#include <math.h>

/* A path adds a node for each of its names, so a small file could otherwise fill the memory. */
#define MOST_NODES 1000000
#define MOST_RUNS 10000
#define MOST_METRICS 2048

/* Those up to TOTAL are required. From COUNT to STDDEV they are numbers. */
typedef enum {
    PATH,
    KIND,
    METRIC,
    TRACK,
    COUNT,
    TOTAL,
    MIN_VALUE,
    MAX_VALUE,
    ITEMS,
    OPEN,
    EXACT,
    MEAN,
    STDDEV,
    UNIT,
    VARIANT,
    PROGRAM,
    RUN_ID,
    HISTOGRAM,
    COLUMN_COUNT,
} Column;

static const char *const titles[COLUMN_COUNT + 1] = {
    "path", "kind",  "metric", "track",  "count", "total",   "min",     "max",    "items",
    "open", "exact", "mean",   "stddev", "unit",  "variant", "program", "run_id", "histogram"};

typedef struct {
    ProfSnapshot *snapshot;
    ProfNumberStyle style;
    GHashTable *runs, *roots;
    ProfRun **last_run;
} Importer;

G_GNUC_PRINTF(2, 3) static gboolean refuse(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error,
                      g_error_new_valist(G_IO_ERROR, G_IO_ERROR_INVALID_DATA, format, arguments));
    va_end(arguments);
    return FALSE;
}

/* Without the ' that kept a spreadsheet from running it. */
static const char *text_of(const char *cell)
{
    return cell + (*cell == '\'');
}

static gboolean is_word(const char *cell, const char *word)
{
    g_autofree char *bare = g_strstrip(g_strdup(cell));
    return g_ascii_strcasecmp(bare, word) == 0;
}

static gboolean is_whole(const char *const *cells, Column column)
{
    return column < MEAN && (column == COUNT || !is_word(cells[KIND], "counter"));
}

static gboolean learn_style(const char *const *cells, gpointer data, GError **error G_GNUC_UNUSED)
{
    for (Column column = COUNT; column <= STDDEV; column++)
        if (strpbrk(cells[column], ".,"))
            prof_number_style_learn(&((Importer *)data)->style, cells[column],
                                    is_whole(cells, column));
    return TRUE;
}

static gboolean read_bound(const char **text, const char *follower, uint64_t *value)
{
    char *end;
    *value = g_ascii_strtoull(*text, &end, 10);
    gboolean is_read = g_ascii_isdigit(**text) && g_str_has_prefix(end, follower);
    *text = is_read ? end + strlen(follower) : end;
    return is_read;
}

static gboolean read_histogram(const char *text, GArray *buckets, GError **error)
{
    for (ProfBucket bucket, last = {0}; *(text += strspn(text, " ")); last = bucket) {
        if (!read_bound(&text, "..", &bucket.low) || !read_bound(&text, "=", &bucket.high) ||
            !read_bound(&text, "", &bucket.count) || bucket.low > bucket.high ||
            bucket.high > INT64_MAX || bucket.count == 0 || bucket.count > (uint64_t)1 << 48 ||
            (buckets->len > 0 && bucket.low <= last.high))
            return refuse(error, _("its histogram is damaged"));
        g_array_append_val(buckets, bucket);
    }
    return TRUE;
}

static uint64_t bounded(long double value)
{
    return (uint64_t)fminl(fmaxl(value, 0), INT64_MAX);
}

static void fill_figures(ProfNode *calls, const ProfNumber *numbers, const char *const *cells)
{
    ProfFigures *figures = &calls->figures;
    figures->count = bounded(numbers[COUNT].value);
    figures->items = bounded(numbers[ITEMS].value);
    figures->open = bounded(numbers[OPEN].value);
    figures->open_calls = figures->open > 0;
    if (figures->count == 0)
        return;
    long double count = figures->count, mean = numbers[TOTAL].value / count;
    long double min = *cells[MIN_VALUE] ? fminl(numbers[MIN_VALUE].value, mean) : mean;
    long double max = *cells[MAX_VALUE] ? fmaxl(numbers[MAX_VALUE].value, mean) : mean;
    long double spread = fminl(fabsl(numbers[STDDEV].value), max - min);
    figures->inexact |= !*cells[MIN_VALUE] || !*cells[MAX_VALUE];
    if (calls->kind == PROF_KIND_COUNTER) {
        calls->values = (ProfValues){figures->count,         (double)min, (double)max,
                                     (double)mean,           0,           numbers[TOTAL].value,
                                     spread * spread * count};
        return;
    }
    figures->min = bounded(min);
    figures->max = bounded(ceill(max));
    figures->total = (ProfWide)fminl(numbers[TOTAL].value, count * figures->max);
    figures->squares = (ProfWide)fminl(roundl(count * (mean * mean + spread * spread)), 0x1p127L);
}

static gboolean read_figures(const Importer *self, const char *const *cells, ProfNode *calls,
                             GError **error)
{
    ProfNumber numbers[COLUMN_COUNT];
    for (Column column = COUNT; column <= STDDEV; column++) {
        if (column <= TOTAL && !*cells[column])
            return refuse(error, _("its “%s” is empty"), titles[column]);
        if (!prof_number_parse(&self->style, cells[column], is_whole(cells, column),
                               &numbers[column], error)) {
            g_prefix_error(error, _("in the column “%s”, "), titles[column]);
            return FALSE;
        }
        calls->figures.inexact |= numbers[column].is_rounded && is_whole(cells, column);
    }
    calls->figures.inexact |= *cells[EXACT] && numbers[EXACT].value == 0;
    fill_figures(calls, numbers, cells);
    return TRUE;
}

static ProfRun *obtain_run(Importer *self, const char *const *cells)
{
    g_autofree char *key = g_strconcat(cells[RUN_ID], "\n", cells[PROGRAM], NULL);
    ProfRun *run = g_hash_table_lookup(self->runs, key);
    if (run)
        return run;
    run = *self->last_run = g_new0(ProfRun, 1);
    self->last_run = &run->next;
    run->rank = -1;
    run->state = PROF_RUN_EXITED;
    prof_text_copy_valid(run->id, sizeof run->id, cells[RUN_ID], strlen(cells[RUN_ID]));
    const char *program = text_of(cells[PROGRAM]);
    prof_text_copy_valid(run->program, sizeof run->program, program, strlen(program));
    g_hash_table_insert(self->runs, g_steal_pointer(&key), run);
    return run;
}

/* "worker #2" is one of the threads named "worker". */
static char *dup_track_name(const char *label)
{
    const char *number = g_strrstr(label, " #");
    gboolean is_numbered =
        number && g_ascii_string_to_unsigned(number + 2, 10, 2, G_MAXUINT, NULL, NULL);
    return g_strndup(label, is_numbered ? (size_t)(number - label) : strlen(label));
}

static ProfNode *obtain_root(Importer *self, const char *const *cells, ProfKind kind)
{
    const ProfRun *run = obtain_run(self, cells);
    const char *label = text_of(cells[TRACK]);
    g_autofree char *key = g_strdup_printf("%p %d %s", (const void *)run, kind, label);
    ProfNode *root = g_hash_table_lookup(self->roots, key);
    if (root)
        return root;
    ProfTree *tree = self->snapshot->tracks;
    root = prof_expect_memory(prof_tree_append(tree, tree->top, kind, label));
    root->run = run;
    root->track_name = dup_track_name(label);
    g_hash_table_insert(self->roots, g_steal_pointer(&key), root);
    return root;
}

static ProfNode *obtain_node(Importer *self, const char *const *cells, ProfKind kind)
{
    ProfTree *tree = self->snapshot->tracks;
    gboolean is_command = prof_kind_is_command(kind);
    ProfPath path = {0};
    ProfNode *node =
        prof_path_parse(&path, text_of(cells[PATH])) == 0
            ? obtain_root(self, cells, is_command ? PROF_KIND_DEVICE : PROF_KIND_THREAD)
            : NULL;
    for (size_t i = 0; i < path.count; i++) {
        ProfKind outer = is_command ? PROF_KIND_PATH : PROF_KIND_ZONE;
        node = prof_tree_child(tree, node, i + 1 < path.count ? outer : kind, path.names[i]);
    }
    prof_path_clear(&path);
    return kind == PROF_KIND_KERNEL && *cells[VARIANT]
               ? prof_tree_child(tree, node, PROF_KIND_VARIANT, text_of(cells[VARIANT]))
               : node;
}

static gboolean add_series(ProfNode *node, const char *const *cells, const ProfNode *calls,
                           GError **error)
{
    const char *name = text_of(cells[METRIC]);
    gboolean is_own = node->kind == PROF_KIND_COUNTER || is_word(name, PROF_METRIC_TIME);
    guint metrics = 0;
    for (const ProfMetric *metric = node->metrics; metric; metric = metric->next)
        metrics++;
    if (is_own ? prof_node_has_calls(node) : prof_node_find_metric(node, name) != NULL)
        return refuse(error, _("an earlier row has the same path, metric, track and run"));
    if (!*name || metrics >= MOST_METRICS)
        return refuse(error, _("its metric is empty, or is one too many for its path"));
    ProfMetric metric = {.figures = calls->figures, .name = name, .unit = text_of(cells[UNIT])};
    prof_expect_true(is_own ? prof_node_absorb(node, calls)
                            : prof_node_absorb_metric(node, &metric));
    return TRUE;
}

static gboolean import_row(const char *const *cells, gpointer data, GError **error)
{
    static const ProfKind kinds[] = {PROF_KIND_ZONE,     PROF_KIND_SPAN,    PROF_KIND_KERNEL,
                                     PROF_KIND_TRANSFER, PROF_KIND_COMMAND, PROF_KIND_COUNTER};
    Importer *self = data;
    size_t which = 0;
    while (which < G_N_ELEMENTS(kinds) && !is_word(cells[KIND], prof_kind_name(kinds[which])))
        which++;
    /* A row with neither is a note or a sum that someone has added. */
    if (is_word(cells[KIND], "loss") || (!*cells[KIND] && !*cells[PATH]))
        return TRUE;
    if (which == G_N_ELEMENTS(kinds))
        return refuse(error, _("its kind is none of zone, span, kernel, transfer, command, counter "
                               "and loss"));
    if (self->snapshot->tracks->node_count > MOST_NODES ||
        g_hash_table_size(self->runs) > MOST_RUNS)
        return refuse(error, _("there are more than %d paths or %d runs"), MOST_NODES, MOST_RUNS);

    ProfNode calls = {.kind = kinds[which]};
    g_autoptr(GArray) buckets = g_array_new(FALSE, FALSE, sizeof(ProfBucket));
    if (!read_figures(self, cells, &calls, error) ||
        !read_histogram(cells[HISTOGRAM], buckets, error))
        return FALSE;
    if (calls.figures.count > 0 && calls.kind != PROF_KIND_COUNTER) {
        calls.figures.buckets = (ProfBucket *)buckets->data;
        calls.figures.bucket_count = buckets->len;
    }
    if (!prof_node_has_calls(&calls))
        return TRUE;
    ProfNode *node = obtain_node(self, cells, calls.kind);
    return node ? add_series(node, cells, &calls, error)
                : refuse(error, _("its path is empty, or longer than any that libprof records"));
}

ProfSnapshot *prof_csv_import_text(const char *text, size_t length, ProfJob *job, GError **error)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (!g_utf8_validate_len(text, length, NULL)) {
        refuse(error, _("it is not UTF-8 text. In a spreadsheet, save it as “CSV UTF-8”"));
        return NULL;
    }
    size_t skipped = length >= 3 && memcmp(text, byte_order_mark, 3) == 0 ? 3 : 0;
    text += skipped;
    length -= skipped;

    g_autoptr(ProfSnapshot) snapshot = prof_expect_memory(prof_snapshot_new());
    g_autoptr(GHashTable) runs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) roots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Importer self = {snapshot, {0}, runs, roots, &snapshot->runs};
    ProfTableLayout layout = {titles, TOTAL + 1, 0};
    if (!prof_table_find(&layout, text, length, error) ||
        !prof_table_read(&layout, text, length, learn_style, &self, job, 0, 2, error))
        return NULL;
    self.style.has_point |= layout.separator == ',' && !self.style.has_comma;
    if (!prof_table_read(&layout, text, length, import_row, &self, job, 1, 2, error))
        return NULL;
    if (!snapshot->runs) {
        refuse(error, _("it has no rows with figures"));
        return NULL;
    }
    prof_node_add_up(snapshot->tracks->top);
    return g_steal_pointer(&snapshot);
}

static char *load(const char *path, size_t *length, GError **error)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GFileInfo) info =
        g_file_query_info(file, "standard::type,standard::size", 0, NULL, error);
    char *text = NULL;
    if (info && g_file_info_get_file_type(info) != G_FILE_TYPE_REGULAR)
        refuse(error, _("it is not a plain file"));
    else if (info && g_file_info_get_size(info) > (goffset)PROF_LARGEST_CSV_MIB << 20)
        refuse(error, _("it is larger than %d MiB"), PROF_LARGEST_CSV_MIB);
    else if (info)
        g_file_get_contents(path, &text, length, error);
    return text;
}

ProfSnapshot *prof_csv_import(const char *path, ProfJob *job, GError **error)
{
    size_t length;
    g_autofree char *text = load(path, &length, error), *name = g_filename_display_basename(path);
    ProfSnapshot *snapshot = text ? prof_csv_import_text(text, length, job, error) : NULL;
    if (!snapshot)
        g_prefix_error(error, _("Cannot read “%s”: "), name);
    return snapshot;
}
