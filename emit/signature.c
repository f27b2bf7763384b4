/* An emitter's parameters, and how the dispatcher and a front end each reach it.  */

#include "emit/printer.h"

#include <string.h>

#include <safe-ctype.h>

static const char *
temporary_suffix (struct type type)
{
  return type.bits > 64 ? "i128" : type.bits > 32 ? "i64" : "i32";
}

static struct slot
temporary_slot (const char *name, struct type type)
{
  const char *suffix = temporary_suffix (type);

  return (struct slot){ name, arena_printf ("TCGv_%s", suffix), suffix,
                        arena_printf ("tcgv_%s_temp(%s)", suffix, name),
                        (char)(type.bits > 64   ? 'q'
                               : type.bits > 32 ? 'd'
                                                : 'w') };
}

static struct slot
pointer_slot (const char *name, char letter)
{
  return (struct slot){ name, "TCGv_ptr", "ptr", arena_printf ("tcgv_ptr_temp(%s)", name), letter };
}

struct slot
call_slot (const struct parameter *parameter, const char *name)
{
  if (parameter->kind == PARAMETER_ENV || parameter->kind == PARAMETER_POINTER)
    return pointer_slot (name, parameter->kind == PARAMETER_ENV ? 'e' : 'p');
  return integer_type (parameter).bits ? temporary_slot (name, integer_type (parameter))
                                       : (struct slot){ .temporary = "NULL", .letter = 'v' };
}

/* Sets *NUMBER to the parameter as an int64_t, if it is known at translation time.  */
static struct slot
parameter_slot (const struct helper *helper, unsigned i, const char *name, const char **number)
{
  const struct parameter *parameter = &helper->function->parameters.items[i];
  const enum role role = role_of (helper->function, i);
  const struct type type = integer_type (parameter);
  struct slot slot = role == ROLE_OUT ? temporary_slot (name, type) : call_slot (parameter, name);

  *number = name;
  if (role == ROLE_OFFSET || (slot.letter == 'p' && !helper->policy.has_fixed_signature))
    return (struct slot){ name, "intptr_t", "number",
                          arena_printf ("tcgv_ptr_temp(h2t_pointer(%s))", name), 'p' };
  if (slot.letter == 'p')
    *number = arena_printf ("h2t_offset_%s", name);
  if (slot.letter == 'p' || !(fixed_parameters () >> i & 1))
    return slot;

  slot.letter = (char)(type.bits > 32 ? 'l' : type.bits == 32 && type.is_signed ? 's' : 'u');
  if (!helper->policy.has_fixed_signature)
    return (struct slot){ name, "int64_t", "number", NULL, slot.letter };
  if (role != ROLE_IMMEDIATE)
    {
      *number
          = arena_printf ("%s(%s)", slot.letter == 'u' ? "H2T_UNSIGNED_VALUE" : "H2T_VALUE", name);
      return slot;
    }
  *number = arena_printf ("(int64_t)%s%s", slot.letter == 's' ? "(int32_t)" : "", name);
  return (struct slot){
    name,
    arena_printf ("uint%u_t", type.bits <= 8    ? 8
                              : type.bits <= 16 ? 16
                              : type.bits <= 32 ? 32
                                                : 64),
    "number", arena_printf ("tcgv_%s_temp(tcg_constant_%s(%s))", slot.member, slot.member, name),
    slot.letter
  };
}

const char *
result_name (const struct printer *p, unsigned number)
{
  if (number >= MAX_MEMBERS)
    return p->parameter_names[number - MAX_MEMBERS];
  const struct parameter *result = &p->helper->function->result;
  return result->kind == PARAMETER_OTHER && result->members.count > 1
             ? arena_printf ("ret%u", number)
             : "ret";
}

