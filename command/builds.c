/* What the wrapper has left in a build: the log of each link, and the emitters.  */

#include "command/command.h"

#include <string.h>

static const char program_prefix[] = "qemu-";

static GPtrArray *
read_log (const char *path)
{
  g_autoptr (GRegex) entry = g_regex_new ("^([^ :]+): (?:OK|(.*) \\(([^ ].*?)\\) \\[([a-z-]+)\\])$",
                                          G_REGEX_RAW, 0, NULL);
  GPtrArray *helpers = g_ptr_array_new ();
  struct helper *helper = NULL;

  for (char **line = g_strsplit (read_file (path), "\n", -1); *line && **line; line++)
    {
      g_autoptr (GMatchInfo) match = NULL;
      if (helper && **line == ' ')
        g_string_append_printf (helper->notes, "%s\n", *line);
      else if (g_regex_match (entry, *line, 0, &match))
        {
          const bool is_refused = g_match_info_get_match_count (match) > 2;
          helper = g_new (struct helper, 1);
          *helper = (struct helper){ .name = g_match_info_fetch (match, 1),
                                     .reason = is_refused ? g_match_info_fetch (match, 2) : NULL,
                                     .place = is_refused ? g_match_info_fetch (match, 3) : NULL,
                                     .tag = is_refused ? g_match_info_fetch (match, 4) : NULL,
                                     .notes = g_string_new (NULL) };
          g_ptr_array_add (helpers, helper);
        }
      else
        fail ("%s is damaged; link the emulator again", path);
    }
  return helpers;
}

/* Where the Meson recipe puts an emulator's files, less their suffix; or NULL.  */
static const char *
find_adopted_stem (const char *path)
{
  g_autofree char *targets = g_build_filename (g_path_get_dirname (path), "target", NULL);
  g_autoptr (GDir) listing = g_dir_open (targets, 0, NULL);

  for (const char *name; listing && (name = g_dir_read_name (listing));)
    {
      const char *stem
          = g_build_filename (targets, name, "helper2tcg", g_path_get_basename (path), NULL);
      if (g_file_test (g_strconcat (stem, ".tcg.log", NULL), G_FILE_TEST_EXISTS))
        return stem;
    }
  return NULL;
}

struct program *
read_program (const char *path)
{
  const char *log = g_strconcat (path, ".tcg-link.log", NULL);
  const char *adopted_stem
      = g_file_test (log, G_FILE_TEST_EXISTS) ? NULL : find_adopted_stem (path);

  log = adopted_stem ? g_strconcat (adopted_stem, ".tcg.log", NULL) : log;
  if (!g_file_test (log, G_FILE_TEST_EXISTS) || !g_file_test (path, G_FILE_TEST_IS_EXECUTABLE))
    return NULL;

  struct program *program = g_new (struct program, 1);
  const char *name = g_path_get_basename (path);
  *program = (struct program){
    .folder = g_path_get_dirname (path),
    .name = name,
    .target = name + (g_str_has_prefix (name, program_prefix) ? strlen (program_prefix) : 0),
    .adopted_stem = adopted_stem,
    .helpers = read_log (log)
  };
  return program;
}

static int
by_target (const void *a, const void *b)
{
  return strcmp ((*(struct program *const *)a)->target, (*(struct program *const *)b)->target);
}

GPtrArray *
read_build (const char *folder, char **targets)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  GPtrArray *programs = g_ptr_array_new ();

  if (!listing || !g_file_test (g_build_filename (folder, "build.ninja", NULL), G_FILE_TEST_EXISTS))
    fail ("%s is not a folder in which QEMU was built", folder);
  for (const char *name; !*targets && (name = g_dir_read_name (listing));)
    {
      struct program *program = g_str_has_prefix (name, program_prefix)
                                    ? read_program (g_build_filename (folder, name, NULL))
                                    : NULL;
      if (program)
        g_ptr_array_add (programs, program);
    }
  g_ptr_array_sort (programs, by_target);
  for (; *targets; targets++)
    {
      struct program *program
          = read_program (g_strconcat (folder, "/", program_prefix, *targets, NULL));
      if (!program)
        fail ("%s has no qemu-%s that was built with helper2tcg-cc", folder, *targets);
      g_ptr_array_add (programs, program);
    }
  if (!programs->len)
    fail ("%s has no emulator that was built with helper2tcg-cc", folder);
  return programs;
}

