#include "ui/table/table.h"

#include "core/layout/table-clipboard.h"
#include "core/layout/table-rows.h"
#include "ui/common/context-menu.h"
#include "ui/common/jump.h"
#include "ui/common/messages.h"
#include "ui/common/settings.h"
#include "ui/common/steady-order.h"
#include "ui/table/table-cells.h"
#include "ui/table/table-columns.h"
#include "ui/table/table-slots.h"

#include <glib/gi18n.h>

#define NAME_WIDTH 195
#define FITTING_CHARS 14 /* in that width, of capitals and digits */
#define MAX_FUNCTION_EXTRA 10
#define MAX_EXTRA_CHARS 30
#define CHAR_PIXELS 9

struct _ProfTable {
    GtkBox parent_instance;
    GtkColumnView *view;
    GtkSingleSelection *selection;
    GListStore *slots;
    GtkLabel *note;
    GtkToggleButton *by_name, *by_caller;
    GtkMenuButton *column_chooser;
    GMenuModel *row_menu;

    ProfSession *session;
    char *metric;
    ProfStatistics statistics_in_use;
    GPtrArray *rows; /* (element-type ProfViewNode) the number of slots may lag behind */
    gulong sorter_handler;
    GHashTable *cells; /* the bound GtkListItem of each cell */
    ProfTableOrder order;
    ProfSteadyOrder steady;
    int name_width;
    gboolean is_syncing;
    gboolean is_catching_up;
    int frames_until_scroll;
};

G_DEFINE_FINAL_TYPE(ProfTable, prof_table, GTK_TYPE_BOX)

static ProfViewNode *view_node_at(ProfTable *self, guint position)
{
    ProfViewNode *view_node = position < self->rows->len ? self->rows->pdata[position] : NULL;
    return view_node && view_node->node ? view_node : NULL;
}

static ProfColumn column_of(gpointer object)
{
    return GPOINTER_TO_UINT(g_object_get_data(object, "column"));
}

static void show_cell(ProfTable *self, GtkListItem *cell, gboolean may_resize)
{
    const ProfViewNode *view_node = view_node_at(self, gtk_list_item_get_position(cell));
    if (may_resize)
        gtk_widget_set_opacity(gtk_list_item_get_child(cell), view_node != NULL);
    if (view_node)
        prof_table_cell_show(gtk_list_item_get_child(cell), column_of(cell), view_node,
                             &self->order, may_resize);
}

/* GTK binds some 200 rows however few are on screen. The rest get figures as they appear. */
static void show_cell_if_visible(ProfTable *self, GtkListItem *cell)
{
    if (column_of(cell) == PROF_COLUMN_NAME || gtk_widget_get_mapped(gtk_list_item_get_child(cell)))
        show_cell(self, cell, TRUE);
}

static void show_visible_cells(ProfTable *self)
{
    GHashTableIter iter;
    gpointer cell;
    for (g_hash_table_iter_init(&iter, self->cells); g_hash_table_iter_next(&iter, &cell, NULL);)
        show_cell_if_visible(self, cell);
}

static ProfViewNode *row_of_selection(ProfTable *self)
{
    ProfViewNode *view_node = prof_session_get_selection(self->session);
    if (!view_node || self->order.shape == PROF_TABLE_BY_NAME)
        return view_node ? view_node->by_name : NULL;
    if (self->order.shape == PROF_TABLE_CALLERS)
        return prof_view_nodes_find_callee(prof_session_get_view_nodes(self->session), view_node);
    return prof_view_nodes_find_path(prof_session_get_view_nodes(self->session), view_node);
}

