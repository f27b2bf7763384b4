-- A control: tables, strings and calls, with almost no time in helpers.
local function fibonacci(n) return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2) end
local words, sum = {}, 0
for i = 1, 40000 do words[i] = string.format("%x", i * 2654435761 % 4294967296) end
table.sort(words)
for i, word in ipairs(words) do sum = (sum * 31 + #word + word:byte(1) + i) % 1000003 end
print(sum, fibonacci(27))
