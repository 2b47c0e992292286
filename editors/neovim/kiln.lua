-- Kiln's language server, for Neovim 0.7 and later. Copy this file into ~/.config/nvim/plugin/.
local inactive = vim.api.nvim_create_namespace("kiln_inactive")
local client

local function dim(_, context)
  local buffer = vim.uri_to_bufnr(context.uri)
  if not vim.api.nvim_buf_is_loaded(buffer) then return end
  vim.b[buffer].kiln_job = context.job -- for a status line
  vim.api.nvim_buf_clear_namespace(buffer, inactive, 0, -1)
  for _, range in ipairs(context.inactive) do
    vim.api.nvim_buf_set_extmark(buffer, inactive, range.start.line, 0,
      { end_row = range["end"].line + 1, hl_group = "Comment", strict = false })
  end
end

vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, {
  pattern = { "*.{hlsl,hlsli,fx,glsl,vert,frag,comp,geom,tesc,tese,task,mesh,rgen,rint,rahit,rchit,rmiss,rcall}", "kiln.ini" },
  callback = function(event)
    local config = { name = "kiln", cmd = { "kiln", "lsp" }, root_dir = vim.fn.getcwd(), flags = { debounce_text_changes = 0 },
      init_options = { context = true }, handlers = { ["kiln/context"] = dim } }
    if vim.lsp.start then
      vim.lsp.start(config, { bufnr = event.buf })
    else
      client = client or vim.lsp.start_client(config)
      vim.lsp.buf_attach_client(event.buf, client)
    end
    vim.bo[event.buf].omnifunc = "v:lua.vim.lsp.omnifunc"
  end,
})
