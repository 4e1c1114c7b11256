#include "core/formats/csv/csv-import.h"

#include "core/base/input-errors.h"
#include "core/base/out-of-memory.h"
#include "core/formats/csv/csv-figures.h"
#include "core/formats/csv/csv-runs.h"
#include "core/formats/csv/sheet.h"
#include "snapshot/model/tally.h"
#include "snapshot/output/wording.h"

#include <glib/gi18n.h>
#include <math.h>

#define BIT PROF_CSV_BIT
#define KEYS (BIT(PATH) | BIT(NAME))
#define FIGURES (BIT(COUNT) | BIT(TOTAL) | BIT(MEAN))
#define IDENTITY (BIT(PATH) | BIT(KIND) | BIT(VARIANT) | BIT(TRACK) | BIT(RUN_ID))
#define VARIANT_DESCRIPTION_START "local_memory="

#define LOSS_ROW ((ProfKind)0)
#define UNKNOWN_KIND PROF_KIND_PATH

typedef struct {
    const ProfSheet *table;
    ProfNumberStyle *style;
    ProfTree *tree;
    ProfCsvRuns *runs;
    ProfCsvScratch scratch;
    GString *name;

    /* Without a `kind` column there are two passes: the primary rows come first, and give the kind
     * of the path that each row of a further metric belongs to. */
    gboolean wants_primary_rows, wants_metric_rows;

    gboolean has_left_out_functions;
} Importer;

static gboolean has(const Importer *self, uint64_t columns)
{
    return (self->table->present & columns) == columns;
}

/* Whether the row has a node's time or a counter's value, rather than a further metric. */
static gboolean is_primary_row(const ProfCsvRow *row)
{
    return !*row->cells[PROF_CSV_METRIC] ||
           prof_csv_is_word(row, PROF_CSV_METRIC, PROF_METRIC_TIME) ||
           (prof_csv_is_word(row, PROF_CSV_METRIC, PROF_METRIC_VALUE) &&
            !*row->cells[PROF_CSV_UNIT] && !*row->cells[PROF_CSV_HISTOGRAM]);
}

/* Guesses the row's kind from which of its cells are filled. */
static ProfKind infer_kind(const Importer *self, const ProfCsvRow *row)
{
    const char *const *cells = row->cells;
    if (!*cells[PROF_CSV_TOTAL] && !*cells[PROF_CSV_MEAN] && prof_csv_loss_cause(row))
        return LOSS_ROW;
    if (prof_csv_is_word(row, PROF_CSV_METRIC, PROF_METRIC_VALUE) ||
        (!has(self, BIT(METRIC)) && has(self, BIT(UNIT)) && !*cells[PROF_CSV_UNIT]))
        return PROF_KIND_COUNTER;
    if (*cells[PROF_CSV_VARIANT])
        return PROF_KIND_KERNEL;
    if (!is_primary_row(row))
        return UNKNOWN_KIND;
    if (has(self, BIT(SELF)) && !*cells[PROF_CSV_SELF])
        return PROF_KIND_SPAN;
    return has(self, BIT(SELF) | BIT(OPEN)) && !*cells[PROF_CSV_OPEN] ? PROF_KIND_COMMAND
                                                                      : PROF_KIND_ZONE;
}

/* 0 unless the row is of a kind with a metric of its own. A device's row has no path, which an
 * instrument's of that name has. */
static ProfKind kind_with_own_metric(const Importer *self, const ProfCsvRow *row)
{
    if (!has(self, BIT(KIND)) && *row->cells[PROF_CSV_ZONE_DEPTH])
        return PROF_KIND_FUNCTION;
    for (ProfKind kind = PROF_KIND_USAGE; kind <= PROF_KIND_LAST; kind++)
        if (has(self, BIT(KIND)) ? prof_csv_is_word(row, PROF_CSV_KIND, prof_kind_name(kind))
            : kind == PROF_KIND_USAGE
                ? !*row->cells[PROF_CSV_PATH] && prof_csv_usage(row) != PROF_USAGE_COUNT
                : prof_csv_is_word(row, PROF_CSV_METRIC, prof_tally_kind_metric(kind)))
            return kind;
    return 0;
}

