-- Assertions on plain text, with no patterns.
local expect = {}

--- Asserts that `text` has `part` in it.
function expect.contains(part, text)
  if type(text) ~= "string" or not text:find(part, 1, true) then
    error(("expected to find\n  %s\nin\n  %s"):format(part, tostring(text)), 2)
  end
end

--- Asserts that `fn(...)` raises a message with `part` in it, and returns the message.
function expect.raises(part, fn, ...)
  local ok, message = pcall(fn, ...)
  if ok then error(("expected an error with\n  %s\nbut there was none"):format(part), 2) end
  message = tostring(message)
  if not message:find(part, 1, true) then
    error(("expected an error with\n  %s\nbut got\n  %s"):format(part, message), 2)
  end
  return message
end

return expect
