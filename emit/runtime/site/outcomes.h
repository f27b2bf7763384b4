/* What became of a call site, as HELPER2TCG=log says it. */
#ifndef H2T_OUTCOMES_H
#define H2T_OUTCOMES_H

/* clang-format off */
#define H2T_FOR_EACH_OUTCOME(ROW) \
    ROW(INLINED, "inlined") \
    ROW(OFF, "inlining is off") \
    ROW(FILTERED, "left out by only= or skip=") \
    ROW(WAITING, "it is not hot yet") \
    ROW(UNCOUNTED, "its runs cannot be counted here") \
    ROW(UNSTEADY, "what it observes keeps changing") \
    ROW(INSERTED, "the call is being inserted among earlier ops") \
    ROW(SIGNATURE, "the arguments do not have the helper's types") \
    ROW(NOT_CONSTANT, "an argument is not a constant") \
    ROW(NOT_ENV, "a pointer is not env plus a constant") \
    ROW(NO_VERSION, "a constant argument has a value that was not specialised for") \
    ROW(COLD, "the constant arguments lead to a cold path") \
    ROW(OVERLAP, "the operands overlap") \
    ROW(OUTSIDE_STATE, "an access lies outside the CPU state") \
    ROW(REACHES_GLOBAL, "a vector or indexed access may reach a TCG global") \
    ROW(SHARED_GLOBALS, "the target's TCG globals overlap or are indirect") \
    ROW(FLAGS, "the helper's TCG_CALL flags contradict its code") \
    ROW(GUEST_ACCESS, "a guest access has no exact TCG op here") \
    ROW(PLUGIN, "a TCG plugin would see a difference") \
    ROW(NO_HOST_VECTORS, "the host lacks a vector op") \
    ROW(UNALIGNED, "a vector operand is not aligned") \
    ROW(BUDGET, "the guest instruction would grow too large") \
    ROW(COST, "the call is estimated to be faster") \
    ROW(NO_VARIABLE, "a variable that it reads is not in the program")
/* clang-format on */

#define H2T_OUTCOME_NAME(NAME, TEXT) H2T_##NAME,
typedef enum H2TOutcome { H2T_FOR_EACH_OUTCOME(H2T_OUTCOME_NAME) } H2TOutcome;

#endif