static void make_room_for_names(ProfTable *self)
{
    int width = 0;
    for (guint i = 0; i < self->rows->len; i++) {
        const ProfViewNode *row = self->rows->pdata[i];
        /* Variants' names can differ anywhere, so the whole of each should show. */
        int extra = CLAMP(row->settings_length - FITTING_CHARS, 0, MAX_EXTRA_CHARS) * CHAR_PIXELS;
        if (row->kind == PROF_KIND_FUNCTION)
            extra =
                CLAMP((int)strlen(row->name) - FITTING_CHARS, 0, MAX_FUNCTION_EXTRA) * CHAR_PIXELS;
        width = MAX(width, NAME_WIDTH + prof_table_cell_indent(row->depth) + extra);
    }
    /* Only when the rows need more, so that the user's own width is left alone. */
    if (width <= self->name_width)
        return;
    GtkColumnViewColumn *names = prof_table_column(self->view, PROF_COLUMN_NAME);
    gtk_column_view_column_set_fixed_width(
        names, MAX(width, gtk_column_view_column_get_fixed_width(names)));
    self->name_width = width;
}

/* A column appears with the first row that has a use for it, and stays until the metric changes
 * or the comparison ends. */
static void choose_columns(ProfTable *self)
{
    const ProfViewModel *model = prof_session_get_model(self->session);
    if (!model)
        return;
    if (g_strcmp0(model->options.metric, self->metric) != 0) {
        g_free(self->metric);
        self->metric = g_strdup(model->options.metric);
        self->statistics_in_use = 0;
        gtk_column_view_column_set_title(prof_table_column(self->view, PROF_COLUMN_CALLS),
                                         _(prof_count_title(model->by_path->top)));
    }
    if (!model->baseline)
        self->statistics_in_use &= PROF_STAT_BIT(OWN_COUNT) - 1;
    self->statistics_in_use |= model->statistics_in_use;
    prof_table_columns_show(self->view, self->statistics_in_use);
}

static void show_note(ProfTable *self, guint left_out)
{
    g_autofree char *more =
        g_strdup_printf(g_dngettext(NULL, "%s more row is left out; search to find it",
                                    "%s more rows are left out; search to find them", left_out),
                        prof_format_count(left_out).text);
    const char *text = _("Shares are of the thread or device");
    if (left_out > 0)
        text = more;
    else if (self->rows->len == 0 && self->order.search->key)
        text = _("No name matches the search");
    else if (self->order.shape == PROF_TABLE_CALLERS)
        text = _("Expand a name to see where its calls come from");
    else if (self->order.shape == PROF_TABLE_BY_NAME)
        text = _("Shares are of all threads together, or of the device");
    gtk_label_set_label(self->note, text);
}

/* False while the slots have yet to catch up with the rows. */
static gboolean show_rows(ProfTable *self)
{
    guint position = GTK_INVALID_LIST_POSITION;
    g_ptr_array_find(self->rows, self->order.kept, &position);
    self->is_syncing = TRUE;
    gboolean fits = prof_table_slots_approach(self->slots, self->rows->len);
    gboolean has_slot = position < g_list_model_get_n_items(G_LIST_MODEL(self->slots));
    gtk_single_selection_set_selected(self->selection,
                                      has_slot ? position : GTK_INVALID_LIST_POSITION);
    self->is_syncing = FALSE;
    show_visible_cells(self);
    return fits;
}

static gboolean catch_up(GtkWidget *widget, GdkFrameClock *clock G_GNUC_UNUSED,
                         gpointer data G_GNUC_UNUSED)
{
    ProfTable *self = PROF_TABLE(widget);
    self->is_catching_up = !show_rows(self);
    return self->is_catching_up;
}

static void catch_up_soon(ProfTable *self)
{
    if (!self->is_catching_up)
        gtk_widget_add_tick_callback(GTK_WIDGET(self), catch_up, NULL, NULL);
    self->is_catching_up = TRUE;
}

