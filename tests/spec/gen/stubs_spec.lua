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
    ["a constructor"] = "---@param x? number|game.V|table\n---@return game.V\nM.V = function(x)",
    ["an enum"] = '---@alias game.Kind integer|"BOX"|"BALL"\n',
    ["a counted array"] = "---@param values number[]\n---@param in_? game.Ship|table\n"
      .. "---@param arg4 game.Kind\n---@return number\n",
    ["outputs"] = "---@param n integer\n---@return string\n---@return integer[]\nM.fill =",
    ["a constant"] = "---@type number\nM.LIMIT",
  } do
    it("describe " .. what, function() expect.contains(text, stubs) end)
  end
end)
