/* Packs a snapshot into the SNAP chunk of a .prof file or a stream, as changes from an earlier
 * one. */
#include "core/codec/figures-format.h"
#include "core/formats/prof/snapshot-format.h"

static const ProfNodeFields empty_fields;

/* Each part of a node is packed, and removed again if it turns out to be unchanged. The functions
 * that pack a part return whether it stayed in the output. */

static gboolean keep_if(GString *out, size_t start, gboolean differs)
{
    if (!differs)
        g_string_truncate(out, start);
    return differs;
}

static gboolean pack_texts(GString *out, const ProfNodeFields *node, const ProfNodeFields *before)
{
    if (g_strcmp0(node->location, before->location) == 0 &&
        g_strcmp0(node->description, before->description) == 0)
        return FALSE;
    prof_pack_text(out, node->location);
    prof_pack_text(out, node->description);
    return TRUE;
}

static gboolean pack_origins(GString *out, const ProfNodeFields *node, const ProfNodeFields *before)
{
    size_t start = out->len;
    gboolean differs = node->origin_count != before->origin_count;
    prof_pack(out, node->origin_count);
    for (size_t i = 0; i < node->origin_count; i++) {
        prof_pack(out, node->origins[i].node);
        differs = differs || node->origins[i].node != before->origins[i].node;
    }
    return keep_if(out, start, differs);
}

static gboolean pack_own_figures(GString *out, ProfKind kind, const ProfNodeFields *node,
                                 const ProfNodeFields *before)
{
    size_t start = out->len;
    gboolean differs = prof_pack_figures(out, &node->figures, &before->figures);
    if (kind == PROF_KIND_COUNTER)
        prof_pack_values(out, &node->values);
    return keep_if(out, start, differs || node->values.last_at != before->values.last_at);
}

static gboolean pack_metrics(GString *out, const ProfNodeFields *node, const ProfNodeFields *before)
{
    size_t start = out->len;
    gboolean differs = FALSE;
    const ProfMetric *old = before->metrics;
    for (const ProfMetric *metric = node->metrics; metric; metric = metric->next) {
        gboolean is_same =
            old && g_str_equal(old->name, metric->name) && old->is_namesake == metric->is_namesake;
        gboolean is_built_in = !metric->is_namesake && prof_metric_name_is_shared(metric->name);
        prof_pack(out, is_same       ? PROF_STEP_CHANGE
                       : is_built_in ? PROF_STEP_NEW_BUILT_IN
                                     : PROF_STEP_NEW);
        if (!is_same) {
            prof_pack_text(out, metric->name);
            prof_pack_text(out, metric->unit);
        }
        prof_pack_text(out, metric->note);
        differs |= prof_pack_figures(out, &metric->figures,
                                     is_same ? &old->figures : &empty_fields.figures) ||
                   !is_same || g_strcmp0(metric->note, old->note) != 0;
        old = is_same ? old->next : old;
    }
    prof_pack(out, PROF_STEP_END);
    return keep_if(out, start, differs || old);
}

static gboolean pack_children(GString *out, const ProfTree *tree, const ProfNode *node,
                              const ProfNode *before);

static gboolean pack_parts(GString *out, const ProfNode *node, const ProfNode *before)
{
    ProfNodeFields now = prof_node_fields(node),
                   then = before ? prof_node_fields(before) : empty_fields;
    size_t offset = out->len;
    prof_pack(out, 0);
    unsigned parts = pack_texts(out, &now, &then) ? PROF_PART_TEXTS : 0;
    parts |= pack_origins(out, &now, &then) ? PROF_PART_ORIGINS : 0;
    parts |= pack_own_figures(out, node->kind, &now, &then) ? PROF_PART_FIGURES : 0;
    parts |= pack_metrics(out, &now, &then) ? PROF_PART_METRICS : 0;
    out->str[offset] = (char)parts;
    return parts != 0;
}

static gboolean pack_node(GString *out, const ProfTree *tree, const ProfNode *node,
                          const ProfNode *before)
{
    gboolean differs = pack_parts(out, node, before);
    return pack_children(out, tree, node, before) || differs;
}

static void pack_track(GString *out, const ProfNode *root)
{
    ProfTrackInfo track = prof_node_details(root)->track;
    prof_pack_text(out, track.group);
    size_t start = out->len;
    prof_pack(out, PROF_STEP_TRACK);
    prof_pack(out, track.threads);
    keep_if(out, start,
            pack_parts(out, root, NULL) ||
                track.threads != prof_usual_threads(track.run, root->kind));
}

static gboolean is_same_node(const ProfNode *node, const ProfNode *old)
{
    return old && old->kind == node->kind && g_str_equal(old->name, node->name);
}

/* Packs a DROP for each old child that is gone, and then a CHANGE or a NEW for `node`. Returns the
 * node's earlier version, or NULL if it is new. */
static const ProfNode *pack_step(GString *out, const ProfTree *tree, const ProfNode *node,
                                 const ProfNode **old)
{
    for (; *old && !is_same_node(node, *old) &&
           !prof_tree_find(tree, node->parent, (*old)->kind, (*old)->name);
         *old = (*old)->next_sibling)
        prof_pack(out, PROF_STEP_DROP);
    if (!*old || !is_same_node(node, *old)) {
        prof_pack(out, PROF_STEP_NEW);
        prof_pack(out, node->kind);
        prof_pack_text(out, node->name);
        return NULL;
    }
    prof_pack(out, PROF_STEP_CHANGE);
    const ProfNode *before = *old;
    *old = before->next_sibling;
    return before;
}

static void pack_kept(GString *out, size_t offset, size_t count)
{
    if (count == 0)
        return;
    g_autoptr(GString) step = g_string_new(NULL);
    prof_pack(step, PROF_STEP_KEEP);
    prof_pack(step, count);
    g_string_insert_len(out, (gssize)offset, step->str, (gssize)step->len);
}

static gboolean pack_children(GString *out, const ProfTree *tree, const ProfNode *node,
                              const ProfNode *before)
{
    const ProfNode *old = before ? before->first_child : NULL;
    gboolean differs = FALSE;
    size_t kept = 0;
    PROF_FOR_EACH_CHILD (child, node) {
        size_t start = out->len;
        gboolean is_in_place = is_same_node(child, old);
        if (!keep_if(out, start,
                     pack_node(out, tree, child, pack_step(out, tree, child, &old)) ||
                         !is_in_place)) {
            kept++;
            continue;
        }
        pack_kept(out, start, kept);
        kept = 0;
        differs = TRUE;
    }
    pack_kept(out, out->len, kept);
    prof_pack(out, PROF_STEP_END);
    return differs || old;
}

void prof_pack_snapshot(GString *out, const ProfSnapshot *snapshot, const ProfSnapshot *before)
{
    size_t chunk = prof_pack_begin_chunk(out, PROF_WIRE_SNAPSHOT);
    const ProfRun *old_run = before ? before->runs : NULL;
    const ProfNode *old = before ? before->tracks->top->first_child : NULL;
    const ProfNode *track = snapshot->tracks->top->first_child;
    for (const ProfRun *run = snapshot->runs; run; run = run->next) {
        prof_pack_run(out, run, old_run);
        old_run = old_run ? old_run->next : NULL;
        for (; track && prof_node_run(track) == run; track = track->next_sibling) {
            const ProfNode *previous = pack_step(out, snapshot->tracks, track, &old);
            pack_track(out, track);
            pack_children(out, snapshot->tracks, track, previous);
        }
        prof_pack(out, PROF_STEP_END);
    }
    prof_pack_end_chunk(out, chunk);
}
