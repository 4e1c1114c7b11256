/* Prints a diff as JSON, with every series and its unrounded figures. */
#include "cli/diff-formats.h"
#include "core/base/json-writer.h"
#include "snapshot/output/wording.h"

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

static void write_figure(ProfJson *json, const ProfChange *change, ProfDiffFigure figure)
{
    prof_json_begin_object(json, prof_figure_name(figure));
    for (ProfSide side = 0; side < PROF_SIDES; side++)
        prof_json_number(json, side == PROF_SIDE_BASE ? "base" : "new",
                         change->sides[side].stats[figure].runs
                             ? prof_change_figure(change, side, figure)
                             : NAN);
    prof_json_number(json, "change", prof_change_in(change, figure));
    prof_json_number(json, "noise", prof_change_noise(change, figure));
    yajl_gen_map_close(json);
}

static void write_change(ProfJson *json, const ProfChange *change)
{
    prof_json_begin_object(json, NULL);
    prof_json_text(json, "path", change->path);
    prof_json_text(json, "kind", prof_kind_name(change->kind));
    prof_json_text(json, "old_path", change->old_path);
    prof_json_boolean(json, "moved", change->has_moved);
    prof_json_text(json, "verdict", verdict_names[change->verdict]);
    prof_json_text(json, "stat", prof_figure_name(change->figure));
    prof_json_number(json, "in_a_run", prof_change_in_a_run(change));
    prof_json_begin_object(json, "figures");
    for (ProfDiffFigure each = 0; each < PROF_FIGURE_TIME; each++)
        write_figure(json, change, each);
    yajl_gen_map_close(json);
    yajl_gen_map_close(json);
}

static void write_side(ProfJson *json, const char *key, const ProfDiff *diff, ProfSide side)
{
    prof_json_begin_object(json, key);
    prof_json_count(json, "runs", diff->runs[side]);
    prof_json_count(json, "processes", diff->processes[side]);
    prof_json_count(json, "died", diff->deaths[side].died);
    prof_json_count(json, "running", diff->deaths[side].running);
    prof_json_count(json, "losses", diff->losses[side]);
    yajl_gen_map_close(json);
}

/* Null if the zones did not move together. */
static void write_drift(ProfJson *json, const char *key, const ProfDiff *diff)
{
    if (!diff->drift.together) {
        prof_json_text(json, key, NULL);
        return;
    }
    prof_json_begin_object(json, key);
    prof_json_count(json, "zones", diff->drift.zones);
    prof_json_count(json, "together", diff->drift.together);
    prof_json_number(json, "change", diff->drift.change);
    prof_json_count(json, "regressed_beyond", diff->beyond_drift);
    yajl_gen_map_close(json);
}

void prof_diff_print_json(const ProfDiff *diff, const GPtrArray *changes)
{
    g_autoptr(ProfJson) json = prof_json_new(stdout, TRUE);
    prof_json_begin_object(json, NULL);
    prof_json_boolean(json, "failed", prof_diff_fails(diff));
    prof_json_number(json, "limit", diff->rule.limit);
    prof_json_text(json, "metric", prof_diff_metric(diff));
    prof_json_text(json, "unit", diff->unit);
    prof_json_begin_array(json, "stats");
    for (ProfDiffFigure each = 0; each < PROF_FIGURES; each++)
        if (prof_diff_figures(diff) >> each & 1)
            prof_json_text(json, NULL, prof_figure_name(each));
    yajl_gen_array_close(json);
    write_side(json, "base", diff, PROF_SIDE_BASE);
    write_side(json, "new", diff, PROF_SIDE_NEW);
    prof_json_boolean(json, "new_deaths", diff->has_new_deaths);
    write_drift(json, "machine_changed", diff);
    prof_json_begin_array(json, "series");
    for (guint i = 0; i < changes->len; i++)
        write_change(json, changes->pdata[i]);
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
}