static gboolean read_kind(const Importer *self, const ProfCsvRow *row, ProfKind *kind,
                          GError **error)
{
    *kind = has(self, BIT(KIND)) ? LOSS_ROW : infer_kind(self, row);
    if (!has(self, BIT(KIND)) || prof_csv_is_word(row, PROF_CSV_KIND, "loss"))
        return TRUE;
    for (*kind = PROF_KIND_ZONE; *kind <= PROF_KIND_COUNTER; ++*kind)
        if (*kind != PROF_KIND_VARIANT &&
            prof_csv_is_word(row, PROF_CSV_KIND, prof_kind_name(*kind)))
            return TRUE;
    return prof_set_invalid_data(
        error, _("its kind is not one that libprof writes, such as zone, kernel or loss"));
}

/* Unescapes the first name of `path` into `self->name`. Returns the rest of the path, or NULL after
 * the last name. */
static const char *read_path_name(Importer *self, const char *path)
{
    g_string_truncate(self->name, 0);
    for (;; path++) {
        size_t length = has(self, BIT(PATH)) ? strcspn(path, "/\\") : strlen(path);
        g_string_append_len(self->name, path, (gssize)length);
        path += length;
        if (*path != '\\')
            return *path ? path + 1 : NULL;
        path += path[1] == '/' || path[1] == '\\';
        g_string_append_c(self->name, *path);
    }
}

static const char *path_of(const Importer *self, const ProfCsvRow *row)
{
    return prof_csv_text(row, has(self, BIT(PATH)) ? PROF_CSV_PATH : PROF_CSV_NAME);
}

static ProfNode *obtain_node(Importer *self, const ProfCsvRow *row, ProfKind kind, GError **error)
{
    ProfNode *node = prof_csv_runs_obtain_track(self->runs, row, prof_kind_of_track(kind), error);
    if (node && kind == PROF_KIND_USAGE)
        return prof_abort_if_null(
            prof_tree_child(self->tree, node, kind, prof_usage_name(prof_csv_usage(row))));
    ProfKind outer = prof_kind_is_tally(kind)     ? kind
                     : prof_kind_is_command(kind) ? PROF_KIND_PATH
                                                  : PROF_KIND_ZONE;
    ProfNumber zones = {INFINITY, 1};
    if (node && kind == PROF_KIND_FUNCTION &&
        !prof_csv_number(row, PROF_CSV_ZONE_DEPTH, FALSE, &zones, error))
        return NULL;
    guint depth = 0;
    for (const char *rest = path_of(self, row); node && rest;) {
        rest = read_path_name(self, rest);
        if (depth++ > PROF_MAX_DEPTH || self->name->len >= PROF_TEXT_SIZE) {
            prof_set_invalid_data(error, _("its path is longer than any that libprof records"));
            return NULL;
        }
        node = prof_abort_if_null(prof_tree_child(
            self->tree, node, rest && depth <= zones.value ? outer : kind, self->name->str));
    }
    if (node && kind == PROF_KIND_FUNCTION && !(zones.value < depth)) {
        prof_set_invalid_data(error, _("its “zone_depth” does not fit its path"));
        return NULL;
    }
    const char *variant = prof_csv_text(row, PROF_CSV_VARIANT);
    return node && kind == PROF_KIND_KERNEL && *variant
               ? prof_abort_if_null(prof_tree_child(self->tree, node, PROF_KIND_VARIANT, variant))
               : node;
}

static char *text_or_null(const char *text)
{
    return *text ? (char *)text : NULL;
}

/* A variant's description starts with its kernel's. Gives that part to the kernel, and returns the
 * rest. */
static const char *split_description(ProfNode *node, const char *text)
{
    if (node->kind != PROF_KIND_VARIANT || g_str_has_prefix(text, VARIANT_DESCRIPTION_START))
        return text;
    const char *own = strstr(text, "; " VARIANT_DESCRIPTION_START);
    g_autofree char *kernel_description =
        own ? g_strndup(text, (size_t)(own - text)) : g_strdup(text);
    if (*text)
        prof_abort_if_false(prof_node_merge_fields(
            node->parent, &(ProfNodeFields){.description = kernel_description}));
    return own ? own + 2 : "";
}

static const char *unit_of(const Importer *self, const ProfCsvRow *row, const char *metric)
{
    if (has(self, BIT(UNIT)))
        return prof_csv_text(row, PROF_CSV_UNIT);
    if (g_str_has_suffix(metric, PROF_METRIC_TIME) || g_str_equal(metric, PROF_METRIC_QUEUE_WAIT) ||
        g_str_equal(metric, PROF_METRIC_LOCK_WAIT))
        return "ns";
    return g_str_equal(metric, PROF_METRIC_BYTES) ||
                   prof_metric_kind_by_name(metric) == PROF_METRIC_KIND_OWN
               ? "B"
               : "";
}

