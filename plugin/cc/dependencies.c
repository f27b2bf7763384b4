/* Tell Make and Ninja that an object also depends on the plugin, the wrapper and the runtime.  */

#include "plugin/cc/wrapper.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <libiberty.h>

/* NULL if WORDS ask for none.  */
static const char *
dependency_file (struct words words, const char *object)
{
  const char *path = NULL;
  bool is_wanted = false;

  for (char *const *word = words.items; *word; word++)
    if (starts_with (*word, "-Wp,-MD,") || starts_with (*word, "-Wp,-MMD,"))
      {
        const char *name = strchr (*word + strlen ("-Wp,"), ',') + 1;
        return xstrndup (name, strcspn (name, ","));
      }
    else if (starts_with (*word, "-MF"))
      path = strcmp (*word, "-MF") == 0 ? word[1] : *word + strlen ("-MF");
    else
      is_wanted |= strcmp (*word, "-MD") == 0 || strcmp (*word, "-MMD") == 0;
  return !is_wanted ? NULL : path ? path : concat (output_stem (object), ".d", NULL);
}

static void
add_folder (struct words *files, const char *folder)
{
  struct dirent **entries;
  const int count = scandir (folder, &entries, NULL, alphasort);

  if (count < 0 && errno == ENOTDIR)
    add_word (files, folder);
  for (int i = 0; i < count; i++)
    if (entries[i]->d_name[0] != '.')
      add_folder (files, concat (folder, "/", entries[i]->d_name, NULL));
}

static struct words
own_files (void)
{
  struct words files = { 0 };

  ADD_WORDS (&files, beside_wrapper ("helper2tcg.so"), lrealpath ("/proc/self/exe"));
  add_folder (&files, beside_wrapper ("runtime"));
  return files;
}

static void
write_path (const char *path, FILE *to)
{
  for (const char *c = path; *c; c++)
    fprintf (to, "%s%c", *c == '$' ? "$" : strchr (" \t#:", *c) ? "\\" : "", *c);
}

/* The targets of the file's first rule, as the compiler has quoted them.  */
static const char *
read_targets (FILE *from)
{
  char *text = NULL;
  size_t size;

  if (getdelim (&text, &size, 0, from) <= 0)
    return NULL;
  for (char *colon = text; (colon = strchr (colon, ':')); colon++)
    if (strchr (" \n", colon[1]))
      return xstrndup (text, colon - text);
  return NULL;
}

int
add_dependencies (struct words words, const char *object)
{
  const char *path = dependency_file (words, object);
  FILE *file = path && is_plain_file (path) ? fopen (path, "r+") : NULL;
  const char *targets = file ? read_targets (file) : NULL;
  const struct words files = targets ? own_files () : (struct words){ 0 };

  /* The empty rule lets Make go on when a later version no longer has that file.  */
  for (size_t i = 0; i < files.count; i++)
    {
      fprintf (file, "%s: ", targets);
      write_path (files.items[i], file);
      fputc ('\n', file);
      write_path (files.items[i], file);
      fputs (":\n", file);
    }
  if (!file || (ferror (file) | fclose (file)) == 0)
    return 0;
  remove (object);
  return fail ("cannot write '%s': %s", path, xstrerror (errno));
}
