/* The entry point of prof-viewer: sets up translations and runs the application. */
#include "core/base/own-files.h"
#include "core/live/run-samples.h"
#include "core/symbols/line-finder.h"
#include "ui/app/application.h"

#include <glib/gi18n.h>
#include <locale.h>

int main(int argc, char **argv)
{
    setlocale(LC_ALL, "");
    g_autofree char *catalogues = prof_own_file_find(".", LOCALE_FROM_BINDIR, "po");
    bindtextdomain(GETTEXT_PACKAGE, catalogues);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
    prof_line_finder_install();
    prof_run_samples_install();
    return prof_application_run(argc, argv);
}
