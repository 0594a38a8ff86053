strip "gm"
snake_case()
methods "gmGauge"

functions("gmPrimes", "len(3)")
params("gmGauge*", ": int *", "out")
fields("gmGauge", "{fill}Level", "range(0, 10)")
types("gmGauge", 'meta(unit, "litre")')
constants("GM_*", "skip")
globals("gmGaugeLimit", "readonly")
