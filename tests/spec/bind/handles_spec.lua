local albedo = require "albedo"
local expect = require "tests.spec.support.expect"
local modules = require "tests.spec.support.modules"

local m = modules.from_text([[
  enum { BALL = 3, BOX };
  typedef struct Node Node;
  typedef struct Group Group ALB(base(Node));
  typedef struct Leaf Leaf ALB(base(Node));
  Node *make(int kind, Group *a ALB(nullable), Group *b ALB(nullable)) ALB(borrowed(a, b));
  Group *group_new(void);
  Node *leaf_new(void) ALB(as(Leaf));
  int leaf_size(const Node *leaf ALB(as(Leaf)));
  int kind_of(const Node *node) ALB(method("kind"));
  Node *owner_of(Node *node);
  const Node *same(Node *node);
  int radius(Node *node ALB(nullable, requires(kind_of, BALL)));
  void add(Group *group, Node *node ALB(requires(owner_of, 0), borrowed(group)));
  void take(Node *node ALB(requires(owner_of), detached));
  void empty(Group *group ALB(clears));
  void drop(Node *node ALB(destroys));
]], [[
  struct Node { int kind; Node *owner; };
  static Node pool[64], *next = pool;
  Node *make(int kind, Group *a, Group *b) {
    *next = (Node){kind, (Node *)(a ? a : b)};
    return next++;
  }
  Group *group_new(void) { return (Group *)make(1, 0, 0); }
  Node *leaf_new(void) { return make(2, 0, 0); }
  int leaf_size(const Node *leaf) { return 10 * leaf->kind; }
  int kind_of(const Node *node) { return node->kind; }
  Node *owner_of(Node *node) { return node->owner; }
  const Node *same(Node *node) { return node; }
  int radius(Node *node) { return node ? 7 : -1; }
  void add(Group *group, Node *node) { node->owner = (Node *)group; }
  void take(Node *node) { node->owner = 0; }
  void empty(Group *group) { (void)group; }
  void drop(Node *node) { (void)node; }
]])

describe("handles", function()
  it("have the methods that are named for them and for their base", function()
    assert.equal(m.BOX, m.make(m.BOX):kind())
    assert.equal(1, m.group_new():kind())
  end)

  it("are checked by a C function", function()
    assert.equal(7, m.radius(m.make(m.BALL)))
    assert.equal(-1, m.radius(nil))
    expect.raises("expected a Node for which kind_of is BALL, got one for which it is 4",
      m.radius, m.make(m.BOX))
    expect.raises("owner_of is true", m.take, m.make(m.BOX))
    expect.raises("owner_of is 0", m.add, m.group_new(), m.make(m.BOX, m.group_new()))
  end)

  it("pass as their base, but not as its other subtypes", function()
    assert.equal(20, m.leaf_new():size())
    expect.raises("expected Leaf", m.leaf_size, m.group_new())
    expect.raises("expected Leaf", m.leaf_size, m.make(m.BOX))
  end)

  it("keep their subtype when C hands back the base", function()
    local group = m.group_new()
    assert.is_true(rawequal(group, m.owner_of(m.make(m.BOX, group))))
    local leaf = m.leaf_new()
    assert.equal(20, m.same(leaf):size())
    m.drop(group)
    assert.is_false(albedo.valid(group))
  end)

  it("end with any of their owners", function()
    for which = 1, 2 do
      local owners = { m.group_new(), m.group_new() }
      local child = m.make(m.BOX, owners[1], owners[2])
      m.drop(owners[which])
      assert.is_false(albedo.valid(child))
      m.drop(owners[3 - which])
    end
  end)

  it("end when their owner is cleared, which goes on", function()
    local group = m.group_new()
    local child, other = m.make(m.BOX, nil, group), m.make(m.BOX)
    m.empty(group)
    expect.raises("destroyed Node", m.kind_of, child)
    assert.same({ 1, m.BOX }, { group:kind(), other:kind() })
  end)

  it("move from one owner to another", function()
    local first, second, third = m.group_new(), m.group_new(), m.group_new()
    local child = m.make(m.BOX, first, second)
    m.take(child)
    m.drop(first)
    m.add(third, child)
    m.drop(second)
    assert.is_true(albedo.valid(child))
    m.drop(third)
    assert.is_false(albedo.valid(child))
  end)
end)
