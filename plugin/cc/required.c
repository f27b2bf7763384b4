/* The helpers that a maintainer lists as having to translate, in the file that HELPER2TCG_REQUIRE
   names.  */

#include "plugin/cc/wrapper.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <libiberty.h>

static const char byte_order_mark[] = "\xef\xbb\xbf", blanks[] = " \t\r\n";

/* Reports each helper in LOG that matches GLOB and stays a call, or that none matches.  */
static int
check_glob (const char *glob, const char *log, const char *place)
{
  char *lines = xstrdup (log), *rest;
  unsigned matches = 0;
  int status = 0;

  for (char *line = strtok_r (lines, "\n", &rest); line; line = strtok_r (NULL, "\n", &rest))
    {
      const char *name = strsep (&line, ":");
      if (name[0] == ' ' || fnmatch (glob, name, 0) != 0)
        continue;
      matches++;
      if (strcmp (line, " OK") != 0)
        status = fail ("%s: %s must translate, but stays a call:%s", place, name, line);
    }
  free (lines);
  return matches ? status : fail ("%s: no helper matches '%s'", place, glob);
}

int
check_required (const char *program, const char *log)
{
  const char *path = getenv ("HELPER2TCG_REQUIRE");

  if (!path || !*path)
    return 0;
  if (!log)
    return fail ("%s: the helpers in %s must translate, but that failed", program, path);

  FILE *list = fopen (path, "r");
  char *line = NULL, *rest;
  size_t size;
  int status = 0;
  if (!list)
    return fail ("cannot read %s, which HELPER2TCG_REQUIRE names: %s", path, xstrerror (errno));
  for (unsigned number = 1; getline (&line, &size, list) >= 0; number++)
    {
      char *words = line + (starts_with (line, byte_order_mark) ? strlen (byte_order_mark) : 0);
      words[strcspn (words, "#")] = 0;
      words += strspn (words, blanks);

      const char *programs = strchr (words, ':') ? strsep (&words, ":") : "*";
      if (fnmatch (programs, lbasename (program), 0) != 0)
        continue;
      for (const char *glob = strtok_r (words, blanks, &rest); glob;
           glob = strtok_r (NULL, blanks, &rest))
        status |= check_glob (glob, log, xasprintf ("%s:%u: in %s", path, number, program));
    }
  free (line);
  fclose (list);
  return status;
}
