/* Running emulators and scripts.  */

#include "command/command.h"
#include "emit/runtime/site/release.h"

#include <stdlib.h>

char *
output_of (const char *const *command, char **environment)
{
  char *output;
  int status;

  if (!g_spawn_sync (NULL, (char **)command, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
                     NULL, &status, NULL))
    return NULL;
  return status == 0 ? output : NULL;
}

const char *
find_emulator (const char *name)
{
  const char *path = g_find_program_in_path (name);

  if (!path)
    fail ("'%s' is not a program that can be run", name);

  char *version = output_of ((const char *[]){ path, "--version", NULL },
                             g_environ_setenv (g_get_environ (), "HELPER2TCG", "version", true));
  if (!version || !g_str_has_prefix (version, "helper2tcg "))
    fail ("%s is not an emulator that was built with this helper2tcg; configure QEMU with "
          "--cc=helper2tcg-cc",
          name);
  if (!g_str_equal (g_strchomp (version), "helper2tcg " H2T_VERSION))
    fail ("%s was built with %s, and this is " H2T_VERSION, name, version);
  return realpath (path, NULL);
}

pid_t
start_emulator (char **command, const char *words, int input, int output, int errors)
{
  g_autofree char *all = g_strjoin (",", g_getenv ("HELPER2TCG") ?: "on", words, NULL);
  g_auto (GStrv) environment = g_environ_setenv (g_get_environ (), "HELPER2TCG", all, true);
  const GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD
                            | G_SPAWN_LEAVE_DESCRIPTORS_OPEN
                            | (input < 0 ? G_SPAWN_CHILD_INHERITS_STDIN : 0);
  GError *error = NULL;
  pid_t child;

  if (!g_spawn_async_with_fds (NULL, command, environment, flags, NULL, NULL, &child, input, output,
                               errors, &error))
    fail ("%s", error->message);
  return child;
}

const char *
find_script (const char *name)
{
  const char *folder = g_path_get_dirname (realpath ("/proc/self/exe", NULL));

  g_setenv ("BUILD", folder, true);
  g_setenv ("CC", H2T_GCC, true);
  return g_build_filename (folder, "scripts", name, NULL);
}
