/* Reads the arithmetic in a `len`. In its text, $1 and $2 stand for the attribute's numbers. */
#include "reflect/registry/formula.h"

#include <string.h>

#include "reflect/registry/load/load.h"

typedef struct reader {
  const char *at;
  const alb_attribute_desc *attribute;
  const alb_field *counted;
  alb_formula *formula;
  int depth;
} reader;

static bool take(reader *in, const char *token) {
  in->at += strspn(in->at, " ");
  if (strncmp(in->at, token, strlen(token)) != 0) return false;
  in->at += strlen(token);
  return true;
}

static bool add_term(reader *in, alb_term term) {
  if (in->formula->count == ALB_MAX_TERMS) return false;
  in->formula->terms[in->formula->count++] = term;
  return true;
}

static alb_field *take_field(reader *in, const alb_type *owner) {
  in->at += strspn(in->at, " ");
  size_t length = strcspn(in->at, " +-*/().");
  const char *name = in->at;
  in->at += length;
  for (size_t i = 0; length && owner->fields && i < owner->count; i++)
    if (strncmp(owner->fields[i].name, name, length) == 0 && !owner->fields[i].name[length])
      return &owner->fields[i];
  return NULL;
}

static bool read_field(reader *in) {
  alb_field *field = take_field(in, in->counted->owner);
  if (!field || field == in->counted) return false;
  const alb_type *type = field->type;
  bool is_pointer = type->kind == ALB_KIND_POINTER && field->owner->result;
  if (is_pointer) type = type->target;
  const alb_field *member = NULL;
  if (take(in, ".") || take(in, "->")) {
    member = alb_is_record(type) ? take_field(in, type) : NULL;
    if (!member) return false;
  }
  if (member) type = member->type;
  if (!alb_is_integer(type) || type->is_handle) return false;
  if (is_pointer && !member && !alb_is_output(field)) return false;
  field->roles |= ALB_ROLE_OPERAND;
  return add_term(in, (alb_term){.field = field, .member = member});
}

static bool read_number(reader *in) {
  int64_t number = 0;
  int which = take(in, "$1") ? 0 : take(in, "$2") ? 1 : -1;
  if (which >= 0 && in->attribute->kinds[which] != ALB_NUMBER_INT) return false;
  if (which >= 0) number = in->attribute->integers[which];
  for (; which < 0 && *in->at >= '0' && *in->at <= '9' && number <= ALB_MAX_SIZE; in->at++)
    number = 10 * number + (*in->at - '0');
  return number >= 0 && number <= ALB_MAX_SIZE && add_term(in, (alb_term){.number = number});
}

static bool read_operation(reader *in, const char *symbols);

static bool read_operand(reader *in) {
  if (take(in, "("))
    return ++in->depth <= ALB_MAX_TERMS && read_operation(in, "+-") && take(in, ")");
  bool is_number = *in->at == '$' || (*in->at >= '0' && *in->at <= '9');
  return is_number ? read_number(in) : read_field(in);
}

/* `symbols` is "+-" for a sum, and the other two for a product. */
static bool read_operation(reader *in, const char *symbols) {
  for (char symbol = 0;; symbol = *in->at++) {
    if (!(*symbols == '+' ? read_operation(in, "*/") : read_operand(in))) return false;
    if (symbol && !add_term(in, (alb_term){.symbol = symbol})) return false;
    in->at += strspn(in->at, " ");
    if (!*in->at || !strchr(symbols, *in->at)) return true;
  }
}

static void find_unknown(alb_formula *formula) {
  const alb_term *terms = formula->terms;
  if (formula->count != 3 || terms[2].symbol != '*') return;
  const alb_term *named = terms->field ? terms : terms + 1, *factor = terms + (named == terms);
  if (!named->field || factor->field || !alb_is_integer(named->field->type)) return;
  formula->unknown = named->field;
  formula->scale = factor->number;
}

bool alb_link_formula(alb_loader *loader, alb_field *field, const alb_attribute_desc *len) {
  alb_formula *formula = alb_load_array(loader, 1, sizeof *formula);
  if (!formula) return false;
  reader in = {len->text, len, field, formula, 0};
  if (!read_operation(&in, "+-") || *in.at)
    return alb_reject(loader,
                      "len(%s) is not arithmetic, of at most %d terms, on whole numbers and other "
                      "integer %s",
                      len->text, ALB_MAX_TERMS, field->owner->result ? "parameters" : "fields");
  formula->text = len->text;
  find_unknown(formula);
  field->formula = formula;
  return true;
}
