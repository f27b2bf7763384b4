/* Tables, for a reader or as TSV.  */

#include "command/command.h"

#include <string.h>

void
print_table (FILE *to, const GPtrArray *rows, bool as_tsv)
{
  char ***cells = (char ***)rows->pdata;
  const unsigned columns = g_strv_length (cells[0]);
  g_autofree int *widths = g_new0 (int, columns);

  for (unsigned row = 0; row < rows->len && !as_tsv; row++)
    for (unsigned column = 0; column + 1 < columns; column++)
      widths[column] = MAX (widths[column], (int)strlen (cells[row][column]));
  for (unsigned row = 0; row < rows->len; row++)
    for (unsigned column = 0; column < columns; column++)
      fprintf (to, "%-*s%s", widths[column], g_strdelimit (cells[row][column], "\t\n", ' '),
               column + 1 == columns ? "\n"
               : as_tsv              ? "\t"
                                     : "  ");
}
