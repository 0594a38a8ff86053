local m = require "box2d"
local world = m.b2World(m.b2Vec2(0, -10))
local body = world:CreateBody(m.b2BodyDef { type = m.b2_dynamicBody })
body:CreateFixture(m.b2CircleShape { m_radius = 1 }, 1)
world:Step(0.125, 8, 3)
assert(body:GetLinearVelocity().y == -1.25)