/* An instrument fills a cell that libprof's own metric of the same name leaves empty. */
static gboolean is_namesake(const ProfCsvRow *row, const char *metric)
{
    ProfMetricKind kind = prof_metric_kind_by_name(metric);
    return (kind == PROF_METRIC_KIND_OWN && *row->cells[PROF_CSV_SELF]) ||
           (kind == PROF_METRIC_KIND_STATE && *row->cells[PROF_CSV_MAX]);
}

static gboolean check_series(const Importer *self, const ProfCsvRow *row, const ProfNode *node,
                             const char *metric, GError **error)
{
    gboolean is_repeat =
        metric ? prof_node_find_metric(node, metric) != NULL : prof_node_has_calls(node);
    if (is_repeat && !has(self, BIT(METRIC)))
        return prof_set_invalid_data(error,
                                     _("an earlier row has the same path, and there is no column "
                                       "“metric” to tell which is the time"));
    /* Without the IDENTITY columns, rows of several tracks, runs or variants look alike, and are
     * summed. */
    if (is_repeat && has(self, IDENTITY))
        return prof_set_invalid_data(error,
                                     _("an earlier row has the same path, metric, track and run"));
    if (!metric && node->kind != PROF_KIND_COUNTER && !prof_kind_is_tally(node->kind) &&
        *row->cells[PROF_CSV_UNIT] && !prof_csv_is_word(row, PROF_CSV_UNIT, "ns"))
        return prof_set_invalid_data(error, _("it is taken for a time, but its unit is not “ns”"));
    guint metrics = 0;
    for (const ProfMetric *each = prof_node_metrics(node); metric && each; each = each->next)
        metrics++;
    return metrics < PROF_MAX_METRICS ||
           prof_set_invalid_data(error, _("its path has more than %d metrics"), PROF_MAX_METRICS);
}

static gboolean add_series(Importer *self, const ProfCsvRow *row, ProfKind kind, GError **error)
{
    ProfNodeFields calls = {0};
    if (!prof_csv_read_figures(row, &self->scratch, kind, &calls, error))
        return FALSE;
    const char *metric =
        kind == PROF_KIND_COUNTER || prof_kind_has_own_metric(kind) || is_primary_row(row)
            ? NULL
            : prof_csv_text(row, PROF_CSV_METRIC);
    if (calls.figures.count == 0 && (metric || calls.figures.open_calls == 0))
        return TRUE;
    ProfNode *node = obtain_node(self, row, kind, error);
    if (!node || !check_series(self, row, node, metric, error))
        return FALSE;

    char *description =
        text_or_null(split_description(node, prof_csv_text(row, PROF_CSV_DESCRIPTION)));
    gboolean is_note = g_strcmp0(metric, PROF_METRIC_NOTED_TIME) == 0;
    ProfMetric other = {.name = metric, .note = is_note ? description : NULL};
    if (metric) {
        other.unit = unit_of(self, row, metric);
        other.figures = calls.figures;
        other.is_namesake = is_namesake(row, metric);
        calls = (ProfNodeFields){.metrics = &other};
    }
    calls.location = text_or_null(prof_csv_text(row, PROF_CSV_LOCATION));
    calls.description = is_note ? NULL : description;
    prof_abort_if_false(prof_node_merge_fields(node, &calls));
    return TRUE;
}

static gboolean is_thread_row(const ProfCsvRow *row)
{
    return prof_csv_is_word(row, PROF_CSV_METRIC, PROF_METRIC_ZONE_TIME) &&
           !*row->cells[PROF_CSV_PATH] && !*row->cells[PROF_CSV_COUNT];
}

static gboolean add_thread_time(Importer *self, const ProfCsvRow *row, GError **error)
{
    ProfNumber total;
    ProfNode *root = prof_csv_runs_obtain_track(self->runs, row, PROF_KIND_THREAD, error);
    if (!root || !prof_csv_number(row, PROF_CSV_TOTAL, FALSE, &total, error))
        return FALSE;
    prof_csv_keep_thread_time(root, &total);
    return TRUE;
}

static char *dup_series_key(const Importer *self, const ProfCsvRow *row)
{
    return g_strjoin("\xFF", row->cells[PROF_CSV_TRACK], path_of(self, row), NULL);
}

typedef struct {
    Importer importer;
    GHashTable *kinds; /* (nullable) by track and path, if the file has no `kind` column */
} Pass;

