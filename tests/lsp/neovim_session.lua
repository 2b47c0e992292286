-- What a user does in Neovim. Each step waits for its effect, or fails.
local function wait(what, condition)
  assert(vim.wait(30000, condition, 5), "no " .. what)
end

local function line(number)
  return vim.api.nvim_buf_get_lines(0, number - 1, number, true)[1]
end

local function dimmed_line()
  local marks = vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_create_namespace("kiln_inactive"), 0, -1, {})
  return marks[1] and marks[1][2] + 1
end

local function session()
  vim.cmd("edit fog_cs.hlsl")
  wait("dimmed branch", function() return dimmed_line() == 6 end)

  vim.cmd([[6s/gain/gian/]])
  wait("error", function() return #vim.diagnostic.get(0) == 1 end)
  local problem = vim.diagnostic.get(0)[1]
  assert(line(6):sub(problem.col + 1, problem.end_col) == "gian", vim.inspect(problem))
  assert(problem.message:find("did you mean 'gain'? (only with FOG=1", 1, true), problem.message)
  vim.cmd([[6s/gian/gain/]])
  wait("end of the error", function() return #vim.diagnostic.get(0) == 0 end)

  vim.ui.select = function(items, _, choose) choose(items[2]) end
  vim.lsp.buf.code_action()
  wait("other permutation", function() return dimmed_line() == 8 and vim.b.kiln_job:find("FOG=1") end)

  vim.fn.search("gain")
  vim.lsp.buf.rename("boost")
  wait("rename", function() return line(6):find("/* 😀 */ boost(1)", 1, true) end)
  vim.fn.cursor(1, 1)
  vim.fn.search("boost")
  vim.lsp.buf.definition()
  wait("definition", function() return vim.fn.expand("%:t") == "gain.hlsli" end)
  assert(vim.fn.expand("<cword>") == "boost")
end

local passed, message = pcall(session)
io.stdout:write(passed and "passed" or tostring(message))
vim.cmd("qall!")
