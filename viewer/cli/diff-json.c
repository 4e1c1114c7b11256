/* Prints a diff as JSON, with every series and its unrounded figures. */
#include "cli/commands.h"
#include "cli/diff-formats.h"
#include "snapshot/output/wording.h"

#include <json-glib/json-glib.h>
#include <math.h>
#include <stdio.h>

static const char *const verdict_names[PROF_VERDICT_COUNT] = {
    [PROF_VERDICT_REGRESSED] = "regressed",
    [PROF_VERDICT_ROSE] = "rose",
    [PROF_VERDICT_OPEN] = "open",
    [PROF_VERDICT_MORE_CALLS] = "more-calls",
    [PROF_VERDICT_INCONCLUSIVE] = "inconclusive",
    [PROF_VERDICT_FELL] = "fell",
    [PROF_VERDICT_FEWER_CALLS] = "fewer-calls",
    [PROF_VERDICT_MOVED] = "moved",
    [PROF_VERDICT_NEW] = "new",
    [PROF_VERDICT_GONE] = "gone",
    [PROF_VERDICT_SAME] = "same",
};

/* JSON has no NaN or infinity. */
static void set_number(JsonObject *object, const char *name, double number)
{
    if (isfinite(number))
        json_object_set_double_member(object, name, number);
    else
        json_object_set_null_member(object, name);
}

static JsonObject *describe_figure(const ProfChange *change, ProfDiffFigure figure)
{
    JsonObject *object = json_object_new();
    for (ProfSide side = 0; side < PROF_SIDES; side++)
        set_number(object, side == PROF_SIDE_BASE ? "base" : "new",
                   change->sides[side].stats[figure].runs ? prof_change_figure(change, side, figure)
                                                          : NAN);
    set_number(object, "change", prof_change_in(change, figure));
    set_number(object, "noise", prof_change_noise(change, figure));
    return object;
}

static JsonObject *describe_change(const ProfChange *change)
{
    JsonObject *object = json_object_new(), *figures = json_object_new();
    prof_cli_set_json_text(object, "path", change->path);
    prof_cli_set_json_text(object, "kind", prof_kind_name(change->kind));
    prof_cli_set_json_text(object, "old_path", change->old_path);
    json_object_set_boolean_member(object, "moved", change->has_moved);
    prof_cli_set_json_text(object, "verdict", verdict_names[change->verdict]);
    prof_cli_set_json_text(object, "stat", prof_figure_name(change->figure));
    set_number(object, "in_a_run", prof_change_in_a_run(change));
    for (ProfDiffFigure each = 0; each < PROF_FIGURE_TIME; each++)
        json_object_set_object_member(figures, prof_figure_name(each),
                                      describe_figure(change, each));
    json_object_set_object_member(object, "figures", figures);
    return object;
}

static JsonObject *describe_side(const ProfDiff *diff, ProfSide side)
{
    JsonObject *object = json_object_new();
    json_object_set_int_member(object, "runs", diff->runs[side]);
    json_object_set_int_member(object, "processes", diff->processes[side]);
    json_object_set_int_member(object, "died", diff->deaths[side].died);
    json_object_set_int_member(object, "running", diff->deaths[side].running);
    json_object_set_int_member(object, "losses", (gint64)MIN(diff->losses[side], G_MAXINT64));
    return object;
}

/* NULL if the zones did not move together. */
static JsonObject *describe_drift(const ProfDiff *diff)
{
    if (!diff->drift.together)
        return NULL;
    JsonObject *object = json_object_new();
    json_object_set_int_member(object, "zones", diff->drift.zones);
    json_object_set_int_member(object, "together", diff->drift.together);
    set_number(object, "change", diff->drift.change);
    json_object_set_int_member(object, "regressed_beyond", diff->beyond_drift);
    return object;
}

void prof_diff_print_json(const ProfDiff *diff, const GPtrArray *changes)
{
    g_autoptr(JsonObject) top = json_object_new();
    JsonArray *stats = json_array_new(), *series = json_array_new();
    for (ProfDiffFigure each = 0; each < PROF_FIGURES; each++)
        if (prof_diff_figures(diff) >> each & 1)
            json_array_add_string_element(stats, prof_figure_name(each));
    for (guint i = 0; i < changes->len; i++)
        json_array_add_object_element(series, describe_change(changes->pdata[i]));
    json_object_set_boolean_member(top, "failed", prof_diff_fails(diff));
    set_number(top, "limit", diff->rule.limit);
    prof_cli_set_json_text(top, "metric", prof_diff_metric(diff));
    prof_cli_set_json_text(top, "unit", diff->unit);
    json_object_set_array_member(top, "stats", stats);
    json_object_set_object_member(top, "base", describe_side(diff, PROF_SIDE_BASE));
    json_object_set_object_member(top, "new", describe_side(diff, PROF_SIDE_NEW));
    json_object_set_boolean_member(top, "new_deaths", diff->has_new_deaths);
    json_object_set_object_member(top, "machine_changed", describe_drift(diff));
    json_object_set_array_member(top, "series", series);
    g_autoptr(JsonNode) node = json_node_init_object(json_node_alloc(), top);
    g_autofree char *text = json_to_string(node, TRUE);
    puts(text);
}
