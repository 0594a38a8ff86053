newoption { trigger = "albedo", value = "PREFIX", description = "where Albedo is installed" }
local albedo = dofile(_OPTIONS.albedo .. "/share/albedo/premake.lua")

workspace "game"
configurations "debug"

project "game"
kind "ConsoleApp"
targetdir "."
cppdialect "C++17"
defines "HALF=0.5"
files "main.cpp"
albedo.link()
albedo.generate { name = "engine", headers = "engine.h", language = "C++" }
