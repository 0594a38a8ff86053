bench-needs/generator: gen cli
