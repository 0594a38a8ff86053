/* Finds how many elements an inline function reaches through a pointer, by following its constant
   indexes, also into the inline functions that it calls. Any other use leaves the count unknown. */
#include <stdint.h>
#include <string.h>

#include "reflect/gen/parse/marks.h"

enum { MAX_ELEMENTS = 64, MAX_CALL_DEPTH = 8, MAX_STEPS = 20000, MAX_DEPTH = 200 };

typedef struct Search {
  Unit *unit;
  uint64_t read, written; /* a bit for each element */
  uint64_t filled;        /* written on every path so far, so that reading it is no input */
  unsigned steps, depth, branches;
  bool is_lost;
} Search;

/* One function in the chain of calls. */
typedef struct Frame {
  Search *search;
  CXCursor function;
  CXCursor pointer; /* the parameter that is followed */
  long long offset; /* of that from the first function's pointer */
  const struct Frame *caller;
  CXCursor call;
  unsigned depth;
} Frame;

static CXCursor child_at(CXCursor cursor, size_t index) {
  List children = children_of(cursor);
  const CXCursor *child = list_at(&children, index);
  return child ? *child : clang_getNullCursor();
}

/* Sees through parentheses and implicit conversions. */
static CXCursor bare(CXCursor cursor) {
  while (cursor.kind == CXCursor_UnexposedExpr || cursor.kind == CXCursor_ParenExpr)
    cursor = child_at(cursor, 0);
  return cursor;
}

static bool refers_to(CXCursor cursor, CXCursor declaration) {
  return cursor.kind == CXCursor_DeclRefExpr &&
         clang_equalCursors(clang_getCursorReferenced(cursor), declaration);
}

static bool is_pointer(CXCursor cursor) {
  return clang_getCanonicalType(clang_getCursorType(cursor)).kind == CXType_Pointer;
}

/* The character before the last operand, or 0 if a macro hides it. libclang 14 names no operator.
 */
static char operator_of(const Frame *frame, CXCursor whole, CXCursor last) {
  Unit *unit = frame->search->unit;
  unsigned start, at;
  const Source *source = source_at(unit, clang_getRangeStart(clang_getCursorExtent(whole)), &start);
  if (source != source_at(unit, clang_getRangeStart(clang_getCursorExtent(last)), &at)) return 0;
  while (source->text && at > start)
    if (!strchr(" \t\r\n", source->text[--at])) return source->text[at];
  return 0;
}

/* A variable that is only read always stands in an implicit conversion. */
static enum CXChildVisitResult find_change(CXCursor cursor, CXCursor parent, CXClientData wanted) {
  bool changes = refers_to(cursor, *(CXCursor *)wanted) && parent.kind != CXCursor_UnexposedExpr;
  return changes ? CXChildVisit_Break : CXChildVisit_Recurse;
}

static bool evaluate(const Frame *frame, CXCursor cursor, long long *value);

static bool evaluate_parameter(const Frame *frame, CXCursor cursor, long long *value) {
  for (int i = 0; frame->caller && i < clang_Cursor_getNumArguments(frame->function); i++) {
    CXCursor parameter = clang_Cursor_getArgument(frame->function, (unsigned)i);
    if (refers_to(cursor, parameter))
      return !clang_visitChildren(frame->function, find_change, &parameter) &&
             evaluate(frame->caller, clang_Cursor_getArgument(frame->call, (unsigned)i), value);
  }
  return false;
}

static bool evaluate_operation(const Frame *frame, CXCursor cursor, long long *value) {
  long long left, right;
  if (!evaluate(frame, child_at(cursor, 0), &left) || !evaluate(frame, child_at(cursor, 1), &right))
    return false;
  char operation = operator_of(frame, cursor, child_at(cursor, 1));
  *value = operation == '+' ? left + right : left * right;
  return operation == '+' || operation == '*';
}

/* It gives only values that could be an index. */
static bool evaluate(const Frame *frame, CXCursor cursor, long long *value) {
  if (++frame->search->steps > MAX_STEPS) return false;
  CXEvalResult result = clang_Cursor_Evaluate(cursor);
  bool is_known = result && clang_EvalResult_getKind(result) == CXEval_Int;
  if (is_known) *value = clang_EvalResult_getAsLongLong(result);
  if (result) clang_EvalResult_dispose(result);
  cursor = bare(cursor);
  if (!is_known)
    is_known = cursor.kind == CXCursor_BinaryOperator ? evaluate_operation(frame, cursor, value)
                                                      : evaluate_parameter(frame, cursor, value);
  return is_known && *value >= 0 && *value < MAX_ELEMENTS;
}

/* Whether the expression is the pointer, or the pointer plus a constant. */
static bool points_at(const Frame *frame, CXCursor cursor, long long *element) {
  cursor = bare(cursor);
  *element = frame->offset;
  if (refers_to(cursor, frame->pointer)) return true;
  long long added;
  if (cursor.kind != CXCursor_BinaryOperator ||
      !refers_to(bare(child_at(cursor, 0)), frame->pointer) ||
      operator_of(frame, cursor, child_at(cursor, 1)) != '+' ||
      !evaluate(frame, child_at(cursor, 1), &added))
    return false;
  *element += added;
  return true;
}