const struct helper *
find_helper (const struct program *program, const char *name)
{
  struct helper **helpers = (struct helper **)program->helpers->pdata;

  for (unsigned i = 0; i < program->helpers->len; i++)
    if (g_str_equal (helpers[i]->name, name))
      return helpers[i];
  return NULL;
}

static void
add_source (struct program *program, const char *stem, const char *suffix)
{
  g_autofree char *path = g_strconcat (stem, suffix, NULL);
  char *text;

  if (g_file_get_contents (path, &text, NULL, NULL))
    g_ptr_array_add (program->sources, text);
}

/* The link's own emitters come first, since they replace the others.  */
static void
read_sources (struct program *program)
{
  g_autofree char *ninja_file = g_build_filename (program->folder, "build.ninja", NULL);
  const char *inputs = g_file_test (ninja_file, G_FILE_TEST_EXISTS)
                           ? output_of ((const char *[]){ "ninja", "-C", program->folder, "-t",
                                                          "query", program->name, NULL },
                                        NULL)
                           : NULL;

  program->sources = g_ptr_array_new ();
  add_source (program, g_build_filename (program->folder, program->name, NULL), ".tcg-link.c");
  if (program->adopted_stem)
    add_source (program, program->adopted_stem, ".tcg.c");
  for (char **line = g_strsplit (inputs ?: "", "\n", -1); *line; line++)
    if (g_str_has_suffix (*line, ".o"))
      add_source (program,
                  g_build_filename (program->folder,
                                    g_strchug (g_strndup (*line, strlen (*line) - strlen (".o"))),
                                    NULL),
                  ".tcg.c");
}

/* A definition stands below a comment with its helper's place, and a prototype does not.  */
static struct emitter *
find_definition (const char *source, const char *name)
{
  g_autofree char *head = g_strdup_printf ("void emit_%s(", name);

  for (const char *at = source; (at = strstr (at, head)); at++)
    {
      const char *line = memrchr (source, '\n', at - source), *end = strstr (at, "\n}\n");
      const char *above = line ? memrchr (source, '\n', line - source) : NULL;
      if (!above || !end || !g_str_has_prefix (above, "\n/* "))
        continue;

      struct emitter *emitter = g_new0 (struct emitter, 1);
      above += strlen ("\n/* ");
      emitter->place = g_strndup (above, line - strlen (" */") - above);
      emitter->text = g_strndup (at, end + strlen ("\n}\n") - at);
      return emitter;
    }
  return NULL;
}

const struct emitter *
find_emitter (struct program *program, const char *name, bool as_observed)
{
  g_autofree char *function = g_strconcat (name, as_observed ? "_as_observed" : "", NULL);
  g_autofree char *row
      = g_strdup_printf (" H2T_%sEMITTER(%s, ", as_observed ? "OBSERVING_" : "", name);

  if (!program->sources)
    read_sources (program);
  for (unsigned i = 0; i < program->sources->len; i++)
    {
      const char *source = program->sources->pdata[i];
      struct emitter *emitter = find_definition (source, function);
      const char *fields = emitter ? strstr (source, row) : NULL;
      if (!fields)
        continue;

      /* The table's row ends with this cost.  */
      const char *end = fields + strcspn (fields, ")"),
                 *last = (const char *)memrchr (fields, ' ', end - fields) + 1;
      emitter->call_ops = g_strndup (last, end - last);
      return emitter;
    }
  return NULL;
}