static void refresh(ProfTable *self, gboolean hold)
{
    /* The table is also unmapped while the page is being destroyed. */
    if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    guint left_out;
    self->order.hold = hold;
    self->order.kept = row_of_selection(self);
    g_autoptr(GPtrArray) old = self->rows;
    self->rows =
        prof_table_rows(prof_session_get_view_nodes(self->session), &self->order, &left_out);
    show_note(self, left_out);
    self->is_syncing = TRUE;
    prof_table_slots_follow(self->slots, old, self->rows);
    self->is_syncing = FALSE;
    make_room_for_names(self);
    if (g_list_model_get_n_items(G_LIST_MODEL(self->slots)) == self->rows->len)
        show_rows(self);
    else
        catch_up_soon(self);
}

/* Waits until a frame has been laid out, since GTK scrolls by the rows' last positions. */
static gboolean scroll_to_selection(GtkWidget *view, GdkFrameClock *clock G_GNUC_UNUSED,
                                    gpointer data)
{
    ProfTable *self = data;
    guint position = gtk_single_selection_get_selected(self->selection);
    gboolean awaits_slot = self->is_catching_up && position == GTK_INVALID_LIST_POSITION;
    if (awaits_slot || --self->frames_until_scroll > 0)
        return G_SOURCE_CONTINUE;
    /* GTK 4.8 has no call for this; the view's inner list has an action. */
    for (GtkWidget *child = gtk_widget_get_first_child(view); child;
         child = gtk_widget_get_next_sibling(child))
        if (GTK_IS_LIST_VIEW(child) && position != GTK_INVALID_LIST_POSITION)
            gtk_widget_activate_action(child, "list.scroll-to-item", "u", position);
    return G_SOURCE_REMOVE;
}

static void reveal_selection(ProfTable *self, gboolean hold)
{
    const ProfViewNode *view_node = row_of_selection(self);
    for (ProfViewNode *outer = view_node ? view_node->parent : NULL; outer; outer = outer->parent)
        outer->expanded = TRUE;
    refresh(self, hold);

    if (self->frames_until_scroll == 0)
        gtk_widget_add_tick_callback(GTK_WIDGET(self->view), scroll_to_selection, self, NULL);
    self->frames_until_scroll = 2;
}

static void on_selection_changed(ProfTable *self)
{
    reveal_selection(self, TRUE);
}

static void on_updated(ProfTable *self)
{
    if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    choose_columns(self);
    refresh(self, prof_steady_order_should_hold(&self->steady, self->session));
}

static void rebuild(ProfTable *self)
{
    choose_columns(self);
    reveal_selection(self, FALSE);
}

gboolean prof_table_select_match(ProfTable *self, int direction)
{
    guint count = self->rows->len, position;
    if (!g_ptr_array_find(self->rows, self->order.kept, &position))
        position = direction > 0 ? count - 1 : 0;
    for (guint i = 0; i < count; i++) {
        position = (position + (direction > 0 ? 1 : count - 1)) % count;
        ProfViewNode *view_node = view_node_at(self, position);
        if (view_node && prof_search_matches(self->order.search, view_node->search_key)) {
            prof_session_select(self->session, view_node);
            return TRUE;
        }
    }
    return FALSE;
}

static void copy_rows(GtkWidget *widget, const char *action, GVariant *data G_GNUC_UNUSED)
{
    ProfTable *self = PROF_TABLE(widget);
    gboolean wants_all = g_str_equal(action, "table.copy-all");
    guint first = wants_all ? 0 : gtk_single_selection_get_selected(self->selection);
    guint count = wants_all ? self->rows->len : 1;
    if (!view_node_at(self, first))
        return;
    g_autofree char *text =
        prof_table_rows_as_text((ProfViewNode **)self->rows->pdata + first, count,
                                prof_table_columns_get_shown(self->view));
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
    prof_show_toast(self, g_dngettext(NULL, "%s row copied", "%s rows copied", count),
                    prof_format_count(count).text);
}

static void on_row_selected(ProfTable *self)
{
    ProfViewNode *view_node =
        view_node_at(self, gtk_single_selection_get_selected(self->selection));
    if (view_node && !self->is_syncing)
        prof_session_select(self->session, view_node);
}

