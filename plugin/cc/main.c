/* helper2tcg-cc goes by what is compiled and linked; anything else passes through.  */

#include "plugin/cc/wrapper.h"
#include "emit/runtime/site/release.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <libiberty.h>

int
main (int argc, char **argv)
{
  xmalloc_set_program_name ("helper2tcg-cc");

  const bool is_nested = is_run_by_wrapper ();
  const struct command command = parse_command (find_compiler (argv[0]), argc, argv);
  clean_up_at_end ();
  if (is_nested)
    return run_original (&command, (struct words){ 0 });
  if (command.mode == MODE_COMPILE)
    return compile (&command);
  if (command.mode == MODE_LINK)
    return link_program (&command);

  /* Meson identifies the compiler by the start of this text, so ours comes last.  */
  const int result = run_original (&command, (struct words){ 0 });
  if (result == 0 && argc == 2 && strcmp (argv[1], "--version") == 0)
    puts ("helper2tcg-cc " H2T_VERSION);
  return result;
}
