bench-needs/arena: arena
