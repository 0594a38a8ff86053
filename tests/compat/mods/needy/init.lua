print "a mod whose dependency is too old must not start"