static gboolean set_expanded(ProfTable *self, ProfViewNode *view_node, gboolean expanded)
{
    gboolean is_expanded_by_search =
        self->order.search->key && self->order.shape == PROF_TABLE_TREE;
    if (!view_node || !prof_view_node_can_expand(view_node) || view_node->expanded == expanded ||
        is_expanded_by_search)
        return FALSE;
    view_node->expanded = expanded;
    if (expanded && view_node->callee)
        prof_session_expand_callers(self->session, view_node);
    refresh(self, TRUE);
    return TRUE;
}

static void toggle_row(ProfTable *self, guint position)
{
    ProfViewNode *view_node = view_node_at(self, position);
    set_expanded(self, view_node, view_node && !view_node->expanded);
}

/* GTK's arrow keys start from the focused row, which does not follow a selection made in another
 * view. */
static void focus_selected_row(ProfTable *self)
{
    GHashTableIter iter;
    gpointer cell;
    for (g_hash_table_iter_init(&iter, self->cells); g_hash_table_iter_next(&iter, &cell, NULL);) {
        if (gtk_list_item_get_position(cell) ==
            gtk_single_selection_get_selected(self->selection)) {
            gtk_widget_grab_focus(
                gtk_widget_get_parent(gtk_widget_get_parent(gtk_list_item_get_child(cell))));
            return;
        }
    }
}

static gboolean on_key_pressed(ProfTable *self, guint key, guint code G_GNUC_UNUSED,
                               GdkModifierType modifiers)
{
    if (key == GDK_KEY_Up || key == GDK_KEY_Down)
        focus_selected_row(self);
    if ((key != GDK_KEY_Left && key != GDK_KEY_Right) ||
        (modifiers & gtk_accelerator_get_default_mod_mask()))
        return FALSE;
    gboolean is_rtl = gtk_widget_get_direction(GTK_WIDGET(self)) == GTK_TEXT_DIR_RTL;
    return set_expanded(self,
                        view_node_at(self, gtk_single_selection_get_selected(self->selection)),
                        (key == GDK_KEY_Right) != is_rtl);
}

static ProfTable *table_of(GtkWidget *widget)
{
    return PROF_TABLE(gtk_widget_get_ancestor(widget, PROF_TYPE_TABLE));
}

static void on_expander_clicked(GtkWidget *button, GtkListItem *cell)
{
    toggle_row(table_of(button), gtk_list_item_get_position(cell));
}

static void on_cell_pressed(GtkGestureSingle *click, int presses G_GNUC_UNUSED,
                            double x G_GNUC_UNUSED, double y G_GNUC_UNUSED, GtkListItem *cell)
{
    ProfTable *self = table_of(gtk_list_item_get_child(cell));
    ProfViewNode *view_node = view_node_at(self, gtk_list_item_get_position(cell));
    if (!view_node)
        return;
    if (gtk_gesture_single_get_current_button(click) == GDK_BUTTON_SECONDARY) {
        prof_session_select(self->session, view_node);
    } else if (column_of(cell) == PROF_COLUMN_MAX && prof_can_jump_from(view_node)) {
        gtk_gesture_set_state(GTK_GESTURE(click), GTK_EVENT_SEQUENCE_CLAIMED);
        prof_jump_to_max(GTK_WIDGET(self), self->session, view_node);
    }
}

static void on_cell_mapped(GtkWidget *widget, GtkListItem *cell)
{
    /* Cells are mapped in the middle of a layout, when only their text may change. */
    show_cell(table_of(widget), cell, FALSE);
    catch_up_soon(table_of(widget));
}

