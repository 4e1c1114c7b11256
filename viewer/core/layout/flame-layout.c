#include "core/layout/flame-layout.h"

#include <math.h>

#define MIN_BOX_WIDTH (1.0 / 2000) /* as a fraction of the whole width */
#define GAP_BETWEEN_BANDS 0.5      /* in rows */

/* A wrapper passes this much of its time on to one child. It stays one down to the second share. */
#define WRAPPER_SHARE 0.99
#define LEAST_WRAPPER_SHARE 0.98
#define LEAST_FOLDED 2

ProfFlameLayout *prof_flame_layout_new(void)
{
    ProfFlameLayout *layout = g_new0(ProfFlameLayout, 1);
    layout->boxes = g_array_new(FALSE, FALSE, sizeof(ProfFlameBox));
    layout->merged_boxes = g_array_new(FALSE, FALSE, sizeof(ProfFlameMergedBox));
    layout->rests = g_array_new(FALSE, FALSE, sizeof(ProfFlameRest));
    layout->wrappers = g_hash_table_new(NULL, NULL);
    layout->band_heights = g_hash_table_new(NULL, NULL);
    return layout;
}

void prof_flame_layout_free(ProfFlameLayout *layout)
{
    g_array_unref(layout->boxes);
    g_array_unref(layout->merged_boxes);
    g_array_unref(layout->rests);
    g_hash_table_unref(layout->wrappers);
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

/* Returns (nullable) the child that has nearly all of the time. */
static ProfViewNode *find_wrapped(ProfFlameLayout *layout, const ProfViewNode *view_node)
{
    gboolean was_wrapper = g_hash_table_remove(layout->wrappers, view_node);
    double least = time_of(view_node) * (was_wrapper ? LEAST_WRAPPER_SHARE : WRAPPER_SHARE);
    for (guint i = 0; i < view_node->children->len; i++) {
        ProfViewNode *child = view_node->children->pdata[i];
        if (time_of(child) >= least && child->kind != PROF_KIND_VARIANT &&
            is_sampled(child) == is_sampled(view_node)) {
            g_hash_table_add(layout->wrappers, (gpointer)view_node);
            return child;
        }
    }
    return NULL;
}

static gboolean must_show(const ProfFlameLayout *layout, const ProfViewNode *view_node)
{
    return prof_view_node_is_selected_by(view_node, layout->selection) ||
           (layout->search && prof_search_matches(layout->search, view_node->search_key));
}

/* Makes `box` that of the end of the chain of wrappers that it starts, if the chain is long. A
 * track's outermost calls keep their boxes. */
static void fold(ProfFlameLayout *layout, ProfFlameBox *box)
{
    ProfViewNode *end = box->view_node;
    guint count = 0;
    for (ProfViewNode *inner;
         box->above != end->root && !must_show(layout, end) && (inner = find_wrapped(layout, end));
         end = inner)
        count++;
    if (count >= LEAST_FOLDED) {
        box->width *= MIN(time_of(end) / time_of(box->view_node), 1);
        box->view_node = end;
        box->folded = count;
    }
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

static double add_subtree(ProfFlameLayout *layout, ProfFlameBox box);

/* Divides `box` among the children of its view node. Returns the y of the lowest box. */
static double add_children(ProfFlameLayout *layout, ProfFlameBox box)
{
    ProfViewNode *view_node = box.view_node;
    double x = box.x, width = box.width;
    if (view_node->kind == PROF_KIND_KERNEL && !prof_view_node_has_several_variants(view_node))
        return box.y;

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

    double lowest = box.y;
    ProfFlameMergedBox merged = {.box = {.view_node = view_node, .y = box.y + 1}};
    guint count = view_node->children->len;
    for (guint i = 0; i < (sampled > 0 ? 2 * count : count); i++) {
        ProfViewNode *child = view_node->children->pdata[i < count ? i : i - count];
        if (is_sampled(child) != (i >= count))
            continue;
        double child_width = time_of(child) * (is_sampled(child) ? sampled_scale : scale);
        if (child_width >= MIN_BOX_WIDTH) {
            flush_merged(layout, &merged, x);
            ProfFlameBox inner = {child, x, child_width, box.y + 1, view_node, 0};
            fold(layout, &inner);
            lowest = fmax(lowest, add_subtree(layout, inner));
        } else if (child_width > 0) {
            merged.box.width += child_width;
            merged.count++;
            merged.has_match |= prof_view_node_leads_to_match(child, layout->search);
        }
        x += child_width;
    }
    return flush_merged(layout, &merged, x) ? fmax(lowest, box.y + 1) : lowest;
}

static double add_subtree(ProfFlameLayout *layout, ProfFlameBox box)
{
    g_array_append_val(layout->boxes, box);
    return add_children(layout, box);
}

static ProfFlameBox whole_box_of(const ProfFlameLayout *layout, ProfViewNode *view_node)
{
    return (ProfFlameBox){view_node,
                          0,
                          1,
                          layout->height + view_node->depth,
                          view_node == view_node->root ? NULL : view_node->parent,
                          0};
}

static void add_ancestors(ProfFlameLayout *layout, const ProfViewNode *view_node)
{
    if (view_node != view_node->root) {
        add_ancestors(layout, view_node->parent);
        ProfFlameBox box = whole_box_of(layout, view_node->parent);
        g_array_append_val(layout->boxes, box);
    }
}

/* For one of a root's threads or processes. */
typedef struct {
    double count, used, wall; /* `wall` is 0 if it is unknown, and for other metrics than time */
} Extent;

static Extent extent_of(const ProfNode *root)
{
    ProfCapacity capacity = prof_track_capacity(root);
    gboolean has_wall = capacity.wall > 0 && !prof_node_tree(root)->metric;
    double count = has_wall ? MAX(capacity.count, 1) : 1;
    return (Extent){count, (double)prof_root_whole(root) / count,
                    has_wall ? capacity.wall / count : 0};
}

/* Calls that overlap can add up to more than the wall time, and are then squeezed into it. */
static double length_of(Extent extent)
{
    return extent.wall > 0 ? extent.wall : extent.used;
}

/* `longest` is the length that fills the width. */
static double add_to_scale(ProfFlameLayout *layout, ProfFlameBox box, double longest)
{
    Extent extent = extent_of(box.view_node->node);
    double width = box.width = length_of(extent) / longest;
    g_array_append_val(layout->boxes, box);
    box.width = fmin(extent.used / longest, width);
    ProfFlameRest rest = {{box.view_node, box.width, width - box.width, box.y + 1, NULL, 0},
                          (extent.wall - extent.used) * extent.count};
    if (rest.box.width >= MIN_BOX_WIDTH)
        g_array_append_val(layout->rests, rest);
    return fmax(add_children(layout, box), box.y + 1);
}

/* `longest` is 0 for a band that fills the width. */
static void add_band(ProfFlameLayout *layout, ProfViewNode *view_node, double longest)
{
    if (layout->height > 0)
        layout->height += GAP_BETWEEN_BANDS;
    add_ancestors(layout, view_node);
    ProfFlameBox box = whole_box_of(layout, view_node);
    double lowest = longest > 0 ? add_to_scale(layout, box, longest) : add_subtree(layout, box);
    guint rows = (guint)(lowest - layout->height) + 1;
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
    g_array_set_size(layout->rests, 0);
    layout->height = 0;
    if (zoom) {
        add_band(layout, zoom, 0);
        return;
    }
    const GPtrArray *roots = view_nodes->by_path->children;
    double longest = 0;
    for (guint i = 0; layout->has_one_scale && i < roots->len; i++) {
        const ProfNode *root = ((ProfViewNode *)roots->pdata[i])->node;
        longest = root ? fmax(longest, length_of(extent_of(root))) : longest;
    }
    for (guint i = 0; i < roots->len; i++) {
        ProfViewNode *root = roots->pdata[i];
        if (root->node && prof_root_whole(root->node) > 0)
            add_band(layout, root, longest);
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
        /* A root's label runs on past its box. */
        if (y >= box->y && y < box->y + 1 && x >= box->x &&
            (x < box->x + box->width || !box->above))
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
            in_line = other->above == box->view_node || other->view_node == box->above;
        else if (dy)
            in_line = other->view_node == other->view_node->root;
        if (in_line && distance > 0 && distance < best_distance) {
            best = other;
            best_distance = distance;
        }
    }
    return best;
}
