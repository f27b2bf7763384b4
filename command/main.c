/* Choose the subcommand.  */

#include "command/command.h"
#include "emit/runtime/site/release.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>

static const struct
{
  const char *name;
  int (*run) (char **);
  const char *help;
} commands[] = {
  { "profile", profile_command,
    "EMULATOR ARGS...   show the hottest helpers that are still calls, and why" },
  { "report", report_command, "BUILD [TARGET...]  show what was translated, and why not the rest" },
  { "verify", verify_command, "BUILD [TARGET...]  run each translated helper beside its C code" },
  { "bisect", bisect_command,
    "EMULATOR ARGS...   find the inlined helper that changes a program's output" },
};

[[gnu::format (printf, 2, 0)]] static void
print_message (const char *kind, const char *format, va_list arguments)
{
  g_autofree char *text = g_strdup_vprintf (format, arguments);

  fprintf (stderr, "helper2tcg: %s%s\n", kind, text);
}

void
fail (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  print_message ("error: ", format, arguments);
  va_end (arguments);
  exit (EXIT_FAILURE);
}

void
say (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  print_message ("", format, arguments);
  va_end (arguments);
}

char **
parse_options (char **words, const char *operands, const GOptionEntry *options, bool is_command)
{
  g_autoptr (GOptionContext) context = g_option_context_new (operands);
  GError *error = NULL;

  g_set_prgname (g_strconcat ("helper2tcg ", words[0], NULL));
  words = g_strdupv (words);
  g_option_context_set_strict_posix (context, is_command);
  g_option_context_add_main_entries (context, options, NULL);
  if (!g_option_context_parse_strv (context, &words, &error))
    fail ("%s; try '%s --help'", error->message, g_get_prgname ());
  words += g_strcmp0 (words[1], "--") == 0 ? 2 : 1;
  if (!*words)
    fail ("usage: %s [OPTION...] %s", g_get_prgname (), operands);
  return words;
}

char *
read_file (const char *path)
{
  GError *error = NULL;
  char *text;

  if (!g_file_get_contents (path, &text, NULL, &error))
    fail ("%s", error->message);
  return text;
}

static int
run (char **words)
{
  if (g_strcmp0 (*words, "--version") == 0)
    return puts ("helper2tcg " H2T_VERSION) < 0;
  if (!*words)
    fail ("it needs a command; try 'helper2tcg --help'");

  const bool wants_help = g_str_equal (*words, "--help") || g_str_equal (*words, "-h");
  for (size_t i = 0; i < G_N_ELEMENTS (commands); i++)
    if (wants_help)
      printf ("helper2tcg %-7s %s\n", commands[i].name, commands[i].help);
    else if (g_str_equal (*words, commands[i].name))
      return commands[i].run (words);
  if (!wants_help)
    fail ("unknown command '%s'; try 'helper2tcg --help'", *words);
  return puts ("'helper2tcg COMMAND --help' lists its options.") < 0;
}

int
main (int, char **argv)
{
  setlocale (LC_CTYPE, "");

  const int status = run (argv + 1);
  if (fflush (stdout) != 0 || ferror (stdout))
    fail ("cannot write the output: %s", g_strerror (errno));
  return status;
}
