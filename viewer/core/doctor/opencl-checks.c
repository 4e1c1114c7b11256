#include "core/doctor/opencl-checks.h"

#include "core/base/own-files.h"
#include "core/doctor/recording-checks.h"
#include "core/doctor/stamp-checks.h"
#include "snapshot/text/units.h"

#include <math.h>

#define PROBE_FILE "prof-probe"

/* Each side is measured in this many processes, by turns. */
#define COST_ROUNDS 2

/* The layer costs too much if it adds this to a launch, and doubles it. */
#define MAX_ADDED_NS 50e3

static void check_cost(ProfCheckup *checkup, ProfProbeRequest request)
{
    /* Without the layer, and with it. */
    double batched[] = {INFINITY, INFINITY}, awaited[] = {INFINITY, INFINITY};
    request.task = PROF_PROBE_COST;
    for (int i = 0; i < 2 * COST_ROUNDS; i++) {
        request.has_layer = i % 2;
        g_autoptr(ProfProbeRun) run = prof_probe_run(checkup, request);
        if (!prof_probe_run_check(run, checkup, "cost"))
            return;
        batched[i % 2] = MIN(batched[i % 2], run->results.batched_ns);
        awaited[i % 2] = MIN(awaited[i % 2], run->results.awaited_ns);
    }
    gboolean is_high = batched[1] - batched[0] > MAX(MAX_ADDED_NS, batched[0]);
    prof_checkup_add(checkup, is_high ? PROF_CHECK_FAILED : PROF_CHECK_OK, "cost",
                     "an empty kernel takes %s with the layer, and %s without",
                     prof_format_duration(batched[1]).text, prof_format_duration(batched[0]).text);
    prof_checkup_add_detail(checkup, "with a clFinish after each, %s and %s",
                            prof_format_duration(awaited[1]).text,
                            prof_format_duration(awaited[0]).text);
}

/* Tells the driver's faults from ours. */
static void try_without_layer(ProfCheckup *checkup, ProfProbeRequest request)
{
    request.has_layer = FALSE;
    g_autoptr(ProfProbeRun) run = prof_probe_run(checkup, request);
    if (run->problem)
        prof_checkup_add_detail(checkup, "without the layer too, %s", run->problem);
    else
        prof_checkup_add_detail(checkup, "without the layer it works: please report this");
}

static void check_device(ProfCheckup *checkup, const char *probe, guint number,
                         const ProfProbeDevice *device)
{
    prof_checkup_begin_section(checkup);
    prof_checkup_add_line(checkup, "Device %u: %s", number + 1, device->name);
    prof_checkup_add_line(checkup, "  %s; %s; driver %s; timer step %s", device->platform,
                          device->version, device->driver,
                          prof_format_duration((double)device->resolution_ns).text);
    ProfProbeRequest request = {probe, PROF_PROBE_COMMANDS, number, .has_layer = TRUE};
    g_autoptr(ProfProbeRun) run = prof_probe_run(checkup, request);
    if (!prof_probe_run_check(run, checkup, "commands")) {
        try_without_layer(checkup, request);
        return;
    }
    prof_doctor_check_stamps(checkup, &run->results);
    prof_doctor_check_drift(checkup, &run->results, device->resolution_ns);
    prof_doctor_check_recording(checkup, run, device->resolution_ns);
    check_cost(checkup, request);
}

static gboolean have_same_devices(const ProfProbeResults *a, const ProfProbeResults *b)
{
    gboolean are_same = a->device_count == b->device_count;
    for (guint i = 0; are_same && i < a->device_count; i++)
        are_same = g_str_equal(a->devices[i].name, b->devices[i].name) &&
                   g_str_equal(a->devices[i].platform, b->devices[i].platform);
    return are_same;
}

static void list_devices(ProfCheckup *checkup, const char *side, const ProfProbeResults *results)
{
    prof_checkup_add_detail(checkup, "%s, %s lists %u", side, results->loader,
                            results->device_count);
    for (guint i = 0; i < results->device_count; i++)
        prof_checkup_add_detail(checkup, "  %s", results->devices[i].name);
}

/* Returns whether the layer can be tried on the devices. */
static gboolean check_loader(ProfCheckup *checkup, const ProfProbeResults *bare,
                             const ProfProbeRun *layered)
{
    const ProfOpenclSetup *setup = &layered->launch->opencl;
    if (!setup->layer) {
        prof_checkup_add(checkup, PROF_CHECK_FAILED, "loader",
                         "libprof-layer.so is missing from this installation");
        return FALSE;
    }
    if (setup->layerless_loader && !setup->capable_loader) {
        prof_checkup_add(checkup, PROF_CHECK_FAILED, "loader",
                         "%s ignores layers. Install ocl-icd 2.3 or later (on Debian, "
                         "ocl-icd-libopencl1)",
                         setup->layerless_loader);
        return FALSE;
    }
    if (!have_same_devices(bare, &layered->results)) {
        prof_checkup_add(checkup, PROF_CHECK_FAILED, "loader",
                         "a launched program gets other devices than it would have");
        list_devices(checkup, "without the layer", bare);
        list_devices(checkup, "with it", &layered->results);
        return TRUE;
    }
    if (setup->layerless_loader)
        prof_checkup_add(checkup, PROF_CHECK_NOTE, "loader",
                         "%s ignores layers, so launched programs get %s", setup->layerless_loader,
                         layered->results.loader);
    else
        prof_checkup_add(checkup, PROF_CHECK_OK, "loader", "%s supports layers", bare->loader);
    prof_checkup_add_detail(checkup, "the layer is %s", setup->layer);
    if (bare->device_count == 0)
        prof_checkup_add(checkup, PROF_CHECK_NOTE, "devices",
                         "the loader lists none: is a driver named in /etc/OpenCL/vendors?");
    return TRUE;
}

gboolean prof_doctor_check_opencl(ProfCheckup *checkup, guint only_device)
{
    g_autofree char *probe = prof_own_file_find(PROBE_FILE, LAYER_FROM_BINDIR, "viewer");
    if (!probe) {
        prof_checkup_add(checkup, PROF_CHECK_NOTE, "loader",
                         "not checked: " PROBE_FILE " is missing, as without -Dopencl=enabled");
        return only_device == 0;
    }
    ProfProbeRequest request = {.program = probe, .task = PROF_PROBE_LIST};
    g_autoptr(ProfProbeRun) bare = prof_probe_run(checkup, request);
    if (!prof_probe_run_check(bare, checkup, "loader"))
        return TRUE;
    if (!*bare->results.loader) {
        prof_checkup_add(checkup, PROF_CHECK_NOTE, "loader", "there is no OpenCL here: %s",
                         bare->results.error);
        return only_device == 0;
    }

    request.has_layer = TRUE;
    g_autoptr(ProfProbeRun) layered = prof_probe_run(checkup, request);
    if (!prof_probe_run_check(layered, checkup, "loader") ||
        !check_loader(checkup, &bare->results, layered))
        return TRUE;
    /* Its folder would be left behind if the doctor were killed. */
    g_clear_pointer(&layered->launch, prof_launch_free);
    for (guint i = 0; i < layered->results.device_count; i++)
        if (only_device == 0 || only_device == i + 1)
            check_device(checkup, probe, i, &layered->results.devices[i]);
    return only_device <= layered->results.device_count;
}
