/* The words of the HELPER2TCG variable. */
#include "qemu/osdep.h"
#include "dispatch/dispatch.h"
#include "site/release.h"

#include <fnmatch.h>

H2T_SHARED H2TSettings h2t_settings;

static bool h2t_add_glob(GPtrArray *globs, const char *word, const char *prefix)
{
    if (!g_str_has_prefix(word, prefix)) {
        return false;
    }
    g_ptr_array_add(globs, g_strdup(word + strlen(prefix)));
    return true;
}

H2T_SHARED void h2t_read_settings(void)
{
    const char *text = getenv("HELPER2TCG");
    g_auto(GStrv) words = g_strsplit(text ? text : "", ",", -1);

    h2t_settings = (H2TSettings){
        .only = g_ptr_array_new(), .skip = g_ptr_array_new(), .forced = g_ptr_array_new()};
    for (char **each = words; *each; each++) {
        const char *word = g_strstrip(*each);

        if (g_str_equal(word, "off") || g_str_equal(word, "on")) {
            h2t_settings.off = g_str_equal(word, "off");
        } else if (g_str_equal(word, "version")) {
            puts("helper2tcg " H2T_VERSION);
            exit(EXIT_SUCCESS);
        } else if (g_str_has_prefix(word, "profile=")) {
            h2t_settings.profile = g_strdup(word + strlen("profile="));
        } else if (g_str_equal(word, "force")) {
            h2t_settings.force = true;
        } else if (g_str_equal(word, "eager")) {
            h2t_settings.eager = true;
        } else if (g_str_equal(word, "log")) {
            h2t_settings.log = true;
        } else if (*word && !h2t_add_glob(h2t_settings.only, word, "only=") &&
                   !h2t_add_glob(h2t_settings.skip, word, "skip=") &&
                   !h2t_add_glob(h2t_settings.forced, word, "force=")) {
            /* Running on would mislead whoever is bisecting or timing. */
            fprintf(
                stderr,
                "helper2tcg: error: unknown word '%s' in HELPER2TCG; the known ones are on, off, "
                "force, log, eager, version, force=GLOB, only=GLOB and skip=GLOB\n",
                word);
            exit(EXIT_FAILURE);
        }
    }
}

static bool h2t_matches_any(const GPtrArray *globs, const char *name)
{
    for (guint i = 0; i < globs->len; i++) {
        if (fnmatch(globs->pdata[i], name, 0) == 0) {
            return true;
        }
    }
    return false;
}

H2T_SHARED bool h2t_is_selected(const char *name)
{
    return (h2t_settings.only->len == 0 || h2t_matches_any(h2t_settings.only, name)) &&
           !h2t_matches_any(h2t_settings.skip, name);
}

H2T_SHARED bool h2t_is_forced(const H2TSite *site)
{
    return h2t_settings.force || h2t_matches_any(h2t_settings.forced, site->emitter->name);
}