static bool is_element(const Frame *frame, CXCursor cursor, long long *element) {
  if (cursor.kind != CXCursor_ArraySubscriptExpr && cursor.kind != CXCursor_UnaryOperator)
    return false;
  CXCursor base = child_at(cursor, 0);
  if (!points_at(frame, base, element)) return false;
  if (cursor.kind == CXCursor_UnaryOperator) return operator_of(frame, cursor, base) == '*';
  long long index;
  if (!evaluate(frame, child_at(cursor, 1), &index)) return false;
  *element += index;
  return true;
}

/* An element that is not converted to its value is assigned to, changed, or has its address taken.
 */
static void note_element(Search *search, long long element, CXCursor parent) {
  if (element >= MAX_ELEMENTS || (parent.kind == CXCursor_UnaryOperator && is_pointer(parent))) {
    search->is_lost = true;
    return;
  }
  uint64_t bit = (uint64_t)1 << element;
  if (parent.kind != CXCursor_UnexposedExpr) search->written |= bit;
  if (parent.kind != CXCursor_BinaryOperator)
    search->read |= bit & ~search->filled;
  else if (!search->branches)
    search->filled |= bit;
}

static void visit(const Frame *frame, CXCursor cursor, CXCursor parent);

/* The right side of an assignment is read before the left is written. */
static void visit_children(const Frame *frame, CXCursor cursor, CXCursor parent) {
  List children = children_of(cursor);
  bool is_binary = cursor.kind == CXCursor_BinaryOperator;
  bool branches = cursor.kind == CXCursor_ConditionalOperator ||
                  (clang_isStatement(cursor.kind) && cursor.kind != CXCursor_CompoundStmt) ||
                  (is_binary && operator_of(frame, cursor, child_at(cursor, 1)) != '=');
  frame->search->branches += branches;
  for (size_t i = 0; i < children.count; i++)
    visit(frame, *(CXCursor *)children.items[is_binary ? children.count - 1 - i : i], parent);
  frame->search->branches -= branches;
}

static CXType element_type(CXCursor parameter) {
  CXType type = clang_getCanonicalType(clang_getCursorType(parameter));
  return type.kind == CXType_Pointer ? clang_getPointeeType(type) : clang_getArrayElementType(type);
}

/* A call counts as a branch: given the pointer twice, it may read by one what it writes by the
 * other. */
static void visit_call(const Frame *frame, CXCursor call) {
  CXCursor callee = clang_getCursorDefinition(clang_getCursorReferenced(call));
  frame->search->branches++;
  for (int i = 0; i < clang_Cursor_getNumArguments(call); i++) {
    CXCursor argument = clang_Cursor_getArgument(call, (unsigned)i);
    Frame inner = {.search = frame->search, .function = callee, .caller = frame, .call = call};
    inner.pointer = clang_Cursor_getArgument(callee, (unsigned)i);
    inner.depth = frame->depth + 1;
    if (callee.kind == CXCursor_FunctionDecl && inner.depth < MAX_CALL_DEPTH &&
        element_type(inner.pointer).kind == element_type(frame->pointer).kind &&
        points_at(frame, argument, &inner.offset))
      visit_children(&inner, callee, callee);
    else
      visit(frame, argument, call);
  }
  frame->search->branches--;
}

static void visit(const Frame *frame, CXCursor cursor, CXCursor parent) {
  Search *search = frame->search;
  search->is_lost |=
      ++search->steps > MAX_STEPS || search->depth > MAX_DEPTH || refers_to(cursor, frame->pointer);
  if (search->is_lost) return;
  long long element;
  search->depth++;
  if (is_element(frame, cursor, &element))
    note_element(search, element, parent);
  else if (cursor.kind == CXCursor_CallExpr)
    visit_call(frame, cursor);
  else if (parent.kind != CXCursor_IfStmt || !refers_to(bare(cursor), frame->pointer))
    visit_children(frame, cursor, cursor.kind == CXCursor_ParenExpr ? parent : cursor);
  search->depth--;
}

BodyUse use_in_body(Unit *unit, CXCursor definition, unsigned parameter) {
  Search search = {.unit = unit};
  Frame frame = {.search = &search, .function = definition};
  frame.pointer = clang_Cursor_getArgument(definition, parameter);
  enum CXTypeKind kind = element_type(frame.pointer).kind;
  if (kind < CXType_Bool || kind > CXType_LongDouble) return (BodyUse){0};
  visit_children(&frame, definition, definition);
  BodyUse use = {0};
  if (search.is_lost) return use;
  for (uint64_t used = search.read | search.written; used; used >>= 1) use.count++;
  use.is_only_filled = !search.read && !(search.written & (search.written + 1));
  return use;
}