static void setup_cell(GObject *factory, GtkListItem *cell)
{
    ProfColumn column = column_of(factory);
    GtkWidget *widget = prof_table_cell_new(column);
    g_object_set_data(G_OBJECT(cell), "column", GUINT_TO_POINTER(column));
    gtk_list_item_set_child(cell, widget);
    g_signal_connect_object(widget, "map", G_CALLBACK(on_cell_mapped), cell, 0);
    GtkGesture *click = g_object_new(GTK_TYPE_GESTURE_CLICK, "button", 0, NULL);
    g_signal_connect_object(click, "pressed", G_CALLBACK(on_cell_pressed), cell, 0);
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(click));
    if (column == PROF_COLUMN_NAME)
        g_signal_connect_object(prof_table_cell_get_expander(widget), "clicked",
                                G_CALLBACK(on_expander_clicked), cell, 0);
}

static void bind_cell(ProfTable *self, GtkListItem *cell)
{
    g_hash_table_add(self->cells, cell);
    show_cell_if_visible(self, cell);
}

static void unbind_cell(ProfTable *self, GtkListItem *cell)
{
    g_hash_table_remove(self->cells, cell);
}

/* GTK 4.8 cannot be asked which column is sorted, but it calls that column's sorter first, so this
 * sorter notes its column. A first click sorts "ascending", which for figures should put the
 * largest on top. */
static int note_sorted_column(gconstpointer table, gconstpointer other G_GNUC_UNUSED,
                              gpointer column)
{
    ((ProfTable *)table)->order.column = GPOINTER_TO_UINT(column);
    return GPOINTER_TO_UINT(column) == PROF_COLUMN_NAME ? GTK_ORDERING_SMALLER
                                                        : GTK_ORDERING_LARGER;
}

static void on_sorter_changed(ProfTable *self)
{
    GtkSorter *sorter = gtk_column_view_get_sorter(self->view);
    self->order.descending = gtk_sorter_compare(sorter, self, self->view) == GTK_ORDERING_LARGER;
    if (self->session)
        refresh(self, FALSE);
}

static void on_shape_toggled(ProfTable *self, GtkToggleButton *button)
{
    if (!self->session || !gtk_toggle_button_get_active(button))
        return;
    self->order.shape = button == self->by_name     ? PROF_TABLE_BY_NAME
                        : button == self->by_caller ? PROF_TABLE_CALLERS
                                                    : PROF_TABLE_TREE;
    ProfViewOptions options = *prof_session_get_options(self->session);
    if (options.has_callers != (button == self->by_caller)) {
        options.has_callers = button == self->by_caller;
        prof_session_set_options(self->session, &options);
    }
    rebuild(self);
}

static void add_column(ProfTable *self, ProfColumn column)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_object_set_data(G_OBJECT(factory), "column", GUINT_TO_POINTER(column));
    g_signal_connect(factory, "setup", G_CALLBACK(setup_cell), NULL);
    g_signal_connect_object(factory, "bind", G_CALLBACK(bind_cell), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(factory, "unbind", G_CALLBACK(unbind_cell), self, G_CONNECT_SWAPPED);

    g_autoptr(GtkColumnViewColumn) view_column =
        gtk_column_view_column_new(prof_column_title(column), factory);
    g_autoptr(GtkSorter) sorter =
        GTK_SORTER(gtk_custom_sorter_new(note_sorted_column, GUINT_TO_POINTER(column), NULL));
    gtk_column_view_column_set_sorter(view_column, sorter);
    if (column == PROF_COLUMN_NAME)
        g_object_set(view_column, "expand", TRUE, "resizable", TRUE, "fixed-width", NAME_WIDTH,
                     NULL);
    gtk_column_view_column_set_visible(view_column, column == PROF_COLUMN_NAME);
    gtk_column_view_append_column(self->view, view_column);
    if (column == PROF_COLUMN_TOTAL)
        gtk_column_view_sort_by_column(self->view, view_column, GTK_SORT_ASCENDING);
}

/* Figures are set flush right, so their titles should be. GTK has no setting for that. */
static void align_titles(ProfTable *self)
{
    GtkWidget *header = gtk_widget_get_first_child(GTK_WIDGET(self->view));
    GtkWidget *title = gtk_widget_get_first_child(header);
    while (title && (title = gtk_widget_get_next_sibling(title)))
        gtk_widget_set_halign(gtk_widget_get_first_child(title), GTK_ALIGN_END);
}

