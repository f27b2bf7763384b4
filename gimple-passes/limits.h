/* What one helper may take.  doc/refusals.md explains each; keep the two in step.  */

#ifndef H2T_LIMITS_H
#define H2T_LIMITS_H

enum
{
  MAX_STATEMENTS = 400000,
  MAX_VALUES = 200000,
  MAX_VALUE_DEPTH = 4000,
  MAX_PATH_STEPS = 400000,
  MAX_CALL_DEPTH = 32,
  MAX_UNDECIDED_TURNS = 64,
  MAX_BLOCK_BYTES = 4096,
  MAX_WRITTEN_BYTES = 32768, /* and so the bound of a loop's index, which counts stored bytes */
  MAX_TABLE_BYTES = 65536,
  MAX_AREAS = 192,
  MAX_STATE_CHOICES = 16,
  MAX_LOCAL_CHOICES = 64,
  MAX_PARAMETERS = 16,
  MAX_MEMBERS = 8,
  MAX_VERSIONS = 64,
  MAX_PRINTED_OPS = 600,
  MAX_EMITTED_OPS = 1800
};

#endif
