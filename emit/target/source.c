/* The source that a target compiles or includes.  It needs only its runtime file.  */

#include "emit/files.h"
#include "emit/target/target.h"

#include <string.h>

#include <libiberty.h>

void
write_target_source (struct emitted *emitted, FILE *to)
{
  static const char *const headers[]
      = { "qemu/osdep.h", "qemu/log.h",        "cpu.h",    "translate.h",
          "tcg/tcg-op.h", "tcg/tcg-op-gvec.h", "tcg/tcg.h" };

  write_preamble (emitted, to);
  for (size_t i = 0; i < ARRAY_SIZE (headers); i++)
    if (strcmp (headers[i], "translate.h") != 0)
      fprintf (to, "#include \"%s\"\n", headers[i]);
    else
      fputs ("#if __has_include(\"translate.h\")\n#include \"translate.h\"\n#endif\n", to);
  if (!settings.is_static && emitted->unit->mappings.count)
    fputs ("#include \"tcg/tcg-global-mappings.h\"\n", to);
  if (settings.mmu_index_function)
    fputs ("#include \"exec/translation-block.h\"\n", to);
  if (!settings.is_static)
    fprintf (to, "#include \"%s\"\n", lbasename (settings.output_header));
  /* The front end may declare its globals too, and an offset is unused if a global's name stands
     for it.  */
  fputs ("\n#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Wredundant-decls\"\n"
         "#pragma GCC diagnostic ignored \"-Wunused-variable\"\n#pragma GCC diagnostic ignored "
         "\"-Wshadow\"\n\n",
         to);
  if (!settings.is_static)
    write_globals (emitted->unit, to);
  fprintf (to, "#include \"%s\"\n\n", lbasename (settings.output_runtime));
  write_emitters (emitted, to);
  fputs ("\n#pragma GCC diagnostic pop\n", to);
}
