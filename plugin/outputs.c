/* Outputs are written under other names and then renamed, so none is ever seen in part.  */

#include "plugin/outputs.h"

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
side_files (const char *object)
{
  const char *stem = output_stem (object);

  return (struct outputs){ { concat (stem, ".tcg.c", NULL), concat (stem, ".tcg.h", NULL),
                             concat (stem, ".tcg.log", NULL) } };
}

void
remove_outputs (const struct outputs *outputs)
{
  for (enum output which = 0; which < OUTPUT_COUNT; which++)
    if (outputs->paths[which] && is_plain_file (outputs->paths[which]))
      unlink (outputs->paths[which]);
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
  struct outputs drafts = { { NULL } };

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