static gboolean check_row_width(const Importer *self, const ProfSheetRow *sheet_row,
                                const ProfCsvRow *row, GError **error)
{
    if (sheet_row->absent & (IDENTITY & ~BIT(VARIANT)) ||
        (sheet_row->absent && sheet_row->is_unended))
        return prof_set_invalid_data(
            error, _("it ends before the header does. The file may have been cut short"));
    /* Extra cells are either a user's remarks or the result of a stray separator. They are accepted
     * only if the row ends in columns that a stray separator would have made invalid. */
    const ProfSheet *table = self->table;
    guint histogram = table->positions[PROF_CSV_HISTOGRAM];
    guint last = histogram < table->width ? PROF_CSV_HISTOGRAM + (table->width - 1 - histogram)
                                          : PROF_CSV_COLUMNS;
    gboolean ends_as_written =
        last < PROF_CSV_COLUMNS && table->positions[last] == table->width - 1;
    if (sheet_row->extra_cells > 0 &&
        !(has(self, BIT(ELAPSED) | BIT(TAKEN_AT)) && ends_as_written &&
          (*row->cells[PROF_CSV_HISTOGRAM] || !*row->cells[PROF_CSV_P50])))
        return prof_set_invalid_data(error, _("it has %u cells, but the header has %u"),
                                     table->width + sheet_row->extra_cells, table->width);
    return TRUE;
}

static gboolean import_row(const ProfSheetRow *sheet_row, gpointer data, GError **error)
{
    Pass *pass = data;
    Importer *self = &pass->importer;
    const char **cells = sheet_row->cells;
    ProfCsvRow row = {cells, sheet_row->line, self->style, sheet_row->is_unended};
    prof_csv_blank_missing(cells);
    ProfKind kind;
    ProfKind own = kind_with_own_metric(self, &row);
    if (!(own || is_primary_row(&row) ? self->wants_primary_rows : self->wants_metric_rows))
        return TRUE;
    /* Such a row is a note or a sum that someone has added. */
    if (!*cells[PROF_CSV_KIND] && !*cells[PROF_CSV_METRIC] && !*cells[PROF_CSV_TRACK] &&
        !prof_csv_loss_cause(&row) &&
        (!*path_of(self, &row) || has(self, BIT(KIND)) || has(self, BIT(METRIC))))
        return TRUE;
    if (is_thread_row(&row))
        return check_row_width(self, sheet_row, &row, error) && add_thread_time(self, &row, error);
    if (!check_row_width(self, sheet_row, &row, error) ||
        (!(kind = own) && !read_kind(self, &row, &kind, error)))
        return FALSE;
    /* Its metric is a later libprof's, or the column is gone. */
    if (kind == PROF_KIND_USAGE && prof_csv_usage(&row) == PROF_USAGE_COUNT)
        return TRUE;
    if (kind == PROF_KIND_FUNCTION && !has(self, BIT(PATH) | BIT(ZONE_DEPTH))) {
        self->has_left_out_functions = TRUE;
        return TRUE;
    }
    if (kind == LOSS_ROW)
        return prof_csv_runs_add_loss(self->runs, &row, error);
    if (!*path_of(self, &row) && *cells[PROF_CSV_NAME] && kind != PROF_KIND_USAGE)
        return prof_set_invalid_data(error, _("its path is empty"));
    if (self->tree->node_count > PROF_MAX_PATHS)
        return prof_set_invalid_data(error, _("there are more than %d paths"), PROF_MAX_PATHS);

    if (kind == UNKNOWN_KIND) {
        g_autofree char *key = dup_series_key(self, &row);
        kind = MAX(GPOINTER_TO_UINT(g_hash_table_lookup(pass->kinds, key)), PROF_KIND_ZONE);
    } else if (pass->kinds && kind != PROF_KIND_COUNTER && !own) {
        g_hash_table_insert(pass->kinds, dup_series_key(self, &row), GUINT_TO_POINTER(kind));
    }
    return add_series(self, &row, kind, error);
}

