#include "core/findings/rule.h"

#include "core/base/out-of-memory.h"
#include "snapshot/analysis/merge.h"
#include "snapshot/model/parsed-path.h"
#include "snapshot/text/name-forms.h"

#define MAX_NAME_WIDTH 60

static void locate(ProfFinding *finding, const ProfNode *node)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const ProfNode *step = node; step && step->root; step = step->parent)
        g_ptr_array_insert(names, 0, (gpointer)step->name);
    g_ptr_array_add(names, NULL);
    finding->names = g_strdupv((GStrv)names->pdata);
    finding->kind = node ? node->kind : PROF_KIND_THREAD;
    if (node && node->kind == PROF_KIND_VARIANT)
        node = node->parent;
    finding->track = g_strdup(node && node->root ? node->root->name : "");
    finding->path =
        node && node != node->root ? prof_abort_if_null(prof_node_dup_path(node)) : g_strdup("");
}

gboolean prof_rule_add(ProfRule *rule, ProfDraft draft)
{
    g_autofree char *evidence = draft.evidence, *advice = draft.advice;
    double sharers = MAX(round(draft.sharers), 1), at_stake = draft.total / sharers;
    if (draft.weight > 0 ? draft.weight / sharers < rule->least || draft.total < draft.weight / 10
                         : at_stake < rule->least)
        return FALSE;
    /* Translators: a number above one. */
    g_autofree char *each =
        sharers > 1 && !isnan(at_stake)
            ? g_strdup_printf(rule->of.snapshot->runs && rule->of.snapshot->runs->next
                                  ? _("The time at stake is the mean over %s threads or processes.")
                                  : _("The time at stake is the mean over %s threads."),
                              PROF_COUNT(sharers))
            : NULL;
    g_autofree char *both = g_strjoin(" ", evidence, each, NULL);
    ProfFinding *finding = g_atomic_rc_box_new(ProfFinding);
    *finding = (ProfFinding){.id = rule->id,
                             .title = draft.title,
                             .evidence = prof_dup_printable(both),
                             .advice = prof_dup_printable(advice),
                             .at_stake = at_stake,
                             .shown = draft.shown};
    locate(finding, draft.node);
    g_ptr_array_add(rule->found, finding);
    return TRUE;
}

static double judge_subtree(ProfRule *rule, const ProfNode *node, ProfJudge judge)
{
    double inside = 0;
    PROF_FOR_EACH_CHILD (child, node)
        if ((double)child->time >= rule->least && !prof_kind_is_sampled(child->kind))
            inside = fmax(inside, judge_subtree(rule, child, judge));
    return node->figures->count > 0 ? fmax(inside, judge(rule, node, inside)) : inside;
}

void prof_rule_judge_paths(ProfRule *rule, ProfJudge judge)
{
    PROF_FOR_EACH_CHILD (root, rule->of.by_path->top)
        judge_subtree(rule, root, judge);
}

const ProfNode *prof_rule_find_path(const ProfRule *rule, const char *track, ProfKind kind,
                                    const char *name)
{
    const ProfNode *best = NULL;
    for (const ProfNode *node = rule->of.by_path->top; (node = prof_node_next(node));)
        if (node->kind == kind && (!best || node->time > best->time) &&
            g_str_equal(node->name, name) && (!track || g_str_equal(node->root->name, track)))
            best = node;
    return best;
}

const ProfNode *prof_rule_find_zone(const ProfRule *rule, const char *name)
{
    const ProfTree *names = rule->of.by_name;
    return prof_tree_find(names, names->top->first_child, PROF_KIND_ZONE, name);
}

const ProfNode *prof_rule_find_root(const ProfRule *rule, const ProfTree *merged,
                                    const ProfNode *track)
{
    /* The root is there already, so the tree does not change. */
    return prof_abort_if_null(
        prof_merge_obtain_root((ProfTree *)merged, track, rule->names_programs, false));
}

double prof_rule_count_launches(const ProfRule *rule)
{
    double count = 0;
    PROF_FOR_EACH_CHILD (root, rule->of.by_name->top)
        for (const ProfNode *node = root->first_child; node && root->kind == PROF_KIND_DEVICE;
             node = node->next_sibling)
            count += node->kind == PROF_KIND_KERNEL ? (double)node->figures->count : 0;
    return count;
}

double prof_rule_count_sharers(const ProfNode *node)
{
    if (!node)
        return 1;
    double all = prof_track_capacity(node->root).count;
    if (prof_kind_is_sampled(node->kind) && !(node = prof_function_zone(node)))
        return all;
    return all * MAX(prof_node_details(node)->threads.count, 1) /
           MAX(prof_node_details(node->root)->threads.count, 1);
}

ProfQuoted prof_quote(const char *name)
{
    char buffer[PROF_NAME_FORM_SIZE];
    g_autofree char *shortened =
        prof_dup_shortened(prof_name_abridge(name, buffer), MAX_NAME_WIDTH);
    ProfQuoted quoted;
    g_snprintf(quoted.text, sizeof quoted.text, _("“%s”"), shortened);
    return quoted;
}
