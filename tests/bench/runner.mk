bench-needs/runner: all