static ProfSnapshot *import_rows(const ProfSheet *table, ProfNumberStyle *style, GPtrArray *notices,
                                 ProfJob *job, GError **error)
{
    g_autoptr(ProfSnapshot) snapshot = prof_abort_if_null(prof_snapshot_new());
    g_autoptr(ProfCsvRuns) runs = prof_csv_runs_new(snapshot, notices);
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GHashTable) kinds =
        table->present & BIT(KIND) ? NULL
                                   : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Pass pass = {{.table = table,
                  .style = style,
                  .tree = snapshot->tracks,
                  .runs = runs,
                  .name = name,
                  .wants_primary_rows = TRUE,
                  .wants_metric_rows = !kinds},
                 kinds};
    gboolean ok = prof_sheet_read(table, import_row, &pass, job, error);
    pass.importer.wants_primary_rows = FALSE;
    pass.importer.wants_metric_rows = TRUE;
    ok = ok && (!kinds || prof_sheet_read(table, import_row, &pass, job, error));
    prof_csv_scratch_clear(&pass.importer.scratch);
    if (!ok)
        return NULL;
    if (pass.importer.has_left_out_functions)
        g_ptr_array_add(notices, g_strdup(_("sampled functions are left out, since they need the "
                                            "columns “path” and “zone_depth”")));
    prof_csv_runs_finish(runs);
    prof_csv_add_up(snapshot->tracks, (table->present & BIT(SELF)) != 0);
    return g_steal_pointer(&snapshot);
}

static gboolean learn_style(const ProfSheetRow *sheet_row, gpointer style,
                            GError **error G_GNUC_UNUSED)
{
    const char **cells = sheet_row->cells;
    ProfCsvRow row = {.cells = cells};
    gboolean is_counter =
        prof_csv_is_word(&row, PROF_CSV_KIND, prof_kind_name(PROF_KIND_COUNTER)) ||
        prof_csv_is_word(&row, PROF_CSV_METRIC, PROF_METRIC_VALUE);
    for (ProfCsvColumn column = 0; column < PROF_CSV_COLUMNS; column++)
        if (prof_csv_is_figure(column))
            prof_number_style_learn(style, cells[column], prof_csv_number_type(column, is_counter));
    return TRUE;
}

/* A file with commas and decimal points takes one pass. Any other is first scanned for its decimal
 * mark. */
static ProfSnapshot *import_table(const ProfSheet *table, GPtrArray *notices, ProfJob *job,
                                  GError **error)
{
    guint known = notices->len;
    ProfNumberStyle style = {.has_point = TRUE};
    ProfSnapshot *snapshot =
        table->separator == ',' ? import_rows(table, &style, notices, job, NULL) : NULL;
    if (snapshot && !style.has_comma)
        return snapshot;
    prof_snapshot_free(snapshot);
    g_ptr_array_set_size(notices, (int)known);
    style = (ProfNumberStyle){0};
    if (!prof_sheet_read(table, learn_style, &style, job, error))
        return NULL;
    style.has_point |= table->separator == ',' && !style.has_comma;
    return import_rows(table, &style, notices, job, error);
}

static gboolean find_table(ProfSheet *table, GError **error)
{
    const char *invalid;
    if (!g_utf8_validate_len(table->text, table->length, &invalid)) {
        guint line = 1;
        for (const char *c = table->text; c < invalid; c++)
            line += *c == '\n';
        return prof_set_invalid_data(
            error, _("line %u: it is not UTF-8 text. In a spreadsheet, save it as “CSV UTF-8”"),
            line);
    }
    if (g_str_has_prefix(table->text, "\xEF\xBB\xBF")) {
        table->text += 3;
        table->length -= 3;
    }
    if (prof_sheet_find(table))
        return TRUE;
    if (__builtin_popcountll(table->present) < 2)
        return prof_set_invalid_data(error, _("none of its lines is a snapshot’s header"));
    return prof_set_invalid_data(error, "%s",
                                 table->present & KEYS
                                     ? _("it has no column “count”, “total” or “mean”")
                                     : _("it has no column “path” or “name”"));
}

ProfSnapshot *prof_csv_import(const char *text, size_t length, GPtrArray *notices, ProfJob *job,
                              GError **error)
{
    static const struct {
        uint64_t column;
        const char *notice;
    } assumptions[] = {
        {BIT(PATH), N_("it has no column “path”, so zones are not nested, and shares count inner "
                       "zones twice")},
        {BIT(KIND),
         N_("it has no column “kind”, so what is not clearly of another kind counts as a "
            "zone")},
        {BIT(METRIC), N_("it has no column “metric”, so each row is taken for a time")},
    };
    ProfSheet table = {.text = text,
                       .length = length,
                       .columns = prof_csv_titles,
                       .keys = KEYS,
                       .figures = FIGURES};
    if (!find_table(&table, error))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(assumptions); i++)
        if (!(table.present & assumptions[i].column))
            g_ptr_array_add(notices, g_strdup(_(assumptions[i].notice)));
    return import_table(&table, notices, job, error);
}
