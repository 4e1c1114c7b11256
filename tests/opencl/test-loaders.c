/* A launched program keeps its drivers, whichever loader it gets. */
#include "core/launch/loaders.h"
#include "support/cli.h"
#include "support/program.h"

#include <glib/gstdio.h>

#define BLIND "$G_TEST_BUILDDIR/opencl/blind"
#define SHOW_VARIABLES "run -- sh -c 'echo \"${OCL_ICD_VENDORS-unset} ${OCL_ICD_FILENAMES-unset}\"'"

#define USUAL_VENDORS "/etc/OpenCL/vendors"
#define MISSING_VENDORS "/not/OpenCL/vendors"

/* Puts a copy of the system's loader into `folder`, which reads another folder, as conda's does. */
static void install_relocated_loader(const char *folder, gboolean ignores_layers)
{
    g_autofree char *system = prof_loader_find_capable(NULL, NULL), *bytes = NULL;
    size_t size;
    g_assert_true(g_file_get_contents(system, &bytes, &size, NULL));
    memcpy(memmem(bytes, size, USUAL_VENDORS, sizeof USUAL_VENDORS), MISSING_VENDORS,
           sizeof MISSING_VENDORS);
    for (char *at; ignores_layers && (at = memmem(bytes, size, "OPENCL_LAYERS", 13));)
        *at = 'X';
    g_autofree char *path = g_build_filename(folder, "libOpenCL.so.1", NULL);
    g_assert_no_errno(g_mkdir(folder, 0700));
    g_assert_true(g_file_set_contents(path, bytes, (gssize)size, NULL));
}

static void assert_variables(const char *variables, const char *expected)
{
    g_auto(Result) result = cli_with(variables, SHOW_VARIABLES);
    assert_matches(result.out, expected);
}

static void test_a_loader_of_the_same_drivers_is_preferred(void)
{
    install_relocated_loader("conda", FALSE);
    g_auto(Result) result = cli_with("LD_LIBRARY_PATH=conda", "run -- \"" BLIND "/linked-user\"");
    g_assert_cmpint(result.status, ==, 0);
    assert_matches(result.errors, "ignores layers, so (?!.*conda).* was used in its place");
    assert_variables("LD_LIBRARY_PATH=\"" BLIND "\":conda", "^unset unset$");
}

static void test_any_other_is_sent_to_the_same_drivers(void)
{
    install_relocated_loader("blind", TRUE);
    assert_variables("LD_LIBRARY_PATH=blind", "^" MISSING_VENDORS " unset$");

    /* Only ocl-icd reads this variable. */
    g_auto(Result) result = cli_with("OPENCL_VENDOR_PATH=.", "run -- \"" BLIND "/linked-user\"");
    g_assert_cmpint(result.status, ==, 0);
    assert_variables("OPENCL_VENDOR_PATH=. LD_LIBRARY_PATH=\"" BLIND "\"",
                     "^" USUAL_VENDORS " unset$");
}

static void test_a_program_can_still_choose_its_driver(void)
{
    assert_variables("", "^unset unset$");
    assert_variables("OCL_ICD_FILENAMES=mine.so", "^unset mine.so:/.*/libprof-layer.so$");
}

static void test_the_doctor_tells_of_a_replaced_loader(void)
{
    install_relocated_loader("blind", TRUE);
    g_auto(Result) result = cli_with("LD_LIBRARY_PATH=blind", "doctor");
    assert_matches(result.out, "note +loader +blind/libOpenCL.so.1 ignores layers, so launched");
    g_assert_cmpint(result.status, ==, 0);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    test_add("/loaders/a-loader-of-the-same-drivers-is-preferred",
             test_a_loader_of_the_same_drivers_is_preferred);
    test_add("/loaders/any-other-is-sent-to-the-same-drivers",
             test_any_other_is_sent_to_the_same_drivers);
    test_add("/loaders/a-program-can-still-choose-its-driver",
             test_a_program_can_still_choose_its_driver);
    test_add("/loaders/the-doctor-tells-of-a-replaced-loader",
             test_the_doctor_tells_of_a_replaced_loader);
    return g_test_run();
}
