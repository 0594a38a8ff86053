-- The calls that real libraries cannot be used without.
local albedo = require "albedo"
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

local function bind(name, arguments, rules)
  local folder = files.temp_dir { ["rules.lua"] = rules or "" }
  shell.check(shell.join({ build.command, "build", name, "--rules", "rules.lua" }, arguments,
    { "--", "-O0" }), { cwd = folder })
  return assert(package.loadlib(("%s/%s.so"):format(folder, name), "luaopen_" .. name))(), folder
end

describe("libpng", function()
  it("gives an error for each bad file, and goes on", function()
    local png, folder = bind("png", { "png.h", "--pkg", "libpng" }, [[
      types("png_error_ptr png_rw_ptr", "unwinds")
      params("png_rw_ptr", 2, "out, len(#3)")
      params("png_set_read_fn", "read_data_fn", "retained")
      params("png_destroy_read_struct", "*", "inout, nullable")
    ]])
    local image = png.png_image { version = png.PNG_IMAGE_VERSION, width = 2, height = 2 }
    local path = folder .. "/good.png"
    assert.equal(1, png.png_image_write_to_file(image, path, 0, "\1\2\3\4", 0, albedo.null))
    local good = files.read(path)

    local function width_of(data)
      local reader = png.png_create_read_struct(png.PNG_LIBPNG_VER_STRING, albedo.null,
        function(_, message) error("libpng: " .. message, 0) end, function() end)
      local info, at = png.png_create_info_struct(reader), 0
      png.png_set_read_fn(reader, albedo.null, function(_, into, count)
        if at + count > #data then png.png_error(reader, "too short") end
        for i = 1, count do into[i] = data:byte(at + i) end
        at = at + count
      end)
      local ok, problem = pcall(png.png_read_png, reader, info, 0, albedo.null)
      local width = png.png_get_image_width(reader, info)
      png.png_destroy_read_struct(reader, info, nil)
      return ok and width or error(problem, 0)
    end

    expect.raises("libpng: Not a PNG file", width_of, "this is no picture")
    for length = 0, #good - 1 do
      expect.raises("libpng: too short", width_of, good:sub(1, length))
    end
    local refused = 0
    for at = 1, #good do
      local ok, result = pcall(width_of, good:sub(1, at - 1) .. string.char(good:byte(at) ~ 1)
        .. good:sub(at + 1))
      if ok then assert.equal(2, result) else expect.contains("libpng: ", result) end
      refused = refused + (ok and 0 or 1)
    end
    assert.is_true(refused > #good / 2)
    assert.equal(2, width_of(good))
  end)
end)

describe("the C library", function()
  it("opens a file with a mode, and tells why it cannot", function()
    local c, folder = bind("posix", { "fcntl.h", "errno.h", "sys/wait.h", "stdio.h" },
      'macro("WEXITSTATUS", "int(int status)")')
    assert.equal(-1, c.open(folder .. "/new", c.O_RDONLY))
    assert.equal(c.ENOENT, albedo.errno())
    assert.is_true(c.open(folder .. "/new", c.O_WRONLY | c.O_CREAT, tonumber("600", 8)) >= 0)
    assert.equal("600\n", shell.check { "stat", "-c", "%a", folder .. "/new" }.stdout)
    assert.equal(3, c.WEXITSTATUS(3 << 8))
    local text = albedo.array("char", 16)
    c.snprintf(text, #text, "%.1f %s", 2, "m")
    assert.equal("2.0 m", albedo.string(text))
    expect.raises("would write to memory", c.printf, "%n", text)
    expect.raises("which was skipped: parameter 2: va_list", function() return c.vprintf end)
  end)
end)
