/* Outputs are written under other names and then renamed, so none is ever seen in part.  */

#include "plugin/outputs.h"
#include "emit/emit.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <libiberty.h>

bool
is_plain_file (const char *path)
{
  struct stat status;

  return strcmp (path, "-") != 0
         && (stat (path, &status) != 0 || S_ISREG (status.st_mode) || S_ISDIR (status.st_mode));
}

char *
output_stem (const char *object)
{
  const char *base = lbasename (object), *dot = strrchr (base, '.');

  return dot && dot != base ? xstrndup (object, dot - object) : xstrdup (object);
}

struct outputs
side_files (const char *stem)
{
  return (struct outputs){ { concat (stem, ".tcg.c", NULL), concat (stem, ".tcg.h", NULL),
                             concat (stem, ".tcg.log", NULL) },
                           true };
}

const char *
twin_suffix (char *const *words, size_t n)
{
  const char *stem = output_stem (lbasename (words[n]));
  unsigned earlier = 0;

  for (size_t i = 0; i < n; i++)
    {
      const char *base = lbasename (words[i]);
      earlier += strcmp (output_stem (base), stem) == 0 && base[strlen (stem)]
                 && strchr ("cCi", base[strlen (stem) + 1]);
    }
  return earlier ? xasprintf (".%u", earlier) : "";
}

static bool
is_users_own (const struct outputs *outputs, enum output which)
{
  FILE *from = outputs->are_side_files ? fopen (outputs->paths[which], "r") : NULL;
  char start[BUFSIZ], after_name;

  if (!from)
    return false;

  const bool has_text = fgets (start, sizeof start, from);
  fclose (from);
  return has_text
         && (which == OUTPUT_LOG ? sscanf (start, "%*[^ :]:%c", &after_name) != 1
                                 : strncmp (start, generated_mark, strlen (generated_mark)) != 0);
}

static void
remove_outputs (const struct outputs *outputs)
{
  for (enum output which = 0; which < OUTPUT_COUNT; which++)
    if (outputs->paths[which] && is_plain_file (outputs->paths[which])
        && !is_users_own (outputs, which))
      unlink (outputs->paths[which]);
}

const char *
remove_old_outputs (const struct outputs *outputs, const char *source)
{
  for (enum output which = 0; which < OUTPUT_COUNT; which++)
    if (outputs->paths[which]
        && strcmp (lrealpath (outputs->paths[which]), lrealpath (source)) == 0)
      return xasprintf ("the output '%s' would replace the source", outputs->paths[which]);
  remove_outputs (outputs);
  return NULL;
}

static bool
write_file (const char *path, const char *mode, enum output which, output_writer *write, void *data)
{
  FILE *to = fopen (path, mode);

  if (!to)
    return false;
  write (which, to, data);

  const bool failed = ferror (to);
  return fclose (to) == 0 && !failed;
}

const char *
write_outputs (const struct outputs *outputs, output_writer *write, void *data)
{
  const char *const *paths = outputs->paths, *failed = NULL;
  struct outputs drafts = { 0 };

  for (enum output which = 0; which < OUTPUT_COUNT; which++)
    if (paths[which] && is_plain_file (paths[which]) && is_users_own (outputs, which))
      return xasprintf ("cannot write '%s': it holds something that helper2tcg did not write",
                        paths[which]);
  for (enum output which = 0; which < OUTPUT_COUNT && !failed; which++)
    {
      if (!paths[which])
        continue;
      if (is_plain_file (paths[which]))
        drafts.paths[which] = xasprintf ("%s.%ld.tmp", paths[which], (long)getpid ());
      if (!write_file (drafts.paths[which] ? drafts.paths[which] : paths[which],
                       drafts.paths[which] ? "wx" : "w", which, write, data))
        failed = paths[which];
    }
  for (enum output which = 0; which < OUTPUT_COUNT && !failed; which++)
    if (drafts.paths[which] && rename (drafts.paths[which], paths[which]) != 0)
      failed = paths[which];
  if (!failed)
    return NULL;

  const char *problem
      = xasprintf ("cannot write '%s': %s", failed,
                   errno == EEXIST ? "two outputs have that name" : xstrerror (errno));
  remove_outputs (&drafts);
  remove_outputs (outputs);
  return problem;
}
