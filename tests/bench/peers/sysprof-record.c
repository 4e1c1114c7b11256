/* sysprof-record FILE PROGRAM: records a program's marks as sysprof-cli does, but without the
 * sampling that needs a system service. At the end it prints how many came. */
#include <sysprof.h>

static void on_exit_of_program(GObject *program G_GNUC_UNUSED, GAsyncResult *result G_GNUC_UNUSED,
                               gpointer loop)
{
    g_main_loop_quit(loop);
}

static gboolean wake_the_loop(gpointer unused G_GNUC_UNUSED)
{
    return G_SOURCE_CONTINUE;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        g_error("Usage: sysprof-record FILE PROGRAM");
    SysprofCaptureWriter *writer = sysprof_capture_writer_new(argv[1], 0);
    g_autoptr(SysprofSource) source = SYSPROF_SOURCE(sysprof_control_source_new());
    g_autoptr(SysprofSpawnable) spawnable = sysprof_spawnable_new();
    sysprof_spawnable_append_argv(spawnable, argv[2]);
    sysprof_spawnable_set_flags(spawnable, G_SUBPROCESS_FLAGS_STDIN_INHERIT);
    sysprof_source_set_writer(source, writer);
    sysprof_source_modify_spawn(source, spawnable);
    sysprof_source_prepare(source);
    sysprof_source_start(source);

    g_autoptr(GError) error = NULL;
    g_autoptr(GSubprocess) program = sysprof_spawnable_spawn(spawnable, &error);
    g_assert_no_error(error);
    g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, FALSE);
    g_subprocess_wait_async(program, NULL, on_exit_of_program, loop);
    g_timeout_add(1, wake_the_loop, NULL);
    g_main_loop_run(loop);

    sysprof_source_stop(source);
    SysprofCaptureStat counts;
    sysprof_capture_writer_stat(writer, &counts);
    g_print("%zu\n", counts.frame_count[SYSPROF_CAPTURE_FRAME_MARK]);
    sysprof_capture_writer_unref(writer);
    return 0;
}
