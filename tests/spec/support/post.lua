-- Posts a body to an inspector, with ' in place of ", and polls until the reply has come.
local uv = require "luv"

return function(inspector, route, body)
  local port, token = inspector.url:match ":(%d+)/#token=(%x+)$"
  local socket, reply, done = uv.new_tcp(), {}, false
  socket:connect("127.0.0.1", tonumber(port), function(problem)
    done = problem ~= nil
    if done then return end
    socket:write(("POST /api/%s HTTP/1.1\r\nHost: 127.0.0.1:%s\r\nAuthorization: Bearer %s\r\n"
      .. "Connection: close\r\nContent-Length: %d\r\n\r\n%s"):format(
      route, port, token, #body, (body:gsub("'", '"'))))
    socket:read_start(function(_, bytes) reply[#reply + 1], done = bytes, not bytes end)
  end)
  local raised
  repeat
    uv.run "nowait"
    local ok, problem = pcall(inspector.poll, inspector, 0.001)
    raised = raised or not ok and problem
  until done
  socket:close()
  uv.run "nowait"
  return (table.concat(reply):gsub('"', "'")), raised
end
