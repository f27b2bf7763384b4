/* The side files are written under other names and then renamed, so none is ever seen in part.  */

#include "plugin/outputs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <libiberty.h>

char *
output_stem (const char *object)
{
  const char *base = lbasename (object), *dot = strrchr (base, '.');

  return dot && dot != base ? xstrndup (object, dot - object) : xstrdup (object);
}

char *
output_path (const char *stem, enum output which)
{
  static const char *const extensions[OUTPUT_COUNT] = { ".tcg.c", ".tcg.h", ".tcg.log" };

  return concat (stem, extensions[which], NULL);
}

void
remove_outputs (const char *stem)
{
  for (enum output which = 0; which < OUTPUT_COUNT; which++)
    {
      char *path = output_path (stem, which);
      unlink (path);
      free (path);
    }
}

static bool
write_draft (const char *draft, enum output which, output_writer *write, void *data)
{
  FILE *to = fopen (draft, "w");

  if (!to)
    return false;
  write (which, to, data);

  const bool failed = ferror (to);
  return fclose (to) == 0 && !failed;
}

char *
write_outputs (const char *stem, output_writer *write, void *data)
{
  char *paths[OUTPUT_COUNT], *drafts[OUTPUT_COUNT], *failed = NULL;

  remove_outputs (stem);
  for (enum output which = 0; which < OUTPUT_COUNT; which++)
    {
      paths[which] = output_path (stem, which);
      drafts[which] = xasprintf ("%s.%ld.tmp", paths[which], (long)getpid ());
      if (!failed && !write_draft (drafts[which], which, write, data))
        failed = xstrdup (paths[which]);
    }
  for (enum output which = 0; which < OUTPUT_COUNT && !failed; which++)
    if (rename (drafts[which], paths[which]) != 0)
      failed = xstrdup (paths[which]);

  const int cause = errno;
  for (enum output which = 0; which < OUTPUT_COUNT; which++)
    {
      if (failed)
        {
          unlink (drafts[which]);
          unlink (paths[which]);
        }
      free (drafts[which]);
      free (paths[which]);
    }
  errno = cause;
  return failed;
}
