#include "core/formats/import/folded-import.h"

#include "core/base/input-errors.h"
#include "core/base/out-of-memory.h"
#include "core/formats/import/imported.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_LINE_MIB 4
#define SAMPLE_NS 1e6
#define MAX_SUM 1e18

/* The format has no unit. Nobody takes this many samples, so a larger sum is taken for ns. */
#define LEAST_SUM_OF_NS 1e7

typedef struct {
    ProfTree *tree;
    ProfNode *root;
    double sum;
    uint64_t too_deep;
} Importer;

static double *weight_of(ProfNode *node)
{
    return prof_abort_if_null(prof_node_scratch(node, sizeof(double)));
}

static gboolean add_line(Importer *self, char *line, GError **error)
{
    if (!*g_strstrip(line) || *line == '#')
        return TRUE;
    char *number = strchr(line, '\0'), *end, name[PROF_TEXT_SIZE];
    while (number > line && !g_ascii_isspace(number[-1]))
        number--;
    double weight = g_ascii_strtod(number, &end);
    if (*end || !g_ascii_isdigit(*number))
        return prof_set_invalid_data(error, _("it does not end in a count"));
    if (!((self->sum += weight) < MAX_SUM))
        return prof_set_invalid_data(error, _("its count is too large"));
    *number = '\0';
    ProfNode *node = self->root;
    guint depth = 0;
    for (char *rest = g_strchomp(line); rest && weight > 0; depth++) {
        if (depth == PROF_MAX_DEPTH) {
            self->too_deep++;
            break;
        }
        const char *frame = strsep(&rest, ";");
        node = prof_abort_if_null(prof_tree_child(self->tree, node, PROF_KIND_FUNCTION,
                                                  prof_imported_name(frame, strlen(frame), name)));
        *weight_of(node) += weight;
    }
    return self->tree->node_count <= PROF_MAX_PATHS ||
           prof_set_invalid_data(error, _("there are more than %d paths"), PROF_MAX_PATHS);
}

static gboolean add_lines(Importer *self, ProfInputFile *file, GError **error)
{
    g_autoptr(GString) line = g_string_new(NULL);
    guint number = 1;
    ProfPiece piece;
    do {
        if (!prof_input_file_next(file, &piece, error))
            return FALSE;
        const char *at = piece.bytes, *stop = at + piece.length;
        do {
            const char *end = memchr(at, '\n', (size_t)(stop - at));
            g_string_append_len(line, at, (end ? end : stop) - at);
            at = end ? end + 1 : stop;
            gboolean is_whole = end || (piece.length == 0 && !prof_input_file_is_cut_short(file));
            if (line->len > MAX_LINE_MIB << 20
                    ? !prof_set_invalid_data(error, _("it is larger than %d MiB"), MAX_LINE_MIB)
                    : is_whole && !add_line(self, line->str, error)) {
                g_prefix_error(error, _("line %u: "), number);
                return FALSE;
            }
            number += is_whole;
            g_string_truncate(line, is_whole ? 0 : line->len);
        } while (at < stop);
    } while (piece.length > 0);
    return TRUE;
}

ProfSnapshot *prof_folded_import(ProfInputFile *file, GPtrArray *notices, GError **error)
{
    g_autoptr(ProfSnapshot) snapshot = prof_abort_if_null(prof_snapshot_new());
    ProfRun *run = snapshot->runs = prof_imported_run_new("folded stacks");
    run->sample_source = PROF_SAMPLED_ELSEWHERE;
    Importer self = {.tree = snapshot->tracks};
    self.root = prof_imported_track_new(self.tree, run, PROF_KIND_THREAD, "stacks", "stacks");
    if (!add_lines(&self, file, error))
        return NULL;
    double unit = self.sum >= LEAST_SUM_OF_NS ? 1 : SAMPLE_NS;
    if (unit == 1)
        g_strlcat(run->program, " in ns", sizeof run->program);
    for (ProfNode *node = self.root; (node = (ProfNode *)prof_node_next(node));) {
        double ns = *weight_of(node) * unit;
        ProfNodeFields samples = {.figures = {.count = (uint64_t)fmax(round(ns / SAMPLE_NS), 1),
                                              .total = (uint64_t)round(ns),
                                              .missing = PROF_MISSING_ANY}};
        prof_abort_if_false(prof_node_merge_fields(node, &samples));
    }
    prof_abort_if_false(prof_run_add_loss(run, PROF_LOSS_TOO_DEEP, NULL, self.too_deep));
    g_ptr_array_add(
        notices,
        g_strdup(unit == 1
                     ? _("folded stacks have no unit. These counts are taken for nanoseconds, with "
                         "a sample in each millisecond; shares are right in any case")
                     : _("folded stacks have no unit. Each count is taken for a sample of 1 ms; "
                         "shares are right in any case")));
    if (prof_input_file_is_cut_short(file))
        g_ptr_array_add(notices, g_strdup(_("it is cut short, and is read up to there")));
    prof_node_add_up(self.tree->top);
    return g_steal_pointer(&snapshot);
}
