/* Patterns for types: "dReal *, !const dReal *". */
#include <string.h>

#include "reflect/gen/model/cxx.h"
#include "reflect/gen/rules/rule.h"

typedef struct Pattern {
  const char *text;
  const char *base; /* without its const and its stars */
  size_t stars;
  bool is_const, is_reference, excludes, has_credit;
} Pattern;

static size_t word_length(const char *at) {
  if (*at == '*' || *at == '&') return 1;
  size_t length = qualified_length(at);
  return length && at[length] == '<' ? (size_t)(find_outside(at, " *&") - at) : length;
}

static bool read_pattern(Pattern *pattern) {
  pattern->excludes = *pattern->text == '!';
  List words = {0};
  for (const char *at = pattern->text + pattern->excludes; *at; at += strspn(at, " ")) {
    const char *word = slice(at, word_length(at));
    if (is_one_of(word, "* &"))
      pattern->stars++;
    else if (!*word || pattern->stars)
      return false;
    else if (equal(word, "const"))
      pattern->is_const = true;
    else
      list_add(&words, word);
    pattern->is_reference = equal(word, "&");
    at += strlen(word);
  }
  pattern->base = join(&words, " ");
  if (equal(pattern->base, "unsigned")) pattern->base = "unsigned int";
  return words.count > 0;
}

const char *read_types(Selector *selector, const char *text) {
  for (const char *end;; text = end + 1) {
    end = find_outside(text, ",");
    Pattern *pattern = NEW(Pattern);
    pattern->text = trimmed(text, (size_t)(end - text));
    if (!read_pattern(pattern))
      return format("'%s' is not a type: write a name, as in 'const float *'", pattern->text);
    list_add(&selector->types, pattern);
    if (!*end) return NULL;
  }
}

static bool has_name(const Type *type, const char *name) {
  const char *own = type->builtin ? type->builtin->spelling : type->decl.c_name;
  return equal(compact(own), compact(name)) || (type->tag && equal(type->tag, name));
}

static bool match_ref(const Pattern *pattern, Ref ref) {
  if (resolve(ref).type->is_reference != pattern->is_reference) return false;
  for (size_t i = 0; i < pattern->stars; i++) {
    if (!pointee(resolve(ref).type)) return false;
    ref = resolve(ref).type->target;
  }
  if (pattern->is_const && !resolve(ref).is_const) return false;
  const Type *type = ref.type;
  while (type->kind == ALB_KIND_ALIAS && !has_name(type, pattern->base)) type = type->target.type;
  return has_name(type, pattern->base);
}

static bool match(const Pattern *pattern, const Decl *decl) {
  if (decl->role == ROLE_FUNCTION) return match_ref(pattern, type_of(decl)->target);
  return match_ref(pattern, decl->type) ||
         (decl->written.type && match_ref(pattern, decl->written));
}

bool selects_type(const Selector *selector, const Decl *decl) {
  bool is_wanted = false, has_wishes = false, is_excluded = false;
  foreach (Pattern, pattern, selector->types) {
    bool matches = decl->type.type && match(pattern, decl);
    if (pattern->excludes) {
      pattern->has_credit |= matches;
      is_excluded |= matches;
    } else {
      has_wishes = true;
      is_wanted |= matches;
    }
  }
  return !is_excluded && (is_wanted || !has_wishes);
}

void credit_type(const Selector *selector, const Decl *decl) {
  foreach (Pattern, pattern, selector->types)
    pattern->has_credit |= decl->type.type && match(pattern, decl);
}

static const char *hint_for(const Pattern *pattern, const Module *module) {
  List names = {0};
  foreach (Type, type, module->types) {
    if (has_name(type, pattern->base)) return "";
    if (*type->decl.name) list_add(&names, type->decl.name);
    if (type->tag) list_add(&names, type->tag);
  }
  return suggestion(pattern->base, &names);
}

bool report_idle_types(const Selector *selector, const Module *module, Place place) {
  bool is_idle = false;
  foreach (Pattern, pattern, selector->types) {
    if (pattern->has_credit) continue;
    error_at(place, "nothing that the rule names has the type '%s'%s",
             pattern->text + pattern->excludes, hint_for(pattern, module));
    is_idle = true;
  }
  return is_idle;
}