void prof_table_set_session(ProfTable *self, ProfSession *session)
{
    self->session = g_object_ref(session);
    self->order.search = prof_session_get_search(session);
    g_signal_connect_after(self, "map", G_CALLBACK(rebuild), NULL);
    g_signal_connect_object(session, "search-changed", G_CALLBACK(rebuild), self,
                            G_CONNECT_SWAPPED);
    prof_settings_watch("hidden-columns", G_CALLBACK(on_updated), self);
    g_signal_connect_object(session, "updated", G_CALLBACK(on_updated), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "selection-changed", G_CALLBACK(on_selection_changed), self,
                            G_CONNECT_SWAPPED);
}

/* GTK versions after 4.8 may clear the sorter while they destroy the view, which emits
 * "changed". */
static void prof_table_dispose(GObject *object)
{
    ProfTable *self = PROF_TABLE(object);
    if (self->sorter_handler)
        g_signal_handler_disconnect(gtk_column_view_get_sorter(self->view), self->sorter_handler);
    self->sorter_handler = 0;
    G_OBJECT_CLASS(prof_table_parent_class)->dispose(object);
}

static void prof_table_finalize(GObject *object)
{
    ProfTable *self = PROF_TABLE(object);
    g_ptr_array_unref(self->rows);
    g_hash_table_unref(self->cells);
    g_free(self->metric);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(prof_table_parent_class)->finalize(object);
}

static void prof_table_class_init(ProfTableClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = prof_table_dispose;
    G_OBJECT_CLASS(class)->finalize = prof_table_finalize;
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/libprof/ProfViewer/table/table.ui");
    gtk_widget_class_bind_template_child(widget_class, ProfTable, view);
    gtk_widget_class_bind_template_child(widget_class, ProfTable, selection);
    gtk_widget_class_bind_template_child(widget_class, ProfTable, slots);
    gtk_widget_class_bind_template_child(widget_class, ProfTable, note);
    gtk_widget_class_bind_template_child(widget_class, ProfTable, by_name);
    gtk_widget_class_bind_template_child(widget_class, ProfTable, by_caller);
    gtk_widget_class_bind_template_child(widget_class, ProfTable, column_chooser);
    gtk_widget_class_bind_template_child(widget_class, ProfTable, row_menu);
    gtk_widget_class_install_action(widget_class, "table.copy", NULL, copy_rows);
    gtk_widget_class_install_action(widget_class, "table.copy-all", NULL, copy_rows);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "table.copy",
                                        NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK | GDK_SHIFT_MASK,
                                        "table.copy-all", NULL);
    gtk_widget_class_bind_template_callback(widget_class, on_shape_toggled);
    gtk_widget_class_bind_template_callback(widget_class, on_key_pressed);
    gtk_widget_class_bind_template_callback(widget_class, on_row_selected);
    gtk_widget_class_bind_template_callback(widget_class, toggle_row);
}

static void prof_table_init(ProfTable *self)
{
    self->rows = g_ptr_array_new();
    self->cells = g_hash_table_new(NULL, NULL);
    gtk_widget_init_template(GTK_WIDGET(self));
    prof_steady_order_init(&self->steady, GTK_WIDGET(self->view), G_CALLBACK(on_updated), self);
    self->sorter_handler = g_signal_connect_swapped(gtk_column_view_get_sorter(self->view),
                                                    "changed", G_CALLBACK(on_sorter_changed), self);
    for (ProfColumn column = 0; column < PROF_COLUMN_COUNT; column++)
        add_column(self, column);
    align_titles(self);
    g_autoptr(GMenuModel) columns = prof_table_columns_new_menu(GTK_WIDGET(self));
    gtk_menu_button_set_menu_model(self->column_chooser, columns);
    prof_context_menu_attach(gtk_widget_get_parent(GTK_WIDGET(self->view)), self->row_menu);
}
