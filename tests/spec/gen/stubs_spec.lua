local expect = require "tests.spec.support.expect"
local project = require "tests.spec.gen.project"

describe("the editor stubs", function()
  local stubs

  setup(function()
    local game = project.new [==[
      typedef enum Kind { BOX, BALL } Kind;
      typedef struct V { float x; } V;
      typedef struct Entity { int id; } Entity;
      /// A ship. ]] error("text")
      /// @class Intruder
      typedef struct Ship {
        Entity entity ALB(base);
        V path[4]; ///< Where it goes.
        char name[8];
        int end, private;
        void (*hit)(struct Ship *by, void *user ALB(userdata));
      } Ship;
      _Bool ship_scan(const Ship *ship, float *range ALB(out));
      float ship_speed(const Ship *ship) ALB(get("speed"));
      V v_add(V a, V b) ALB(operator("+"));
      V v_negate(V a) ALB(operator("-"));
      float sum(const float *values ALB(len(n)), int n, Ship *in ALB(nullable), Kind);
      void fill(char *text ALB(out, len(n)), int n, int pair[2] ALB(out));
      void repeat(void);
      void dock(Ship *ship, const Ship *other);
      void raw(int *a, const float *b, char **c, char *d, const unsigned char *e);
      void each(void (*visit)(void *item, void *user), void *user ALB(userdata));
      void feed(int (*read)(const int *data ALB(len(n)), int n, int *used ALB(out)));
      void take(int *values ALB(out, len(n)), int *n ALB(inout));
      const int *peek(int *n ALB(out)) ALB(len(n));
      typedef struct Tank { Entity entity ALB(base); int fuel, serial ALB(readonly), crew; } Tank;
      #define LIMIT 1.5
    ]==]
    assert.equal(0, game:gen().status)
    stubs = game:read "game.d.lua"
  end)

  it("are Lua that does nothing, whatever the comments say", function()
    local module = assert(load(stubs, "stubs", "t", {}))()
    assert.is_function(module["repeat"])
    assert.is_nil(stubs:find "%-%-%-%s*@class Intruder")
  end)

  for what, text in pairs {
    ["the module's name"] = "---@meta game\n",
    ["a base"] = "---@class (partial) game.Ship: game.members.Ship, game.Entity\n",
    ["a comment"] = "--- Where it goes.\n---@field path game.V[]\n---@field name string\n",
    ["awkward names"] = '---@field ["end"] integer\n---@field public private integer\n',
    ["a callback"] = "---@field hit (fun(by: game.Ship))?\n",
    ["a method"] = "---@field scan fun(ship: game.Ship|table): boolean, number\n",
    ["a property"] = "---@field speed number\n",
    ["operators"] = "---@operator add(game.V): game.V\n",
    ["a unary operator"] = "---@operator unm: game.V\n",
    ["a constructor"] = "---@param x? number|game.init.V|table\n---@return game.V\nM.V = ",
    ["a base's fields in a constructor, up to a read-only one"] = "M.Tank = function(id, fuel) end",
    ["the fields that a table may set"] = "---@class game.init.Tank: game.init.Entity\n"
      .. "---@field entity game.Entity|table|nil\n---@field fuel integer|nil\n---@field crew ",
    ["which pointers take a table"] = "---@param ship game.Ship\n---@param other game.Ship|table\n",
    ["pointers of unknown meaning"] = "---@param a albedo.Array<integer>\n"
      .. "---@param b albedo.Array<number>\n---@param c albedo.Array<string>\n"
      .. "---@param d albedo.Array<integer>\n---@param e string|albedo.Array<integer>\n",
    ["a callback beside userdata"] = "---@param visit (fun(item: any))\nM.each = function(visit)",
    ["a callback's count and output"] = "(fun(data: integer[], n: integer): integer, integer)\n",
    ["an inout count"] = "---@return integer[]\n---@return integer\nM.take = function(n)",
    ["an out count"] = "---@return integer[]\n---@return integer\nM.peek = function()",
    ["an enum"] = '---@alias game.Kind integer|"BOX"|"BALL"\n',
    ["a counted array"] = "---@param values number[]\n---@param in_? game.Ship\n"
      .. "---@param arg4 game.Kind\n---@return number\n",
    ["outputs"] = "---@param n integer\n---@return string\n---@return integer[]\nM.fill =",
    ["a constant"] = "---@type number\nM.LIMIT",
  } do
    it("describe " .. what, function() expect.contains(text, stubs) end)
  end
end)
