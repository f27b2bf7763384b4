/* helper2tcg verify.  Its script links a harness with each emulator's objects, and runs that.  */

#include "command/command.h"

#include <errno.h>
#include <unistd.h>

int
verify_command (char **words)
{
  char **cpus = NULL, *seed = NULL;
  const GOptionEntry options[] = {
    { "cpu", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &cpus,
      "Use this CPU model, as QEMU's -cpu gives it; may be repeated", "MODEL" },
    { "seed", 0, 0, G_OPTION_ARG_FILENAME, &seed, "Pick other random values", "NUMBER" },
    {},
  };

  words = parse_options (words, "BUILD [TARGET...]", options, false);
  read_build (words[0], words + 1);
  if (seed && !g_ascii_string_to_unsigned (seed, 10, 0, G_MAXINT, NULL, NULL))
    fail ("the seed must be a number, not '%s'", seed);
  if (seed)
    g_setenv ("SEED", seed, true);
  if (cpus)
    g_setenv ("HELPER2TCG_CPUS", g_strjoinv (" ", cpus), true);

  const char *script = find_script ("verify");
  g_autoptr (GStrvBuilder) command = g_strv_builder_new ();
  g_strv_builder_add (command, script);
  g_strv_builder_addv (command, (const char **)words);
  execv (script, g_strv_builder_end (command));
  fail ("cannot run %s: %s", script, g_strerror (errno));
}
