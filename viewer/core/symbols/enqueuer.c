#include "core/symbols/enqueuer.h"

#include "core/symbols/function-symbols.h"
#include "core/symbols/module-file.h"
#include "snapshot/text/safe-text.h"

/* The namespaces are matched in the symbol, since a long one cannot be demangled. */
#define WRAPPER_SYMBOL "^_ZZ?N[KRO]*(2cl|5boost7compute)[0-9]"
#define WRAPPER_FILE "/(opencl|cl2?)\\.hpp:[0-9]+$|/boost/compute/"

static gboolean matches(const char *pattern, const char *text)
{
    return text && g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* Such as hashcat's hc_clEnqueueReadBuffer, or the call itself in a loader that is built in. */
static gboolean is_named_after_call(const char *function)
{
    return matches("^[^<(]*clEnqueue", function);
}

static char *dup_function(ProfSourcePlace place)
{
    /* Without the ending that a compiler gives a function's copies and parts, such as ".isra.0". */
    g_autofree char *stem = g_strdup(place.symbol ? place.symbol : "");
    stem[strcspn(stem, ".")] = '\0';
    char *demangled = prof_symbol_dup_demangled(stem);
    /* gcc names the body of an OpenMP construct by such a symbol. */
    if (!demangled && place.name && strstr(place.name, "._omp_fn."))
        return dup_function((ProfSourcePlace){.symbol = place.name});
    return demangled ? demangled : g_strdup(place.name ? place.name : stem);
}

static char *dup_valid(const char *text)
{
    size_t length = strlen(text), size = 4 * length + 1;
    char *valid = g_malloc(size);
    prof_text_copy_valid(valid, size, text, length);
    return valid;
}

static ProfEnqueuer describe(ProfSourcePlace place, const char *address)
{
    g_autofree char *function = dup_function(place);
    g_autofree char *name = dup_valid(function);
    g_autofree char *location = dup_valid(place.location ? place.location : address);
    ProfEnqueuer enqueuer = {.is_wrapper = matches(WRAPPER_SYMBOL, place.symbol) ||
                                           matches(WRAPPER_FILE, place.location) ||
                                           is_named_after_call(function)};
    prof_site_set(&enqueuer.site, name, location);
    return enqueuer;
}

ProfEnqueuer prof_enqueuer_at(const ProfCodeAddress *address, ProfSourceLines *lines)
{
    g_autofree char *path = g_strndup(address->path, address->path_length);
    g_autofree char *in_module = g_strdup_printf("%s+0x%" PRIx64, path, address->offset);
    g_autoptr(GArray) places = lines ? prof_source_lines_list_places(lines, address->offset) : NULL;
    ProfModuleFile file = prof_module_file_open(path);
    Elf *elf = prof_module_file_is_build_of(&file, address) ? file.elf : NULL;

    ProfEnqueuer enqueuer = {.is_wrapper = TRUE};
    for (guint i = 0; places && i < places->len && enqueuer.is_wrapper; i++)
        enqueuer = describe(g_array_index(places, ProfSourcePlace, i), in_module);
    if (!places || places->len == 0)
        enqueuer = describe(
            (ProfSourcePlace){.symbol = prof_symbols_find_around(elf, address->offset)}, in_module);
    /* The loader may be called from another layer, or the other way round. */
    enqueuer.is_wrapper |=
        g_str_has_prefix(basename(path), "libOpenCL") || prof_symbols_define(elf, "clInitLayer");
    prof_module_file_close(&file);
    return enqueuer;
}
