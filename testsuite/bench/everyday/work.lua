-- Counts, sorts and searches made-up words.
local seed, words, counts = 1, {}, {}
for i = 1, 40000 do
  seed = seed * 48271 % 2147483647
  words[i] = ("%x-%d"):format(seed % 9973, seed % 31)
end
for _, word in ipairs(words) do counts[word:sub(1, 3)] = (counts[word:sub(1, 3)] or 0) + 1 end
table.sort(words, function(a, b) return a > b end)
local _, matches = table.concat(words, " "):gsub("[a-f]+%d%-1%d", "%0")
local function paths(rows, columns) return (rows == 0 or columns == 0) and 1 or paths(rows - 1, columns) + paths(rows, columns - 1) end
print(words[1], counts["100"], matches, paths(10, 10))
