#include "core/layout/flame-layout.h"

#include <math.h>

#define MIN_BOX_WIDTH (1.0 / 2000) /* as a fraction of the whole width */
#define GAP_BETWEEN_BANDS 0.5      /* in rows */

ProfFlameLayout *prof_flame_layout_new(void)
{
    ProfFlameLayout *layout = g_new0(ProfFlameLayout, 1);
    layout->boxes = g_array_new(FALSE, FALSE, sizeof(ProfFlameBox));
    layout->merged_boxes = g_array_new(FALSE, FALSE, sizeof(ProfFlameMergedBox));
    layout->band_heights = g_hash_table_new(NULL, NULL);
    return layout;
}

void prof_flame_layout_free(ProfFlameLayout *layout)
{
    g_array_unref(layout->boxes);
    g_array_unref(layout->merged_boxes);
    g_hash_table_unref(layout->band_heights);
    g_free(layout);
}

static double time_of(const ProfViewNode *view_node)
{
    return view_node->node && view_node->kind != PROF_KIND_SPAN ? (double)view_node->node->time : 0;
}

static gboolean is_sampled(const ProfViewNode *view_node)
{
    return prof_kind_is_sampled(view_node->kind);
}

static void add_box(ProfFlameLayout *layout, ProfViewNode *view_node, double x, double width)
{
    ProfFlameBox box = {view_node, x, width, layout->height + view_node->depth};
    g_array_append_val(layout->boxes, box);
}

/* Adds the merged box that ends at `x`, and empties `merged` for the next narrow siblings. Returns
 * false, and adds nothing, if even the merged box is too narrow to see. */
static gboolean flush_merged(ProfFlameLayout *layout, ProfFlameMergedBox *merged, double x)
{
    merged->box.x = x - merged->box.width;
    gboolean visible = merged->box.width >= MIN_BOX_WIDTH || merged->has_match;
    if (visible)
        g_array_append_vals(layout->merged_boxes, merged, 1);
    *merged = (ProfFlameMergedBox){.box = {.view_node = merged->box.view_node, .y = merged->box.y}};
    return visible;
}

/* Returns the depth of the deepest box. */
static guint add_subtree(ProfFlameLayout *layout, ProfViewNode *view_node, double x, double width)
{
    add_box(layout, view_node, x, width);
    if (view_node->kind == PROF_KIND_KERNEL && !prof_view_node_has_several_variants(view_node))
        return view_node->depth;

    /* A live program's children are read slightly after their parent, so they can add up to
     * more. */
    double timed = 0, sampled = 0;
    for (guint i = 0; i < view_node->children->len; i++) {
        const ProfViewNode *child = view_node->children->pdata[i];
        *(is_sampled(child) ? &sampled : &timed) += time_of(child);
    }
    /* Functions come last, in what the zones leave. Only a thread's band makes room for them. */
    double whole = MAX(timed, time_of(view_node)) + (view_node == view_node->root ? sampled : 0);
    double scale = whole > 0 ? width / whole : 0;
    double sampled_scale = sampled > whole - timed ? scale * (whole - timed) / sampled : scale;

    guint deepest = view_node->depth;
    ProfFlameMergedBox merged = {
        .box = {.view_node = view_node, .y = layout->height + view_node->depth + 1}};
    guint count = view_node->children->len;
    for (guint i = 0; i < (sampled > 0 ? 2 * count : count); i++) {
        ProfViewNode *child = view_node->children->pdata[i < count ? i : i - count];
        if (is_sampled(child) != (i >= count))
            continue;
        double child_width = time_of(child) * (is_sampled(child) ? sampled_scale : scale);
        if (child_width >= MIN_BOX_WIDTH) {
            flush_merged(layout, &merged, x);
            guint depth = add_subtree(layout, child, x, child_width);
            deepest = MAX(deepest, depth);
        } else if (child_width > 0) {
            merged.box.width += child_width;
            merged.count++;
            merged.has_match |= prof_view_node_leads_to_match(child, layout->search);
        }
        x += child_width;
    }
    return flush_merged(layout, &merged, x) ? MAX(deepest, view_node->depth + 1) : deepest;
}

static void add_ancestors(ProfFlameLayout *layout, const ProfViewNode *view_node)
{
    if (view_node != view_node->root) {
        add_ancestors(layout, view_node->parent);
        add_box(layout, view_node->parent, 0, 1);
    }
}

static void add_band(ProfFlameLayout *layout, ProfViewNode *view_node)
{
    if (layout->height > 0)
        layout->height += GAP_BETWEEN_BANDS;
    add_ancestors(layout, view_node);
    guint rows = add_subtree(layout, view_node, 0, 1) + 1;
    rows = MAX(rows, GPOINTER_TO_UINT(g_hash_table_lookup(layout->band_heights, view_node)));
    g_hash_table_insert(layout->band_heights, view_node, GUINT_TO_POINTER(rows));
    layout->height += rows;
}

void prof_flame_layout_update(ProfFlameLayout *layout, const ProfViewNodes *view_nodes,
                              ProfViewNode *zoom, const ProfSearch *search)
{
    layout->search = search;
    prof_view_nodes_search(view_nodes, search);
    g_array_set_size(layout->boxes, 0);
    g_array_set_size(layout->merged_boxes, 0);
    layout->height = 0;
    if (zoom) {
        add_band(layout, zoom);
        return;
    }
    for (guint i = 0; i < view_nodes->by_path->children->len; i++) {
        ProfViewNode *root = view_nodes->by_path->children->pdata[i];
        if (root->node && prof_root_whole(root->node) > 0)
            add_band(layout, root);
    }
}

static const ProfFlameBox *nth_box(const ProfFlameLayout *layout, guint i)
{
    return i < layout->boxes->len ? &g_array_index(layout->boxes, ProfFlameBox, i) : NULL;
}

const ProfFlameBox *prof_flame_layout_box_at(const ProfFlameLayout *layout, double x, double y)
{
    const ProfFlameBox *box;
    for (guint i = 0; (box = nth_box(layout, i)); i++)
        if (y >= box->y && y < box->y + 1 && x >= box->x && x < box->x + box->width)
            break;
    return box;
}

const ProfFlameBox *prof_flame_layout_box_of(const ProfFlameLayout *layout,
                                             const ProfViewNode *view_node)
{
    const ProfFlameBox *box;
    for (guint i = 0; (box = nth_box(layout, i)); i++)
        if (prof_view_node_is_selected_by(box->view_node, view_node))
            break;
    return box;
}

const ProfFlameBox *prof_flame_layout_neighbour(const ProfFlameLayout *layout,
                                                const ProfFlameBox *box, int dx, int dy)
{
    const ProfFlameBox *best = NULL, *other;
    double best_distance = INFINITY;
    for (guint i = 0; (other = nth_box(layout, i)); i++) {
        double distance = dx ? (other->x - box->x) * dx : (other->y - box->y) * dy;
        gboolean in_line = other->y == box->y;
        if (dy && other->view_node->root == box->view_node->root)
            in_line = other->view_node->parent == box->view_node ||
                      other->view_node == box->view_node->parent;
        else if (dy)
            in_line = other->view_node == other->view_node->root;
        if (in_line && distance > 0 && distance < best_distance) {
            best = other;
            best_distance = distance;
        }
    }
    return best;
}
