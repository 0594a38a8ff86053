---@meta albedo
-- The `albedo` table, as lua-language-server sees it.
-- luacheck: no unused args, globals albedo

---An array that C can point to. It counts from 1.
---@class albedo.Array<T>: { [integer]: T }

---A C type.
---@class albedo.Type
---@field name string
---@field kind string such as "struct", "enum" or "pointer"
---@field size integer in bytes
---@field align integer
---@field id integer the XXH3-64 of its name
---@field doc string the header's comment
---@field base albedo.Type?
---@field attributes table<string, any> a key for each annotation

---A type, as a module has it, or its name as C writes it: "Ship", "const char *", "int[3]".
---@alias albedo.TypeOrName albedo.Type|string|function|table|userdata

---A struct's field, or an enum's constant.
---@class albedo.Field
---@field name string
---@field type albedo.Type
---@field doc string the header's comment
---@field attributes table<string, any> a key for each annotation
---@field offset integer? in bytes
---@field bits integer? of a bit-field
---@field readonly boolean?
---@field value integer? of a constant

---Also a global under the `albedo` command.
---@class albedo.Library
---@field null any NULL, for any pointer. Unchecked.
---@field version string Albedo's version
albedo = {}

---Finds a type.
---@param T albedo.TypeOrName
---@return albedo.Type
function albedo.type(T) end

---An object's type; for an array, its element type and "array"; else nil.
---@param x any
---@return albedo.Type?
---@return "array"?
function albedo.typeof(x) end

---The fields of a struct or a union, or the constants of an enum, in order.
---@param T albedo.TypeOrName
---@return albedo.Field[]
function albedo.fields(T) end

---A new struct or array, as its constructor makes.
---@param T albedo.TypeOrName
---@param ... any a table, an object to copy, or the fields in order
---@return any
function albedo.new(T, ...) end

---A new array, of that many zeroed elements or of those in a list. For bytes, a string serves.
---@param T albedo.TypeOrName
---@param count_or_list integer|table|string
---@return albedo.Array<any>
function albedo.array(T, count_or_list) end

---Changes a container's length.
---@param container table
---@param length integer
function albedo.resize(container, length) end

---An array of bytes as a string. One of `char` ends at a zero, unless `length` is given. A
---`void *` needs `length`.
---@param bytes any
---@param length integer?
---@return string
function albedo.string(bytes, length) end

---A list of one number of each object. If `list` is given, it is filled and trimmed.
---@param objects table
---@param path string such as "pos.y"
---@param list table?
---@return any[]
function albedo.gather(objects, path, list) end

---Writes a list that `gather` gave back into the objects: all of it, or none.
---@param objects table
---@param path string such as "pos.y"
---@param list table
function albedo.scatter(objects, path, list) end

---Copies the struct that `fn(...)` returns into `target`, making no garbage where it can.
---@generic T
---@param target T
---@param fn function
---@param ... any
---@return T target
function albedo.into(target, fn, ...) end

---Whether `x` is an object or an array that can be used.
---@param x any
---@return boolean
function albedo.valid(x) end

---A writable copy that Lua owns.
---@generic T
---@param x T
---@return T
function albedo.copy(x) end

---Whether they hold the same values. Pointers compare by address, and strings by text.
---@param a any
---@param b any
---@return boolean
function albedo.equal(a, b) end

---Plain tables of an object's values. Pointers stay objects.
---@param x any
---@return table
function albedo.totable(x) end

---`pointer` as a `T *`, or as an array of `count`. Unchecked, unless it points into a Lua value.
---@param T albedo.TypeOrName
---@param pointer any
---@param count integer?
---@return any
function albedo.cast(T, pointer, count) end

---An argument for the `...` of a C function, which passes as a `T`.
---@param T albedo.TypeOrName
---@param value any
---@return userdata
function albedo.arg(T, value) end

---`errno` as the last call of a C function left it. With `new`, it also sets it.
---@param new integer?
---@return integer
function albedo.errno(new) end

---A subclass of a C++ class, or of another subclass, whose functions override virtual methods.
---Calling it makes an object, with the arguments of one of the base's constructors.
---@param base albedo.TypeOrName|table
---@param methods table<string, any>?
---@return any
function albedo.subclass(base, methods) end

---@alias albedo.Format "json"|"binary"|"image"

---@class albedo.SaveOptions
---@field format albedo.Format?
---@field network boolean? Leave out `net_transient` fields.
---@field merge boolean? When loading into an object: what the data lacks stays as it is.
---@field max_size integer? Of the data, in bytes.
---@field max_depth integer? Of structs and arrays within each other.
---@field max_count integer? Of elements in one array or container.
---@field max_memory integer? That the loaded objects take, in bytes.
---@field max_kept_text integer? Of `const char *` text from earlier loads, in bytes.

---The saved form of a struct or an array, and all that it owns. It is binary by default.
---@param x any
---@param format (albedo.Format|albedo.SaveOptions)?
---@param options albedo.SaveOptions?
---@return string bytes
---@return string[]? warnings
function albedo.encode(x, format, options) end

---A new `T` from either format. `T` may be nil for the type that the data names, or a struct to
---load into. Bad data raises an error, and changes nothing.
---@param T any
---@param bytes string
---@param options albedo.SaveOptions?
---@return any value
---@return string[]? warnings
function albedo.decode(T, bytes, options) end

---Replaces the file in one step. It is JSON by default if `path` ends in `.json`.
---@param path string
---@param x any
---@param format (albedo.Format|albedo.SaveOptions)?
---@param options albedo.SaveOptions?
---@return true
---@return string[]? warnings
function albedo.save(path, x, format, options) end

---As `albedo.decode`, from a file.
---@param T any
---@param path string
---@param options albedo.SaveOptions?
---@return any value
---@return string[]? warnings
function albedo.load(T, path, options) end

---Maps a file that `albedo.save` wrote as an `"image"`, and gives its root, which is used in place.
---With `verify`, it also reads the whole file, and checks every value and the checksum.
---@param T any
---@param path string
---@param options { verify: boolean?, max_size: integer? }?
---@return any root
function albedo.map(T, path, options) end

---Ends an image and all its objects now, as `<close>` does. Else the collector does so.
---@param root any
function albedo.unmap(root) end

return albedo
