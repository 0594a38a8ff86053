-- The new figures. With `arena --inspect` running, an edit here shows in the game at once.
return {
  pistol = { interval = 0.15, damage = 6, spread = 0.08 },
  shotgun = { interval = 0.7, pellets = 8, spread = 0.22, knockback = 25 },
  launcher = { interval = 1.4, damage = 80, blast = 4.5 },
}
