-- What a scene of `albedo compare` has measured. The worker sends it along with the scene's result.
local findings = {}

---@class albedo.Findings
---@field score number? the worst error, as a multiple of its limit
---@field brief string? that error, in a few characters
---@field detail string?
---@field series number[]? scores: of the cases in ascending order, or at even times
---@field axis string? what the series runs over
---@field path number[]? positions, which the runner compares between runs

---@type albedo.Findings?
findings.current = nil

return findings
