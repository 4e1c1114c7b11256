/* `prof-cli doctor`: checks that libprof works on this machine, and on its OpenCL devices. */
#include "cli/commands.h"
#include "core/doctor/host-checks.h"
#include "core/doctor/opencl-checks.h"

#include <signal.h>

#define EXIT_CHECK_FAILED 1

/* A driver's first build can take half of this on a busy machine. */
#define DEFAULT_TIMEOUT_S 60

static int run_checks(ProfCheckup *checkup, guint device)
{
    prof_doctor_describe_host(checkup);
    prof_checkup_begin_section(checkup);
    gboolean can_record = prof_doctor_check_folder(checkup);
    prof_doctor_check_clock(checkup);
    prof_doctor_check_perf(checkup);
    if (!can_record) {
        prof_checkup_add(checkup, PROF_CHECK_NOTE, "loader", "not checked without a folder");
    } else if (!prof_doctor_check_opencl(checkup, device)) {
        prof_cli_say("There is no device %u", device);
        return PROF_EXIT_BAD_INPUT;
    }
    if (checkup->signal)
        raise(checkup->signal);
    prof_checkup_begin_section(checkup);
    if (checkup->failures == 0) {
        prof_checkup_add_line(checkup, "No check failed.");
        return 0;
    }
    prof_checkup_add_line(checkup, "%u of %u checks failed.", checkup->failures, checkup->checks);
    return EXIT_CHECK_FAILED;
}

int prof_cli_doctor(GStrv *arguments)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(
        context, "Check the folder, the clock, perf events and the OpenCL loader. On each OpenCL "
                 "device, run\na few seconds of commands, and check what libprof records of them.");
    int device = 0, timeout = DEFAULT_TIMEOUT_S;
    const GOptionEntry entries[] = {
        {"device", 0, 0, G_OPTION_ARG_INT, &device, "Use only the device of this number", "N"},
        {"timeout", 0, 0, G_OPTION_ARG_INT, &timeout,
         "Give up on a driver's call after this long (" G_STRINGIFY(DEFAULT_TIMEOUT_S) ")",
         "SECONDS"},
        G_OPTION_ENTRY_NULL,
    };
    g_option_context_add_main_entries(context, entries, NULL);
    if (!prof_cli_parse(context, arguments, &error))
        return prof_cli_fail(error);
    if ((*arguments)[1]) {
        prof_cli_say("doctor takes no arguments, but got “%s”", (*arguments)[1]);
        return PROF_EXIT_BAD_INPUT;
    }
    if (device < 0 || timeout < 1) {
        prof_cli_say("%s needs a number from 1 up", device < 0 ? "--device" : "--timeout");
        return PROF_EXIT_BAD_INPUT;
    }
    return run_checks(&(ProfCheckup){.out = stdout, .timeout_s = (guint)timeout}, (guint)device);
}
