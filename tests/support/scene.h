/* The real window, in this process, on a second process that records. */
#pragma once

#include "support/program.h"
#include "support/screen.h"
#include "ui/app/window.h"

typedef struct {
    Program *program;
    ProfWindow *window;
    ProfSession *session;
    GtkColumnView *table;
} Scene;

/* In place of test_init(). */
void scene_init(int *argc, char ***argv);

/* An empty window. */
Scene scene_open(void);

/* Shows a program once it is at its first checkpoint. */
void scene_watch(Scene *scene, Program *program);

/* Both of those, in a window that has the keyboard. */
Scene scene_attach(const char *scenario, const char *settings);

/* It fails if the window leaves its session behind. */
void scene_clear(Scene *scene);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scene, scene_clear)

void next_round(const Scene *scene);

/* Waits for some frames, and until the table has all its rows. */
void settle(const Scene *scene);

uint64_t count_shown(const Scene *scene, const char *name);
GtkSingleSelection *rows_of(const Scene *scene);
guint count_rows(const Scene *scene);
ProfViewNode *select_row(const Scene *scene, guint position);
gboolean is_selected_row(GtkWidget *widget, gconstpointer pattern);

/* Real input, as xdotool's arguments. */
G_GNUC_PRINTF(1, 2) void send_input(const char *format, ...);

/* Types a file's path into the dialog that is opening, and waits for it to close. */
void answer_file_dialog(const char *name);

/* `across` is 0 at the widget's left and 1 at its right; `y` is in pixels from its top. */
void point_at(gpointer widget, double across, double y);
