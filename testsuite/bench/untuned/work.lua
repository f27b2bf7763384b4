-- Objects with methods, closures and coroutines.
local Stack = {}
Stack.__index = Stack
function Stack:push(item) self[#self + 1] = item end
function Stack:pop() return table.remove(self) end

local function numbers(count)
  return coroutine.wrap(function() for n = 1, count do coroutine.yield(n * 7 % 101) end end)
end

local stack, total = setmetatable({}, Stack), 0
for n in numbers(300000) do
  stack:push(function() return n end)
  if n % 3 == 0 then total = total + stack:pop()() + #tostring(n):rep(2) end
end
print(total, #stack)