void
choose_slots (struct printer *p)
{
  const struct function *function = p->helper->function;

  p->parameter_names = name_parameters (p->helper);
  p->number_names = NEW_ARRAY (const char *, function->parameters.count);
  EACH (member, function->result.members)
    if (function->result.kind == PARAMETER_OTHER)
      PUSH (p->slots, temporary_slot (result_name (p, p->slots.count), member->type));
  if (p->slots.count == 0)
    PUSH (p->slots, function->result.input.type.is_pointer
                        ? temporary_slot ("ret", function->result.input.type)
                        : call_slot (&function->result, "ret"));
  for (unsigned i = 0; i < function->parameters.count; i++)
    PUSH (p->slots, parameter_slot (p->helper, i, p->parameter_names[i], &p->number_names[i]));
}

static bool
has_context (const struct printer *p)
{
  return p->helper->policy.has_fixed_signature && settings.forwards_context;
}

const char *
with_comma (const char *list, const char *item)
{
  return *list ? arena_printf ("%s, %s", list, item) : item;
}

const char *
parameter_list (const char *first, slot_list slots)
{
  EACH (slot, slots)
    if (slot->type)
      first = with_comma (first, arena_printf ("%s %s", slot->type, slot->name));
  return *first ? first : "void";
}

const char *
temporary_list (slot_list slots)
{
  const char *text = "";

  EACH (slot, slots)
    text = with_comma (text, slot->temporary);
  return text;
}

const char *
emitter_name (const struct helper *helper)
{
  return helper->observes ? arena_printf ("%s_as_observed", helper->name) : helper->name;
}

const char *
print_prototype (const struct printer *p)
{
  return arena_printf ("%svoid emit_%s(%s)", p->is_static ? "static G_GNUC_UNUSED " : "",
                       emitter_name (p->helper),
                       parameter_list (has_context (p) ? "DisasContext *ctx" : "", p->slots));
}

const char *
signature_letters (const struct printer *p)
{
  char *letters = NEW_ARRAY (char, p->slots.count + 1);

  EACH (slot, p->slots)
    letters[slot - p->slots.items] = slot->letter;
  return letters;
}

const char *
thunk_arguments (const struct printer *p)
{
  const char *text = has_context (p) ? "h2t_context()" : "";

  EACH (slot, p->slots)
    if (slot->type)
      text = with_comma (
          text, arena_printf ("args[%u].%s", (unsigned)(slot - p->slots.items), slot->member));
  return text;
}

/* QEMU's codes for the types of a helper's result and parameters.  */
static const char *
type_codes (const struct function *function)
{
  const char *text = "0";

  for (unsigned i = 0; i <= function->parameters.count; i++)
    {
      const struct parameter *parameter
          = i ? &function->parameters.items[i - 1] : &function->result;
      const struct type type = parameter->input.type;
      if (type.bits)
        text = arena_printf ("%s | dh_typemask(%s, %u)", text,
                             parameter->kind != PARAMETER_INTEGER ? "ptr"
                             : type.bits > 64 ? "i128"
                                              : arena_printf ("%c%u", type.is_signed ? 's' : 'i',
                                                              type.bits > 32 ? 64 : 32),
                             i);
    }
  return text;
}

static bool
mentions (text_list lines, const char *word)
{
  EACH (text, lines)
    for (const char *found = *text; (found = strstr (found, word)); found++)
      if (!ISIDNUM (found[-1]) && !ISIDNUM (found[strlen (word)]))
        return true;
  return false;
}

void
print_entry (struct printer *p, text_list body, unsigned row)
{
  const struct function *function = p->helper->function;

  if (!p->helper->policy.can_fall_back)
    line (p, "h2t_open_site(__func__);");
  else
    line (p, "H2T_ENTER(&h2t_emitters[%u], %s, %s, %s);", row, type_codes (function),
          has_context (p) ? "ctx" : "NULL", temporary_list (p->slots));
  if (p->helper->policy.can_fall_back && has_context (p) && mentions (body, "ctx"))
    line (p, "H2T_REQUIRE(H2T_SIGNATURE, ctx);");
  for (unsigned i = 0; i < function->parameters.count; i++)
    if (role_of (function, i) == ROLE_POINTER && p->number_names[i] != p->parameter_names[i]
        && mentions (body, p->number_names[i]))
      line (p, "const intptr_t %s = h2t_env_offset(%s);", p->number_names[i],
            p->parameter_names[i]);
}
