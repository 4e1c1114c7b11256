#include "ui/table/table-columns.h"

#include "ui/common/settings.h"

#define HIDDEN "hidden-columns"

static void show_states(GActionMap *actions)
{
    g_auto(GStrv) hidden = g_settings_get_strv(prof_settings(), HIDDEN);
    for (ProfColumn column = PROF_COLUMN_NAME + 1; column < PROF_COLUMN_COUNT; column++) {
        const char *id = prof_column_id(column);
        g_simple_action_set_state(
            G_SIMPLE_ACTION(g_action_map_lookup_action(actions, id)),
            g_variant_new_boolean(!g_strv_contains((const char *const *)hidden, id)));
    }
}

static void on_toggled(GAction *action, GVariant *is_shown)
{
    g_auto(GStrv) old = g_settings_get_strv(prof_settings(), HIDDEN);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **id = old; *id; id++)
        if (!g_str_equal(*id, g_action_get_name(action)))
            g_strv_builder_add(builder, *id);
    if (!g_variant_get_boolean(is_shown))
        g_strv_builder_add(builder, g_action_get_name(action));
    g_auto(GStrv) hidden = g_strv_builder_end(builder);
    g_settings_set_strv(prof_settings(), HIDDEN, (const char *const *)hidden);
}

GMenuModel *prof_table_columns_new_menu(GtkWidget *table)
{
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    g_autoptr(GMenu) figures = g_menu_new();
    g_autoptr(GMenu) changes = g_menu_new();
    for (ProfColumn column = PROF_COLUMN_NAME + 1; column < PROF_COLUMN_COUNT; column++) {
        g_autoptr(GSimpleAction) action =
            g_simple_action_new_stateful(prof_column_id(column), NULL, g_variant_new_boolean(TRUE));
        g_signal_connect(action, "change-state", G_CALLBACK(on_toggled), NULL);
        g_action_map_add_action(G_ACTION_MAP(actions), G_ACTION(action));
        g_autofree char *name = g_strconcat("columns.", prof_column_id(column), NULL);
        g_menu_append(column < PROF_COLUMN_CALLS ? changes : figures, prof_column_title(column),
                      name);
    }
    prof_settings_watch(HIDDEN, G_CALLBACK(show_states), actions);
    show_states(G_ACTION_MAP(actions));
    gtk_widget_insert_action_group(table, "columns", G_ACTION_GROUP(actions));
    GMenu *menu = g_menu_new();
    g_menu_append_section(menu, NULL, G_MENU_MODEL(figures));
    g_menu_append_section(menu, NULL, G_MENU_MODEL(changes));
    return G_MENU_MODEL(menu);
}

GtkColumnViewColumn *prof_table_column(GtkColumnView *view, ProfColumn column)
{
    GtkColumnViewColumn *found = g_list_model_get_item(gtk_column_view_get_columns(view), column);
    g_object_unref(found);
    return found;
}

void prof_table_columns_show(GtkColumnView *view, ProfStatistics in_use)
{
    g_auto(GStrv) hidden = g_settings_get_strv(prof_settings(), HIDDEN);
    for (ProfColumn column = PROF_COLUMN_NAME + 1; column < PROF_COLUMN_COUNT; column++)
        gtk_column_view_column_set_visible(
            prof_table_column(view, column),
            (in_use >> prof_column_statistic(column) & 1) &&
                !g_strv_contains((const char *const *)hidden, prof_column_id(column)));
}

uint32_t prof_table_columns_get_shown(GtkColumnView *view)
{
    uint32_t shown = 0;
    for (ProfColumn column = 0; column < PROF_COLUMN_COUNT; column++)
        if (gtk_column_view_column_get_visible(prof_table_column(view, column)))
            shown |= 1U << column;
    return shown;
}
